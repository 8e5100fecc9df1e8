//! Which functions and files each `[[claim]]` covers.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use purity_check::{Code, Finding, Pattern, Patterns, Region, Severity};
use purity_frontend::{Entry, Language};
use purity_ir::{Memo, Name};
use purity_project::{Config, ConfiguredClaim, Project, Scope};
use rayon::prelude::*;

/// Looking for what was meant goes through every function, so only this many claims get a hint.
const MOST_HINTS: usize = 20;

pub struct Regions<'a> {
    config: &'a Config,
    /// One for each scope, and then for each overlay.
    rules: Vec<Rules<'a>>,
    links: Vec<(String, String)>,
    /// For each file: its own path, and each that a link gives it.
    spellings: Memo<Option<Name>, Vec<Spelling>>,
}

/// The claims of one file of configuration.
struct Rules<'a> {
    scope: &'a Scope,
    patterns: Vec<Pattern>,
    matching: Patterns,
    exempting: Patterns,
    /// The claim that each exemption belongs to.
    owners: Vec<usize>,
    reaches_outside: bool,
    paths: Memo<Name, Name>,
}

/// A path, with the rules that govern it.
type Spelling = (Option<Name>, Vec<usize>);

/// A file of configuration, and a claim in it.
pub type ClaimId = (usize, usize);

impl<'a> Rules<'a> {
    fn new(scope: &'a Scope) -> Result<Self> {
        let parse = |claim: &ConfiguredClaim, text: &String| text.parse().with_context(|| claim.place.to_string());
        let patterns = scope.claims.iter().map(|claim| parse(claim, &claim.pattern)).collect::<Result<Vec<_>>>()?;
        let exemptions = scope
            .claims
            .iter()
            .enumerate()
            .flat_map(|(at, claim)| claim.exempt.iter().map(move |text| Ok((at, parse(claim, text)?))));
        let (owners, exemptions): (Vec<_>, Vec<_>) = exemptions.collect::<Result<_>>()?;
        Ok(Self {
            matching: Patterns::new(&patterns)?,
            exempting: Patterns::new(&exemptions)?,
            reaches_outside: scope.claims.iter().any(|claim| claim.pattern.starts_with("../")),
            paths: Memo::default(),
            scope,
            patterns,
            owners,
        })
    }

    fn path(&self, shown: Name) -> Name {
        self.paths.get(shown, || self.scope.relative_path(&shown).into())
    }

    /// The entry as these claims would name it, if it lay in this file.
    fn spell(&self, entry: &Entry, file: Option<Name>) -> Entry {
        let file = file.map(|file| self.path(file));
        match file.filter(|_| matches!(entry.language, Language::JavaScript | Language::TypeScript)) {
            Some(module) => {
                Entry { id: format!("{module}{}", &entry.id[entry.module.len()..]), module, file, ..entry.clone() }
            }
            None => Entry { file, ..entry.clone() },
        }
    }

    /// Each claim that `find` picks, and whether it also picks one of its exemptions.
    fn apply(&self, is_outside: bool, find: impl Fn(&Patterns) -> Vec<usize>) -> Vec<(usize, bool)> {
        let exempt: Vec<_> = find(&self.exempting).into_iter().map(|exemption| self.owners[exemption]).collect();
        let claims = find(&self.matching)
            .into_iter()
            .filter(|&it| !is_outside || self.scope.claims[it].pattern.starts_with("../"));
        claims.map(|claim| (claim, exempt.contains(&claim))).collect()
    }
}

