//! What a project has claimed, in its code and in its configuration.

mod account;
mod baseline;
mod regions;
mod rules;

use std::collections::BTreeSet;

use anyhow::Result;
use purity_check::{Code, Finding, Obligations, Pattern, Severity};
use purity_frontend::{Claim, Entry, Frontend, Subject, Trust, Unchecked};
use purity_project::{Description, Options, Project, Scope};

pub use self::account::Files;
pub use self::baseline::Baselines;
use self::regions::{ClaimId, Regions};
pub use self::rules::Rules;

pub struct Claimed {
    pub parts: Vec<Part>,
    /// Faults in the claims themselves.
    pub findings: Vec<Finding>,
    /// Code that cannot pass, because it cannot be checked.
    pub unchecked: Vec<Unchecked>,
    project: &'static Project,
    regions: Regions<'static>,
    matched: BTreeSet<ClaimId>,
}

pub struct Part {
    pub place: &'static purity_project::Part,
    pub frontend: &'static dyn Frontend,
    pub entries: Vec<Entry>,
    /// See [`Frontend::offered`].
    pub offered: Vec<Entry>,
    pub claims: Vec<Claim>,
    pub obligations: Vec<purity_check::Obligation>,
}

impl Claimed {
    pub fn new(project: &'static Project, trust: Trust) -> Result<Self> {
        let regions = Regions::new(project.config(), project)?;
        let (parts, findings, matched) = Default::default();
        let mut claimed = Self { parts, findings, unchecked: project.unbuilt.clone(), project, regions, matched };
        for place in &project.parts {
            let (frontend, entries) = (&*place.frontend, place.entries());
            let mut claims = frontend.claims(trust);
            claims.claims.retain(|claim| place.answers_for(claim.place.file));
            let is_wide =
                !claimed.regions.is_empty() || claims.claims.iter().any(|it| matches!(it.subject, Subject::Module(_)));
            let mut offered = if is_wide { frontend.offered() } else { Vec::new() };
            offered.retain(|entry| place.answers_for(entry.file));
            let regions =
                claimed.regions.among(&entries.iter().chain(&offered).collect::<Vec<_>>(), &mut claimed.matched);
            let Obligations { obligations, findings } = Obligations::new(&entries, &offered, &claims.claims, &regions);
            claimed.findings.extend(findings);
            claimed.unchecked.extend(claims.unchecked);
            claimed.parts.push(Part { place, frontend, entries, offered, claims: claims.claims, obligations });
        }
        Ok(claimed)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.parts.iter().flat_map(|part| part.entries.iter().chain(&part.offered))
    }

    /// Claims that protect nothing. One that the paths have nothing of may be about the rest of its folder.
    pub fn unmatched(&self) -> Vec<Finding> {
        let (mut matched, mut searched) = (self.matched.clone(), BTreeSet::new());
        for (_, scope) in self.regions.unmatched(&self.matched) {
            if self.project.covers(&scope.root) || !searched.insert(&scope.root) {
                continue;
            }
            for part in parts_of(scope) {
                let entries = [part.entries(), part.frontend.offered()].concat();
                self.regions.among(&entries.iter().collect::<Vec<_>>(), &mut matched);
            }
        }
        let unmatched: Vec<_> = self.regions.unmatched(&matched).into_iter().map(|(claim, _)| claim).collect();
        self.regions.report_unmatched(&unmatched, &self.entries().collect::<Vec<_>>())
    }
}

/// All the code that a `purity.toml` governs, for when the paths are only some of it.
fn parts_of(scope: &Scope) -> Vec<purity_project::Part> {
    let options = Options { paths: vec![scope.root.clone()], no_deps: true, ..Options::default() };
    purity_project::load(&options).map(|whole| whole.parts).unwrap_or_default()
}

/// The entries of `[known]` that name nothing.
pub fn unmatched_known(project: &Project) -> Vec<Finding> {
    let lack = |parts: &[purity_project::Part], entry: &Description| {
        !parts.iter().any(|it| it.frontend.can_describe(&entry.id))
    };
    let mut unmatched = Vec::new();
    for scope in project.config().scopes.iter().chain(&project.config().overlays) {
        let lacking: Vec<_> = scope.known.iter().filter(|entry| lack(&project.parts, entry)).collect();
        let rest = if lacking.is_empty() || project.covers(&scope.root) { Vec::new() } else { parts_of(scope) };
        unmatched.extend(lacking.into_iter().filter(|entry| lack(&rest, entry)));
    }
    let entries: Vec<_> =
        project.parts.iter().filter(|_| !unmatched.is_empty()).flat_map(purity_project::Part::entries).collect();
    let report = |Description { id, place, .. }: &Description| {
        let near = id.parse::<Pattern>().ok().and_then(|pattern| pattern.near(entries.iter()).first().copied());
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        let message = format!("`[known]` names `{id}`, which the project neither has nor calls{hint}");
        Finding::new(Code::UnmatchedKnown, Severity::Warning, id, *place, message)
    };
    unmatched.into_iter().map(report).collect()
}
