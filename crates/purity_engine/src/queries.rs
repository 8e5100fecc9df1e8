//! The program, with its answers remembered.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use purity_ir::{
    Access, Body, BodyKind, Builder, Certainty, Dispatch, Field, Memo, Name, Part, Program, Receiver, Target,
};

use crate::code::Code;
use crate::domain::budget::Budget;
use crate::domain::node::digest;
use crate::literals::Versions;
use crate::schedule::{Aspect, Goal, Job, Join, Task};

/// Where a send goes. Receivers whose types lead to the same targets have equal routes.
#[derive(Eq)]
pub struct Route {
    pub selector: Name,
    pub targets: Vec<Target>,
    pub certainty: Certainty,
    /// The same without its heirs, if it has any.
    pub by_contract: Option<&'static Self>,
    digest: u64,
}

impl Route {
    fn new(selector: Name, Dispatch { mut targets, heirs, certainty }: Dispatch) -> &'static Self {
        let contract = || Self::new(selector, Dispatch { targets: targets.clone(), heirs: Vec::new(), certainty });
        let by_contract = (!heirs.is_empty()).then(contract);
        targets.extend(heirs);
        let digest = digest((selector, &targets, certainty as u8, by_contract));
        Box::leak(Box::new(Self { selector, targets, certainty, by_contract, digest }))
    }

    pub fn is_wide(&self) -> bool {
        self.targets.len() > crate::domain::budget::NARROW_TARGETS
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
    pub budget: Budget,
    pub versions: Versions,
    functions: Memo<Name, Arc<Code>>,
    routes: Memo<(Receiver, Name), &'static Route>,
    /// By the digest of the question.
    collaborators: Memo<u64, Option<&'static Route>>,
    supertypes: Memo<Name, Option<Name>>,
    narrowings: Memo<(Receiver, Name), Option<Name>>,
    accessors: Memo<(Receiver, Field, Access), Option<Name>>,

    field_lists: Memo<Vec<Field>, &'static [Field]>,
}

impl<'p> Queries<'p> {
    pub fn new(program: &'p dyn Program, budget: Budget) -> Self {
        Self {
            program,
            budget,
            is_immutable: program.is_immutable(),
            versions: Versions::default(),
            functions: Memo::default(),
            routes: Memo::default(),
            collaborators: Memo::default(),
            supertypes: Memo::default(),
            narrowings: Memo::default(),
            accessors: Memo::default(),

            field_lists: Memo::default(),
        }
    }

    /// The job that finds a task's effects.
    pub fn job(&self, task: Task, goal: Goal) -> Job {
        Job { task, goal, aspect: if self.is_immutable { Aspect::Actions } else { Aspect::Whole } }
    }

    pub fn code(&self, job: Job) -> Arc<Code> {
        let made_up = |body| Arc::new(Code::new(body, self.program));
        let empty = |label| made_up(Builder::new(label, BodyKind::Glue).finish());
        match job.task {
            Task::Summarise(function) | Task::Close(function, _) if job.is_for_values() => self.function(function),
            Task::Summarise(function) | Task::Close(function, _) => self.version(function),
            Task::Initialise(global) => {
                self.program.initialiser(global).map_or_else(|| empty(global), |function| self.function(function))
            }
            Task::Join(join) => made_up(join_body(join)),
            Task::Sketch(route) => empty(self.program.display(route.selector).into()),
        }
    }

    pub fn function(&self, function: Name) -> Arc<Code> {
        self.functions.get(function, || {
            let body = self.program.body(function);
            debug_assert_eq!(purity_ir::verify(&body), Ok(()), "in {function}");
            Arc::new(Code::new(body, self.program))
        })
    }

    pub fn route(&self, receiver: Receiver, selector: Name) -> &'static Route {
        self.routes.get((receiver, selector), || Route::new(selector, self.program.dispatch(receiver, selector)))
    }

    /// The targets that a send to this part has beyond its `route`.
    pub fn collaborators(&self, part: Part<'_>, route: &Route) -> Option<&'static Route> {
        self.collaborators.get(digest((part, route.selector)), || {
            let mut targets = self.program.collaborators(part, route.selector);
            targets.retain(|target| !route.targets.contains(target));
            (!targets.is_empty()).then(|| Route::new(route.selector, Dispatch::open(targets)))
        })
    }

    pub fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        self.narrowings.get((value, to), || self.program.narrow(value, to))
    }

    pub fn accessor(&self, owner: Receiver, field: Field, access: Access) -> Option<Name> {
        self.accessors.get((owner, field, access), || self.program.accessor(owner, field, access))
    }

    /// Whether an accessor takes the place of the access.
    pub fn replaces(&self, accessor: Name, field: Field) -> bool {
        !matches!(field, Field::Any | Field::Deep) && !self.program.only_adds(accessor)
    }

    pub fn supertype(&self, exact: Name) -> Option<Name> {
        self.supertypes.get(exact, || self.program.supertype(exact))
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
