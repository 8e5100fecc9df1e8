//! Finding cycles without recursion: call chains can be deeper than any stack.

use rustc_hash::FxHashMap;

const DONE: usize = usize::MAX;

/// The strongly connected components of two or more nodes that `starts` reach, by Tarjan's algorithm.
/// Within one, the deepest node comes first.
pub fn cycles<I: Iterator<Item = u32>>(starts: impl Iterator<Item = u32>, edges: impl Fn(u32) -> I) -> Vec<Vec<u32>> {
    // By node: the earliest unfinished node that it is known to reach.
    let mut lowest = FxHashMap::<u32, usize>::default();
    let (mut cycles, mut finished) = (Vec::new(), Vec::new());
    let mut path: Vec<Visit<I>> = Vec::new();
    for start in starts {
        let mut next = Some(start);
        loop {
            let reached = match next.map(|node| (node, lowest.get(&node).copied())) {
                Some((_, Some(known))) => known,
                Some((node, None)) => {
                    let number = lowest.len();
                    lowest.insert(node, number);
                    path.push(Visit {
                        node,
                        number,
                        lowest: number,
                        edges: edges(node),
                        finished_before: finished.len(),
                    });
                    number
                }
                None => {
                    let visit = path.pop().expect("only a visit can run out of edges");
                    finished.push(visit.node);
                    lowest.insert(visit.node, visit.lowest);
                    if visit.lowest == visit.number {
                        let component = finished.split_off(visit.finished_before);
                        lowest.extend(component.iter().map(|&node| (node, DONE)));
                        cycles.extend((component.len() > 1).then_some(component));
                    }
                    lowest[&visit.node]
                }
            };
            let Some(visit) = path.last_mut() else { break };
            visit.lowest = visit.lowest.min(reached);
            next = visit.edges.next();
        }
    }
    cycles
}

struct Visit<I> {
    node: u32,
    number: usize,
    lowest: usize,
    edges: I,
    finished_before: usize,
}
