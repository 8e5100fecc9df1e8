//! Functions that run only while a global is initialised. What they do is in its heap, and makes nothing state.

use std::sync::Arc;

use purity_ir::{BodyKind, Mention, Name, Role};
use rustc_hash::FxHashSet;

use super::Proofs;
use crate::domain::budget;
use crate::schedule::Job;
use crate::solve::World;

/// A function, and all that can lead to it, up to one initialiser.
pub struct Lineage {
    global: Name,
    functions: Vec<Name>,
    /// The types of the objects, such as closures, through which they can be called.
    carriers: Vec<Name>,
}

impl Proofs {
    /// The global whose initialiser is the only way to a function, as far as the code shows without being solved.
    pub fn serves(&self, world: World<'_>, function: Name) -> Option<Name> {
        self.lineage(world, function).map(|lineage| lineage.global)
    }

    fn lineage(&self, world: World<'_>, function: Name) -> Option<Arc<Lineage>> {
        self.lineages.get(function, || {
            let (mut global, mut functions, mut carriers) = (None, Vec::new(), Vec::new());
            let (mut seen, mut unvisited) = (FxHashSet::from_iter([function]), vec![function]);
            while let Some(function) = unvisited.pop() {
                let body = &world.queries.function(function).body;
                if let Role::Initialiser(own) = body.role
                    && *global.get_or_insert(own) == own
                {
                    continue;
                }
                if body.is_open || matches!(body.role, Role::Initialiser(_)) || seen.len() > budget::EARLY_CALLERS {
                    return None;
                }
                let starts = self.sites.starts(world.queries, function)?;
                let sites = starts.by_name.iter().chain(starts.by_value.iter().map(|(site, _)| site));
                unvisited.extend(sites.map(|site| site.function).filter(|&caller| seen.insert(caller)));
                carriers.extend(starts.by_value.iter().map(|&(_, ty)| ty));
                functions.extend((body.kind == BodyKind::Source).then_some(function));
            }
            Some(Arc::new(Lineage { global: global?, functions, carriers }))
        })
    }

    /// Whether the global's heap, which must have settled, has all that the function ever does.
    pub(super) fn is_early(&self, world: World<'_>, function: Name, global: Name) -> bool {
        let Some(lineage) = self.lineage(world, function).filter(|lineage| lineage.global == global) else {
            return false;
        };
        self.early.get(function, || {
            let Some(heap) = world.jobs.heap(global) else { return lineage.functions.is_empty() };
            let followed = self.followed(world, global);
            let is_inside = |function| {
                world.queries.function(function).body.role == Role::Initialiser(global)
                    || lineage.functions.contains(&function)
            };
            let stays_inside = |place: &Option<_>| {
                let accesses =
                    place.and_then(|variable| self.sites.accesses(world.queries, Mention::Global(global, variable)));
                accesses.is_some_and(|accesses| accesses.loads.iter().all(|site| is_inside(site.function)))
            };
            lineage.functions.iter().all(|function| followed.contains(function))
                && lineage.carriers.iter().all(|&ty| heap.places(ty).iter().all(stays_inside))
        })
    }

    /// The functions, of those that are not open, whose every call an initialiser has followed to the end.
    fn followed(&self, World { jobs, .. }: World<'_>, global: Name) -> Arc<FxHashSet<Name>> {
        self.followed.get(global, || {
            let (mut seen, mut unvisited) = (FxHashSet::default(), Vec::from_iter(jobs.find(Job::heap(global))));
            let mut passed_over = jobs.heap(global).map(|heap| heap.passed_over.clone()).unwrap_or_default();
            let mut followed = FxHashSet::default();
            while let Some(id) = unvisited.pop() {
                let (function, solution) = (jobs[id].job.task.function(), jobs.solution(id));
                if solution.summary.is_top {
                    passed_over.extend(function);
                } else {
                    followed.extend(function);
                }
                let callees = solution.calls.iter().map(|&(callee, _)| callee);
                unvisited.extend(callees.filter(|&callee| !jobs.body(callee).is_open && seen.insert(callee)));
            }
            for function in &passed_over {
                _ = followed.remove(function);
            }
            Arc::new(followed)
        })
    }
}
