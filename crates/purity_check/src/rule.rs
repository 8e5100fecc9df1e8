//! Rules: the claims that frameworks make for their users. Those that come with `purity` are in `rules.toml`.

use std::sync::LazyLock;

use purity_frontend::{Allowances, Ids, Passed, Subjects};
use purity_ir::Class;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub name: String,
    /// It applies where one of these is a dependency.
    pub packages: Vec<String>,
    #[serde(rename = "duty")]
    pub duties: Vec<Duty>,
    /// The classes that it lets through.
    except: Vec<String>,
    /// The properties that may be assigned on any object.
    pub(crate) may_assign: Vec<String>,
    // See `Allowances`.
    trusted: Vec<String>,
    shielding: Vec<String>,
    stubs: Vec<String>,
    substitutes: Vec<(String, String)>,
    pub(crate) observes: Option<Advice>,
    pub(crate) changes: Advice,
    pub(crate) mutates: Option<Advice>,
}

/// One kind of function that a rule holds.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Duty {
    /// Completes "`f` ...".
    pub(crate) role: String,
    // See `Subjects`.
    subjects: Option<Kind>,
    implementing: Option<String>,
    calls: Vec<String>,
    argument: Option<u16>,
    paths: Vec<String>,
    /// More classes that it lets through.
    except: Vec<String>,
    /// Only changes count.
    pub(crate) may_read: bool,
    /// The positions of the arguments that may be changed.
    pub(crate) may_change: Vec<u16>,
    /// It is judged as part of the function that passes it, which knows what it captures.
    pub(crate) runs_in_place: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Components,
    Hooks,
    #[serde(rename = "marked calls")]
    MarkedCalls,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Advice {
    /// What goes wrong for the user.
    pub harm: String,
    /// How the framework wants it done.
    pub help: String,
}

impl Rule {
    pub fn bundled() -> &'static [Self] {
        #[derive(Deserialize)]
        struct File {
            rule: Vec<Rule>,
        }
        static FILE: LazyLock<File> =
            LazyLock::new(|| toml::from_str(include_str!("../rules.toml")).expect("the rules are valid"));
        &FILE.rule
    }

    /// One that a user has written, for the function that is passed to a call.
    pub fn for_argument(name: &str, call: &str, argument: u16, except: &[Class], reason: Option<&str>) -> Self {
        let duty = Duty {
            role: format!("has a function that is passed to `{call}`"),
            calls: vec![call.to_owned()],
            argument: Some(argument),
            ..Duty::default()
        };
        let changes = Advice {
            harm: reason.map_or_else(|| format!("which the rule `{name}` forbids"), |reason| format!("and {reason}")),
            help: "move the effect out of that function, or add its class to the rule's `except`".to_owned(),
        };
        let except = except.iter().map(Class::to_string).collect();
        Self { name: name.to_owned(), duties: vec![duty], except, changes, ..Self::default() }
    }

    pub fn allowances(&self) -> Allowances {
        let one = |id: &String| Ids(vec![id.clone()]);
        Allowances {
            trusted: Ids(self.trusted.clone()),
            shielding: Ids(self.shielding.clone()),
            stubs: self.stubs.clone(),
            substitutes: self.substitutes.iter().map(|(maker, made)| (one(maker), one(made))).collect(),
        }
    }

    pub(crate) fn lets_through(&self, duty: &Duty, class: Class) -> bool {
        class.is_lost_trail() || self.except.iter().chain(&duty.except).any(|name| name == class.name())
    }
}

impl Duty {
    pub fn subjects(&self) -> Subjects {
        match (self.subjects, &self.implementing) {
            (Some(Kind::Components), _) => Subjects::Components,
            (Some(Kind::Hooks), _) => Subjects::Hooks,
            (Some(Kind::MarkedCalls), _) => Subjects::MarkedCalls,
            (None, Some(annotation)) => Subjects::Implementing(annotation.clone()),
            (None, None) => Subjects::Passed(Passed {
                calls: Ids(self.calls.clone()),
                argument: self.argument,
                paths: if self.paths.is_empty() { vec![String::new()] } else { self.paths.clone() },
            }),
        }
    }
}
