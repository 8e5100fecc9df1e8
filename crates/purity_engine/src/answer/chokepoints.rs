//! The lines that alone keep other functions from being pure.
//!
//! Picture the call graph with a node for each source line, and one sink that every effect leads to.
//! Removing a line frees a function exactly when all its ways to the sink pass through that line:
//! when the line dominates it, seen from the sink.

use purity_ir::Name;
use rustc_hash::FxHashMap;

use crate::domain::effects::Effects;
use crate::domain::node::next_id;
use crate::{Analysis, Link};

pub struct Chokepoint {
    pub link: Link,
    /// How many of the functions asked about would be pure or conditional without this line.
    pub frees: usize,
}

impl Analysis<'_> {
    /// Those that free the most come first.
    pub fn chokepoints(&self, functions: &[Name]) -> Vec<Chokepoint> {
        let sink = self.jobs.len();
        let mut graph = Graph { onward: vec![Vec::new(); sink as usize + 1], lines: Vec::new() };
        let mut line_nodes = FxHashMap::default();
        let is_tainted = |effects: Effects| !effects.is_harmless();
        for job in 0..sink {
            let solution = self.jobs.solution(job);
            let leaves = solution.leaves.iter().filter(|leaf| is_tainted(leaf.effects)).map(|leaf| (sink, leaf.line));
            let calls = solution.calls.iter().copied().filter(|&(callee, _)| is_tainted(self.jobs[callee].effects));
            for (target, line) in leaves.chain(calls) {
                let link = Link::new(self.jobs.body(job), line);
                let through = if line == 0 {
                    job
                } else {
                    *line_nodes.entry((link.function, link.file, line)).or_insert_with(|| graph.add_line(link))
                };
                graph.onward[job as usize].extend((through != job).then_some(through));
                graph.onward[through as usize].push(target);
            }
        }

        let mut freed = vec![0; graph.onward.len()];
        for job in functions.iter().map(|&function| self.judged(function).job) {
            freed[job as usize] += usize::from(self.jobs.solution(job).summary.writes.is_empty());
        }
        for (node, dominator) in graph.dominators(sink) {
            freed[dominator] += freed[node];
        }
        let lines = graph.lines.iter().zip(&freed[sink as usize + 1..]).filter(|&(_, &frees)| frees > 0);
        let mut chokepoints: Vec<_> = lines.map(|(&link, &frees)| Chokepoint { link, frees }).collect();
        chokepoints.sort_by_key(|point| (std::cmp::Reverse(point.frees), point.link.function, point.link.line));
        chokepoints
    }
}

/// Its nodes are the jobs, then the sink, then the lines.
struct Graph {
    onward: Vec<Vec<u32>>,
    lines: Vec<Link>,
}

impl Graph {
    fn add_line(&mut self, link: Link) -> u32 {
        self.lines.push(link);
        self.onward.push(Vec::new());
        next_id(&self.onward) - 1
    }

    /// Each node that reaches the sink, with its nearest dominator. A node comes before its dominator.
    fn dominators(&self, sink: u32) -> Vec<(usize, usize)> {
        // Cooper, Harvey and Kennedy's iteration, on ranks in which a dominator is always the lower.
        let order = self.breadth_first_from(sink);
        let mut ranks = vec![None; self.onward.len()];
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = Some(rank));
        let onward = |rank: usize| self.onward[order[rank]].iter().filter_map(|&node| ranks[node as usize]);
        let mut dominators: Vec<_> = (0..order.len()).map(|rank| onward(rank).min().unwrap_or(0)).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for rank in 1..order.len() {
                let mut common = dominators[rank];
                for mut other in onward(rank) {
                    while other != common && common != 0 {
                        if other > common { other = dominators[other] } else { common = dominators[common] }
                    }
                }
                has_changed |= std::mem::replace(&mut dominators[rank], common) != common;
            }
        }
        (1..order.len()).rev().map(|rank| (order[rank], order[dominators[rank]])).collect()
    }

    fn breadth_first_from(&self, sink: u32) -> Vec<usize> {
        let mut backward = vec![Vec::new(); self.onward.len()];
        for (node, targets) in self.onward.iter().enumerate() {
            for &target in targets {
                backward[target as usize].push(node);
            }
        }
        let mut is_seen = vec![false; self.onward.len()];
        let mut order = vec![sink as usize];
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(backward[node].iter().filter(|&&earlier| !std::mem::replace(&mut is_seen[earlier], true)));
            next += 1;
        }
        order
    }
}
