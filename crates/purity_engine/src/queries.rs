//! The program, with its answers remembered.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use purity_ir::{
    Body, BodyKind, Builder, Certainty, Class, Dispatch, Field, Memo, Mode, Name, Program, Receiver, Target,
};

use crate::code::Code;
use crate::effects::Effects;
use crate::job::{Aspect, Job, Join, Task};
use crate::node::digest;

/// Where a send goes. Receivers whose types lead to the same targets have equal routes.
#[derive(Eq)]
pub struct Route {
    pub selector: Name,
    pub targets: Vec<Target>,
    pub certainty: Certainty,
    digest: u64,
}

impl Route {
    pub fn is_wide(&self) -> bool {
        self.targets.len() > crate::budget::NARROW_TARGETS
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Hash for Route {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to {} targets", self.selector, self.targets.len())
    }
}

pub struct Queries<'p> {
    pub program: &'p dyn Program,
    pub is_immutable: bool,
    /// The effects after which nothing else about a function matters much.
    pub condemning: Effects,
    functions: Memo<Name, Arc<Code>>,
    routes: Memo<(Receiver, Name), &'static Route>,
    supertypes: Memo<Name, Option<Name>>,

    initialisers: Memo<Name, Option<Name>>,
    field_lists: Memo<Vec<Field>, &'static [Field]>,
}

impl<'p> Queries<'p> {
    pub fn new(program: &'p dyn Program, tolerated: &[(Class, Mode)]) -> Self {
        Self {
            program,
            condemning: Effects::all_but(tolerated),
            is_immutable: program.is_immutable(),
            functions: Memo::default(),
            routes: Memo::default(),
            supertypes: Memo::default(),

            initialisers: Memo::default(),
            field_lists: Memo::default(),
        }
    }

    /// The job that finds a task's effects.
    pub fn job(&self, task: Task) -> Job {
        Job { task, aspect: if self.is_immutable { Aspect::Actions } else { Aspect::Whole } }
    }

    pub fn code(&self, task: Task) -> Arc<Code> {
        let made_up = |body| Arc::new(Code::new(body, self.program));
        let empty = |label| made_up(Builder::new(label, BodyKind::Glue).finish());
        match task {
            Task::Summarise(function) | Task::Close(function) => self.function(function),
            Task::Initialise(global) => {
                self.initialiser(global).map_or_else(|| empty(global), |function| self.function(function))
            }
            Task::Join(join) => made_up(join_body(join)),
            Task::Sketch(route) => empty(self.program.display(route.selector).into()),
        }
    }

    fn function(&self, function: Name) -> Arc<Code> {
        self.functions.get(function, || {
            let body = self.program.body(function);
            debug_assert_eq!(purity_ir::verify(&body), Ok(()), "in {function}");
            Arc::new(Code::new(body, self.program))
        })
    }

    pub fn route(&self, receiver: Receiver, selector: Name) -> &'static Route {
        self.routes.get((receiver, selector), || {
            let Dispatch { targets, certainty } = self.program.dispatch(receiver, selector);
            Box::leak(Box::new(Route {
                selector,
                digest: digest((selector, &targets, certainty as u8)),
                targets,
                certainty,
            }))
        })
    }

    pub fn supertype(&self, exact: Name) -> Option<Name> {
        self.supertypes.get(exact, || self.program.supertype(exact))
    }

    pub fn initialiser(&self, global: Name) -> Option<Name> {
        self.initialisers.get(global, || self.program.initialiser(global))
    }

    pub fn intern_fields(&self, fields: Vec<Field>) -> &'static [Field] {
        self.field_lists.get(fields.clone(), || fields.leak())
    }
}

fn join_body(join: Join) -> Body {
    let mut builder = Builder::new(join.route.selector, BodyKind::Glue);
    let parameters: Vec<_> = (0..=join.arity).map(|index| builder.param(index)).collect();
    let spread = join.spread.then(|| builder.rest(join.arity + 1));
    let receiver = join.bound.map_or(parameters[0], |ty| builder.cast(parameters[0], ty));
    for target in &join.route.targets {
        let fixed = target.takes_receiver.then_some(receiver).into_iter().chain(parameters[1..].iter().copied());
        let result = builder.call(target.function, purity_ir::Arguments { fixed: fixed.collect(), spread });
        builder.ret(result);
    }
    builder.finish()
}
