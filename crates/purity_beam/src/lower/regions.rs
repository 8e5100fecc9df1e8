//! The regions of a function's code, and the branches between them.

use purity_ir::{Builder, Region, Test};
use rustc_hash::FxHashMap;

use super::graph::{Action, Site};

/// Regions are numbered from 0, where the function starts.
#[derive(Default)]
pub(super) struct Regions {
    pub current: usize,
    last: usize,
    branches: Vec<(usize, usize, Option<Test>)>,
    at_labels: FxHashMap<u32, Arrival>,
    pub has_tests: bool,
}

#[derive(Clone, Copy)]
enum Arrival {
    /// So far only this region leads to the label, and with no test, so the label can be part of it.
    From(usize),
    Own(usize),
}

impl Regions {
    fn fresh(&mut self) -> usize {
        self.last += 1;
        self.last
    }

    /// Control may go to `label` from here, if it passes the test.
    pub fn branch(&mut self, label: u32, test: Option<Test>) {
        match (self.at_labels.get(&label), &test) {
            (None, None) => drop(self.at_labels.insert(label, Arrival::From(self.current))),
            (Some(&Arrival::From(region)), _) if region == self.current => {}
            _ => {
                let to = self.own(label);
                self.has_tests |= test.is_some();
                self.branches.push((self.current, to, test));
            }
        }
    }

    fn own(&mut self, label: u32) -> usize {
        let before = match self.at_labels.get(&label) {
            Some(&Arrival::Own(region)) => return region,
            Some(&Arrival::From(region)) => Some(region),
            None => None,
        };
        let region = self.fresh();
        self.branches.extend(before.map(|from| (from, region, None)));
        self.at_labels.insert(label, Arrival::Own(region));
        region
    }

    /// Control goes on to the next instruction, if it passes the test.
    pub fn proceed(&mut self, test: Option<Test>) {
        if test.is_some() {
            let to = self.fresh();
            self.has_tests = true;
            self.branches.push((std::mem::replace(&mut self.current, to), to, test));
        }
    }

    /// The head of a loop has a region of its own, since not all the ways to it are known yet.
    pub fn enter(&mut self, label: u32, falls_through: bool, is_loop: bool) {
        if falls_through {
            self.branch(label, None);
        }
        if is_loop {
            self.own(label);
        }
        if let Some(&(Arrival::From(region) | Arrival::Own(region))) = self.at_labels.get(&label) {
            self.current = region;
        }
    }

    /// By region, whether it is one of `seeds` or leads to one.
    fn leading_to(&self, seeds: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut leads = vec![false; self.last + 1];
        seeds.for_each(|region| leads[region] = true);
        loop {
            let mut has_changed = false;
            for &(from, to, _) in self.branches.iter().rev() {
                has_changed |= leads[to] && !std::mem::replace(&mut leads[from], true);
            }
            if !has_changed {
                return leads;
            }
        }
    }

    /// Each test costs a version of the function for each literal, so two kinds are dropped: those that guard nothing
    /// of `weight`, and those that a call can fail only by crashing at once.
    pub fn keep_useful_tests(&mut self, actions: &[(Site, Action)], has_weight: impl Fn(&Action) -> bool) {
        if !self.has_tests {
            return;
        }
        let acts = self.leading_to(actions.iter().map(|(site, _)| site.region));
        let weighs = self.leading_to(actions.iter().filter(|it| has_weight(&it.1)).map(|(site, _)| site.region));
        let mut ways = vec![0_u32; self.last + 1];
        let onward = self.branches.iter().filter(|branch| acts[branch.1]).map(|branch| branch.0);
        for region in onward.chain(actions.iter().map(|(site, _)| site.region)) {
            ways[region] += 1;
        }
        for (from, to, test) in &mut self.branches {
            test.take_if(|_| !weighs[*to] || ways[*from] == 1);
        }
        self.has_tests = self.branches.iter().any(|(.., test)| test.is_some());
    }

    /// The IR's region for each, or none where nothing can be ruled out.
    pub fn emit(&self, builder: &mut Builder) -> Vec<Region> {
        if !self.has_tests {
            return Vec::new();
        }
        let regions: Vec<_> =
            std::iter::once(Region::default()).chain((0..self.last).map(|_| builder.new_region())).collect();
        for (from, to, test) in &self.branches {
            builder.branch(regions[*from], regions[*to], test.iter().cloned().collect());
        }
        regions
    }
}
