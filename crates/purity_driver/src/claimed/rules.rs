//! Which rules apply to which functions, and how much each counts.

use anyhow::{Result, bail};
use purity_check::{Code, Finding, Rule, Ruling, Severity, Waivers};
use purity_frontend::{Claim, Promise, Ruled, Subject};
use purity_ir::Class;
use purity_project::{Config, ConfiguredRule, Level, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Part;

pub struct Rules {
    config: &'static Config,
    /// The user's own, each with where it is written.
    own: Vec<(Rule, &'static Scope, &'static ConfiguredRule)>,
}

impl Rules {
    pub fn new(config: &'static Config) -> Result<Self> {
        let scopes = || config.scopes.iter().chain(&config.overlays);
        let rule =
            |it: &ConfiguredRule| Rule::for_argument(&it.name, &it.call, it.argument, &it.except, it.reason.as_deref());
        let own: Vec<_> = scopes().flat_map(|scope| scope.rules.iter().map(move |it| (rule(it), scope, it))).collect();
        let names: Vec<_> =
            Rule::bundled().iter().chain(own.iter().map(|it| &it.0)).map(|it| it.name.as_str()).collect();
        if let Some((name, _, place)) =
            scopes().flat_map(|scope| &scope.levels).find(|it| !names.contains(&it.0.as_str()))
        {
            bail!("{place}: there is no rule `{name}`; the rules are `{}`", names.join("`, `"));
        }
        Ok(Self { config, own })
    }

    /// One list for each rule that holds anything in this part.
    pub fn rulings(&self, part: &Part) -> Vec<Vec<Ruling<'_>>> {
        let waivers: FxHashMap<_, _> = part.claims.iter().filter_map(own_waivers).collect();
        let bundled = Rule::bundled().iter().map(|rule| (rule, None));
        let of_rule = |(rule, home)| {
            let (rule, mut seen, mut rulings): (&Rule, _, _) = (rule, FxHashSet::default(), Vec::new());
            for duty in &rule.duties {
                for subject in part.frontend.ruled(&duty.subjects(), &rule.packages) {
                    let Some(severity) = self.severity(rule, home, &subject) else { continue };
                    if part.place.answers_for(subject.place.file) && seen.insert(subject.function) {
                        let waivers = waivers.get(subject.id.as_str()).cloned().unwrap_or_default();
                        rulings.push(Ruling { rule, duty, subject, severity, waivers });
                    }
                }
            }
            rulings
        };
        bundled.chain(self.own.iter().map(|it| (&it.0, Some(it.1)))).map(of_rule).filter(|it| !it.is_empty()).collect()
    }

    /// A framework's rule warns, and one that the user wrote fails, below the file that it is in.
    fn severity(&self, rule: &Rule, home: Option<&Scope>, subject: &Ruled) -> Option<Severity> {
        let scopes = || self.config.speaking_for(subject.place.file.as_deref());
        let set = scopes().flat_map(|scope| &scope.levels).find(|it| it.0 == rule.name).map(|it| it.1);
        match set.unwrap_or(if home.is_some() { Level::Error } else { Level::Warning }) {
            _ if home.is_some_and(|home| !scopes().any(|scope| std::ptr::eq(scope, home))) => None,
            Level::Error => Some(Severity::Error),
            Level::Warning => Some(Severity::Warning),
            Level::Off => None,
        }
    }

    /// The user's rules whose calls are given no function anywhere, and so protect nothing.
    pub fn unmatched(&self, parts: &[Part], is_whole: impl Fn(&Scope) -> bool) -> Vec<Finding> {
        let holds_any = |rule: &Rule| {
            rule.duties
                .iter()
                .any(|duty| parts.iter().any(|part| !part.frontend.ruled(&duty.subjects(), &[]).is_empty()))
        };
        let report = |(_, _, ConfiguredRule { name, call, argument, place, .. }): &(Rule, &Scope, &ConfiguredRule)| {
            let message =
                format!("the rule `{name}` holds nothing: no function is seen to be argument {argument} of `{call}`");
            Finding::new(Code::UnmatchedClaim, Severity::Error, name, *place, message)
                .with_help("spell the call as `purity --format json` spells its id")
        };
        self.own.iter().filter(|(rule, scope, _)| is_whole(scope) && !holds_any(rule)).map(report).collect()
    }
}

/// A function that opts out of claims opts out of rules too.
fn own_waivers(claim: &Claim) -> Option<(&str, Waivers)> {
    let Subject::Function { id, .. } = &claim.subject else { return None };
    let classes = match &claim.promise {
        Promise::Exempt => Class::ALL.iter().copied().collect(),
        Promise::Pure { except } => except.iter().filter_map(|name| Class::parse(name)).collect(),
        Promise::Facts { .. } => return None,
    };
    Some((id, Waivers(classes)))
}