impl<'a> Regions<'a> {
    pub fn new(config: &'a Config, project: &Project) -> Result<Self> {
        let rules = config.scopes.iter().chain(&config.overlays).map(Rules::new).collect::<Result<_>>()?;
        Ok(Self { config, rules, links: project.links().collect(), spellings: Memo::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.rules.iter().all(|rules| rules.patterns.is_empty())
    }

    /// The claims that speak of something in a file, each with whether it exempts it. The nearest `purity.toml` that
    /// speaks of it decides.
    fn speaking(
        &self,
        file: Option<Name>,
        find: impl Fn(&Rules, Option<Name>, &Patterns) -> Vec<usize>,
    ) -> Vec<(ClaimId, bool)> {
        let mut found = Vec::new();
        for (path, governing) in self.spellings.get(file, || self.spellings_of(file)) {
            let of = |index: usize, is_outside| {
                let rules = &self.rules[index];
                let claims = (!rules.patterns.is_empty())
                    .then(|| rules.apply(is_outside, |patterns| find(rules, path, patterns)));
                claims.into_iter().flatten().map(|(claim, is_exempt)| ((index, claim), is_exempt)).collect::<Vec<_>>()
            };
            found.extend(governing.iter().map(|&index| of(index, false)).find(|it| !it.is_empty()).unwrap_or_default());
            let outside =
                (0..self.config.scopes.len()).filter(|it| self.rules[*it].reaches_outside && !governing.contains(it));
            found.extend(outside.flat_map(|index| of(index, true)));
            found.extend((self.config.scopes.len()..self.rules.len()).flat_map(|index| of(index, false)));
        }
        found
    }

    fn spellings_of(&self, file: Option<Name>) -> Vec<Spelling> {
        let through = |(link, target): &(String, String)| {
            let rest = file?.as_str().strip_prefix(target)?;
            (rest.is_empty() || rest.starts_with('/')).then(|| Some(Name::from(format!("{link}{rest}"))))
        };
        let paths = std::iter::once(file).chain(self.links.iter().filter_map(through));
        paths.map(|path| (path, self.config.governing(path.as_deref()))).collect()
    }

    /// What each claim covers among these functions. `matched` gains the claims that speak of any.
    pub fn among(&self, entries: &[&Entry], matched: &mut BTreeSet<ClaimId>) -> Vec<Region> {
        let of_entry = |entry: &&Entry| {
            let claims =
                self.speaking(entry.file, |rules, file, patterns| patterns.claiming(&rules.spell(entry, file)));
            claims.into_iter().map(|(claim, is_exempt)| (claim, is_exempt, entry.function)).collect::<Vec<_>>()
        };
        let mut found: Vec<_> = entries.par_iter().filter(|_| !self.is_empty()).flat_map_iter(of_entry).collect();
        found.sort_by_key(|&(claim, ..)| claim);
        matched.extend(found.iter().map(|&(claim, ..)| claim));
        let region = |found: &[(ClaimId, bool, Name)]| {
            let ConfiguredClaim { pattern, except, place, .. } = self.claim(found[0].0);
            // A function that is exempt under one of its names is so under all.
            let exempt: BTreeSet<_> = found.iter().filter(|it| it.1).map(|it| it.2).collect();
            let functions = found.iter().map(|it| it.2).filter(|function| !exempt.contains(function)).collect();
            Region { pattern: pattern.clone(), except: except.clone(), place: *place, functions }
        };
        found.chunk_by(|a, b| a.0 == b.0).map(region).collect()
    }

    fn claim(&self, (rules, claim): ClaimId) -> &ConfiguredClaim {
        &self.rules[rules].scope.claims[claim]
    }

    /// Whether a claim names the file or a folder of it, and does not exempt it.
    pub fn cover_file(&self, file: Name) -> bool {
        let claims = self.speaking(Some(file), |rules, file, patterns| {
            file.map_or_else(Vec::new, |it| patterns.naming_file(&rules.path(it)))
        });
        claims.iter().any(|(_, is_exempt)| !is_exempt)
    }

    /// The same, or a claim names a function that may be in it.
    pub fn may_reach_into(&self, file: Name) -> bool {
        let names_function = |rules: &Rules| {
            let is_folder = |pattern: &Pattern| rules.scope.root.join(pattern.to_string()).exists();
            rules.patterns.iter().any(|pattern| pattern.may_match_within(&rules.path(file)) && !is_folder(pattern))
        };
        self.cover_file(file) || self.rules.iter().any(names_function)
    }

    /// The claims that have not been matched, with their scopes.
    pub fn unmatched(&self, matched: &BTreeSet<ClaimId>) -> Vec<(ClaimId, &'a Scope)> {
        let ids = |(index, rules): (usize, &Rules<'a>)| {
            let scope = rules.scope;
            (0..rules.patterns.len()).map(move |claim| ((index, claim), scope))
        };
        self.rules.iter().enumerate().flat_map(ids).filter(|(id, _)| !matched.contains(id)).collect()
    }

    pub fn report_unmatched(&self, claims: &[ClaimId], entries: &[&Entry]) -> Vec<Finding> {
        let report = |(count, &id): (usize, &ClaimId)| {
            let (rules, claim) = (&self.rules[id.0], self.claim(id));
            let spelt: Vec<_> =
                entries.iter().take_while(|_| count < MOST_HINTS).map(|entry| rules.spell(entry, entry.file)).collect();
            let help = rules.patterns[id.1].near(spelt.iter()).first().map_or_else(
                || "paths start from the folder of the file that makes the claim".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            let message = format!("the claim `{}` matches no public function", claim.pattern);
            Finding::new(Code::UnmatchedClaim, Severity::Error, &claim.pattern, claim.place, message).with_help(help)
        };
        claims.iter().enumerate().map(report).collect()
    }
}
