//! Every source file ends as checked, as left out for a reason, or as an error.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use purity_check::Finding;
use purity_frontend::Unchecked;
use purity_ir::Name;
use purity_project::{Account, is_compiled};

use super::Claimed;

#[derive(Default)]
pub struct Files {
    pub checked: usize,
    /// By reason.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
    pub unchecked: usize,
}

impl Claimed {
    /// Ask after the analysis, which may have found more that cannot be read.
    pub fn account(&self) -> (Files, Vec<Finding>) {
        let (mut unchecked, Account { analysed, others }) = (self.unchecked.clone(), self.project.account());
        let is_unread = |file: Name| !analysed.contains(&file);
        for fault in unchecked.iter_mut().filter(|fault| fault.advisory) {
            fault.advisory = !fault.place.file.is_some_and(|file| is_unread(file) && self.regions.may_reach_into(file));
        }
        let mut reported: BTreeSet<_> = unchecked.iter().filter_map(|fault| fault.place.file).collect();
        let has_claims = self.parts.iter().any(|part| !part.obligations.is_empty());
        for skipped in self.project.skipped() {
            // What a compiled file or a folder holds, nobody can tell.
            let (file, path) = (Name::new(&skipped.file), Path::new(&skipped.file));
            let is_relied_on = !self.regions.is_empty() || has_claims && path.is_file();
            let may_hold_claims = path.is_dir() || is_compiled(path) && is_relied_on;
            if (may_hold_claims || self.regions.cover_file(file)) && reported.insert(file) {
                unchecked.push(Unchecked::unreadable(&skipped));
            }
        }
        for (file, _) in others.iter().filter(|(_, reason)| reason.is_none()) {
            if self.regions.cover_file(file.as_str().into()) && reported.insert(file.as_str().into()) {
                unchecked.push(Unchecked::file(
                    file,
                    "is under a claim, and is not part of any build: compile it, or exempt it",
                ));
            }
        }
        let failed: BTreeSet<_> = unchecked.iter().filter(|it| !it.advisory).filter_map(|it| it.place.file).collect();
        let mut files =
            Files { checked: analysed.difference(&failed).count(), unchecked: failed.len(), ..Files::default() };
        for (file, reason) in others.into_iter().filter(|(file, _)| !failed.contains(&Name::new(file))) {
            files.left_out.entry(reason.unwrap_or("unread and under no claim")).or_default().push(file);
        }
        (files, unchecked.iter().map(Finding::unchecked).collect())
    }
}
