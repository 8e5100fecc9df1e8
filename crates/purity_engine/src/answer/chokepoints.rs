//! The lines that alone keep other functions from being pure.
//!
//! Picture the call graph with a node for each source line, and one source from which every effect spreads to its
//! callers. Removing a line frees a function exactly when every way from the source to the function passes through that
//! line: when the line dominates it.

use std::cmp::Reverse;

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, Walker};
use purity_ir::Name;
use rustc_hash::FxHashMap;

use crate::schedule::{JobId, Origin};
use crate::state::Finding;
use crate::{Analysis, Link};

pub struct Chokepoint {
    pub link: Link,
    /// The indexes of the functions asked about that would be pure or conditional without this line.
    pub frees: Vec<usize>,
}

impl Analysis<'_> {
    /// The lines of the project itself that free the most, best first.
    pub fn chokepoints(&self, functions: &[Name], most: usize) -> Vec<Chokepoint> {
        let spread = self.spread();
        let tree = spread.dominator_tree();
        let mut asked = vec![Vec::new(); tree.node_count()];
        for (index, &function) in functions.iter().enumerate() {
            let job = self.judged(function).job;
            asked[job as usize].extend(self.jobs.solution(job).summary.writes.is_empty().then_some(index));
        }
        let mut freed: Vec<_> = asked.iter().map(Vec::len).collect();
        for node in DfsPostOrder::new(&tree, spread.source).iter(&tree) {
            freed[node.index()] += tree.neighbors(node).map(|below| freed[below.index()]).sum::<usize>();
        }
        let mut lines: Vec<_> =
            spread.lines.into_values().filter(|(node, link)| link.is_own && freed[node.index()] > 0).collect();
        lines.sort_by_key(|(node, link)| (Reverse(freed[node.index()]), link.function, link.file, link.line));
        let chokepoint = |(node, link)| {
            let mut frees: Vec<_> =
                Dfs::new(&tree, node).iter(&tree).flat_map(|it| &asked[it.index()]).copied().collect();
            frees.sort_unstable();
            Chokepoint { link, frees }
        };
        lines.into_iter().take(most).map(chokepoint).collect()
    }

    fn spread(&self) -> Spread {
        let mut spread = Spread::new(self.jobs.len());
        for job in 0..self.jobs.len() {
            let (solution, body) = (self.jobs.solution(job), self.jobs.body(job));
            for leaf in solution.leaves.iter().filter(|leaf| !leaf.effects.is_harmless()) {
                // A global's readers owe their effect to its only write.
                let from =
                    self.only_write(leaf.origin).map_or(spread.source, |write| spread.through(spread.source, write));
                spread.reach(from, Link::new(body, leaf.line), job);
            }
            for &(callee, line) in solution.calls.iter().filter(|call| !self.jobs[call.0].effects.is_harmless()) {
                spread.reach(callee.into(), Link::new(body, line), job);
            }
        }
        spread
    }

    fn only_write(&self, origin: Origin) -> Option<Link> {
        let Origin::Reads(cell, effort) = origin else { return None };
        let Finding::Written(write) = self.world().proofs.of(self.world(), cell, effort) else { return None };
        write.is_only.then_some(write.at)
    }
}

/// How effects spread. Its nodes are the jobs, then the source, then the lines.
struct Spread {
    graph: DiGraph<(), ()>,
    source: NodeIndex,
    lines: FxHashMap<(Name, Option<Name>, u32), (NodeIndex, Link)>,
}

impl Spread {
    fn new(jobs: JobId) -> Self {
        let mut graph = DiGraph::default();
        (0..jobs).for_each(|_| _ = graph.add_node(()));
        Self { source: graph.add_node(()), graph, lines: FxHashMap::default() }
    }

    fn reach(&mut self, from: NodeIndex, link: Link, job: JobId) {
        let line = self.through(from, link);
        self.graph.add_edge(line, job.into(), ());
    }

    /// The node of a line that an effect goes on through, where the line is known.
    fn through(&mut self, from: NodeIndex, link: Link) -> NodeIndex {
        if link.line == 0 {
            return from;
        }
        let key = (link.function, link.file, link.line);
        let (line, _) = *self.lines.entry(key).or_insert_with(|| (self.graph.add_node(()), link));
        self.graph.add_edge(from, line, ());
        line
    }

    /// The same nodes, each with edges to those that it is the nearest dominator of.
    fn dominator_tree(&self) -> DiGraph<(), ()> {
        let dominators = dominators::simple_fast(&self.graph, self.source);
        let mut tree = self.graph.filter_map(|_, ()| Some(()), |_, ()| None);
        tree.extend_with_edges(
            self.graph.node_indices().filter_map(|node| Some((dominators.immediate_dominator(node)?, node))),
        );
        tree
    }
}
