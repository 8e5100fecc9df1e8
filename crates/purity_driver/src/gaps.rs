//! Telling the user what could not be read or found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use purity_engine::Witness;
use purity_frontend::{Missing, Skipped};
use purity_ir::Name;

use crate::Driver;
use crate::words::{count, list_first};

/// Files that are named for one reason. JSON has them all.
const MOST_FILES: usize = 5;
const MOST_PACKAGES: usize = 5;

impl Driver {
    /// Gives the files that were skipped.
    pub(crate) fn warn_of_gaps(self) -> Vec<Skipped> {
        let skipped = self.project.skipped();
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for Skipped { file, reason } in &skipped {
            by_reason.entry(reason).or_default().push(file.clone());
        }
        let files = by_reason.into_iter().flat_map(|(reason, mut files)| {
            if files.len() > MOST_FILES {
                files = vec![format!("{} and {}", files[0], count(files.len() - 1, "more file"))];
            }
            files.into_iter().map(move |file| format!("skipped {file}: {reason}"))
        });
        self.project.warnings().into_iter().chain(files).for_each(|warning| self.listener.warning(&warning));
        skipped
    }

    /// Names the missing packages that cost the most verdicts. `unknown` has the lost trails of each function without one.
    pub(crate) fn warn_of_missing<I: Iterator<Item = Vec<Witness>>>(self, unknown: impl Fn() -> I) {
        let warnings =
            self.project.parts.iter().filter_map(|part| missing_packages(&part.frontend.missing(), unknown()));
        warnings.collect::<BTreeSet<_>>().iter().for_each(|warning| self.listener.warning(warning));
    }
}

fn missing_packages(
    Missing { packages, are_imported, cure }: &Missing,
    unknown: impl Iterator<Item = Vec<Witness>>,
) -> Option<String> {
    let mut costs: BTreeMap<_, _> = packages.values().map(|package| (package, 0)).collect();
    let package_of = |lost: &Witness| packages.get(&Name::new(lost.origin.split('#').next()?));
    for lost in unknown.take_while(|_| !packages.is_empty()) {
        let blamed: BTreeSet<_> = lost.iter().filter_map(package_of).collect();
        for package in blamed {
            *costs.entry(package).or_default() += 1;
        }
    }
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by_key(|&(_, cost)| Reverse(cost));
    let has_cost = costs.first().filter(|most| most.1 > 0 || *are_imported)?.1 > 0;
    let name = |&(package, cost): &(&String, usize)| {
        if has_cost { format!("`{package}` ({})", count(cost, "verdict")) } else { format!("`{package}`") }
    };
    let named = costs.iter().filter(|it| it.1 > 0 || !has_cost).count().min(MOST_PACKAGES);
    Some(format!("cannot find {}; {cure}", list_first(named, &costs.iter().map(name).collect::<Vec<_>>())))
}
