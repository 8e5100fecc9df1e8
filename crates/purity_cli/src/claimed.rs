//! What a project has claimed, in its code and in its configuration.

use std::path::Path;

use anyhow::{Context, Result};
use purity_check::{Code, Finding, Obligations, Pattern, Region, Severity};
use purity_ir::{Entry, Frontend, Language, Place, Trust, Unchecked};
use purity_project::{Config, ConfiguredClaim, Project, display_path, is_compiled};

pub struct Claimed {
    pub parts: Vec<Part>,
    /// Faults in the claims themselves, and code that cannot pass because it cannot be checked.
    pub findings: Vec<Finding>,
    patterns: Vec<Pattern>,
}

/// One ecosystem of the project.
pub struct Part {
    pub frontend: &'static dyn Frontend,
    pub entries: Vec<Entry>,
    pub obligations: Vec<purity_check::Obligation>,
}

impl Claimed {
    pub fn new(project: &'static Project, config: &Config, trust: Trust) -> Result<Self> {
        let patterns = config.claims.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let mut is_matched = vec![false; patterns.len()];
        let (mut parts, mut findings, mut all_entries) = (Vec::new(), Vec::new(), Vec::new());
        for frontend in &project.frontends {
            let (entries, claims) = (frontend.entries(), frontend.claims(trust));
            let portable: Vec<_> =
                entries.iter().filter(|_| !patterns.is_empty()).map(|entry| portable(entry, config)).collect();
            let mut regions = Vec::new();
            for ((claim, pattern), is_matched) in config.claims.iter().zip(&patterns).zip(&mut is_matched) {
                let functions: Vec<_> =
                    portable.iter().filter(|entry| pattern.claims(entry)).map(|entry| entry.function).collect();
                *is_matched |= !functions.is_empty();
                regions.push(Region {
                    pattern: claim.pattern.clone(),
                    except: claim.except.clone(),
                    place: claim.place,
                    functions,
                });
            }
            let found = Obligations::new(&entries, &claims.claims, &regions);
            findings.extend(found.findings);
            findings.extend(claims.unchecked.iter().map(Finding::unchecked));
            parts.push(Part { frontend: &**frontend, entries, obligations: found.obligations });
            all_entries.extend(portable);
        }
        for ((claim, pattern), _) in
            config.claims.iter().zip(&patterns).zip(is_matched).filter(|(_, is_matched)| !is_matched)
        {
            findings.push(unmatched(claim, &pattern.near(all_entries.iter())));
        }
        let root = display_path(&config.root);
        let unbuilt = |advice: &String| {
            Finding::new(Code::Unchecked, Severity::Error, &root, Place { file: None, line: 0 }, advice.clone())
        };
        findings.extend(project.unbuilt.iter().map(unbuilt));
        Ok(Self { parts, findings, patterns })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.parts.iter().flat_map(|part| &part.entries)
    }

    /// Unreadable files that a `[[claim]]` may cover. What a compiled one or a folder holds, nobody can tell.
    pub fn unreadable(&self, project: &Project, config: &Config) -> Vec<Finding> {
        let is_covered = |file: &str| {
            self.patterns.iter().any(|pattern| {
                is_compiled(Path::new(file))
                    || Path::new(file).is_dir()
                    || pattern.matches_file(&config.portable_path(file))
            })
        };
        let is_reported = |file: &str| {
            self.findings.iter().any(|finding| finding.code == Code::Unchecked && finding.function == file)
        };
        let skipped = project.skipped().into_iter();
        let findings =
            skipped.filter(|skipped| is_covered(&skipped.file) && !is_reported(&skipped.file)).map(|skipped| {
                let place = Place { file: Some(skipped.file.as_str().into()), line: 0 };
                Finding::unchecked(&Unchecked {
                    id: skipped.file,
                    place,
                    reason: format!("cannot be read: {}", skipped.reason),
                    advisory: false,
                })
            });
        findings.collect()
    }
}

fn parse(claim: &ConfiguredClaim) -> Result<Pattern> {
    claim
        .pattern
        .parse()
        .with_context(|| format!("{}:{}", claim.place.file.map_or("", purity_ir::Name::as_str), claim.place.line))
}

/// The entry as the configuration would name it, from its own folder.
fn portable(entry: &Entry, config: &Config) -> Entry {
    let is_listed_by_file = matches!(entry.language, Language::JavaScript | Language::TypeScript);
    Entry {
        id: config.portable_id(&entry.id),
        module: if is_listed_by_file { config.portable_path(&entry.module).into() } else { entry.module },
        file: entry.file.map(|file| config.portable_path(&file).into()),
        ..entry.clone()
    }
}

fn unmatched(claim: &ConfiguredClaim, near: &[&str]) -> Finding {
    let message = format!("the claim `{}` matches no public function", claim.pattern);
    let help = near.first().map_or_else(
        || "paths start from the folder of purity.toml".to_owned(),
        |near| format!("did you mean `{near}`?"),
    );
    Finding::new(Code::UnmatchedClaim, Severity::Error, &claim.pattern, claim.place, message).with_help(help)
}
