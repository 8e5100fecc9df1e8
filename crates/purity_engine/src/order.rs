//! Strongly connected components, without recursion: call chains can be deeper than any stack.

const UNSEEN: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// The components among `members`, callees first. Within one, the deepest node comes first.
/// `size` bounds the ids, and edges that leave `members` are ignored.
pub fn components<'a>(size: usize, members: &[u32], edges: impl Fn(u32) -> &'a [u32]) -> Vec<Vec<u32>> {
    // Tarjan's algorithm, with `lowest` doubling as the mark of nodes that are not in the graph.
    let mut lowest = vec![DONE; size];
    for &member in members {
        lowest[member as usize] = UNSEEN;
    }
    let mut components = Vec::new();
    let mut finished = Vec::new();
    let mut path: Vec<Visit<'a>> = Vec::new();
    let mut count = 0;
    for &start in members {
        let mut next = (lowest[start as usize] == UNSEEN).then_some(start);
        loop {
            if let Some(node) = next.take() {
                lowest[node as usize] = count;
                path.push(Visit { node, number: count, edges: edges(node), finished_before: finished.len() });
                count += 1;
            }
            let Some(visit) = path.last_mut() else { break };
            let node = visit.node as usize;
            match visit.edges {
                [target, ..] if lowest[*target as usize] == UNSEEN => next = Some(*target),
                [target, rest @ ..] => {
                    lowest[node] = lowest[node].min(lowest[*target as usize]);
                    visit.edges = rest;
                }
                [] => {
                    finished.push(visit.node);
                    if lowest[node] == visit.number {
                        let component = finished.split_off(visit.finished_before);
                        for &member in &component {
                            lowest[member as usize] = DONE;
                        }
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

struct Visit<'a> {
    node: u32,
    number: u32,
    /// Those not yet finished with.
    edges: &'a [u32],
    finished_before: usize,
}
