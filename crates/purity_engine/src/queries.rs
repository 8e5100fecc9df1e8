//! The program, with its answers remembered.

use std::sync::Arc;

use purity_ir::{Body, BodyKind, Builder, Dispatch, Field, Memo, Name, Program, Receiver};

use crate::job::{Aspect, Job, Join, Task};

pub struct Queries<'p> {
    pub program: &'p dyn Program,
    pub is_immutable: bool,
    bodies: Memo<Name, Arc<Body>>,
    dispatches: Memo<(Receiver, Name), Arc<Dispatch>>,
    narrowings: Memo<(Receiver, Name), Option<Name>>,
    initialisers: Memo<Name, Option<Name>>,
    field_lists: Memo<Vec<Field>, &'static [Field]>,
}

impl<'p> Queries<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        Self {
            program,
            is_immutable: program.is_immutable(),
            bodies: Memo::default(),
            dispatches: Memo::default(),
            narrowings: Memo::default(),
            initialisers: Memo::default(),
            field_lists: Memo::default(),
        }
    }

    /// The job that finds a task's effects.
    pub fn job(&self, task: Task) -> Job {
        Job { task, aspect: if self.is_immutable { Aspect::Actions } else { Aspect::Whole } }
    }

    pub fn body(&self, task: Task) -> Arc<Body> {
        match task {
            Task::Summarise(function) | Task::Close(function) => self.function(function),
            Task::Initialise(global) => match self.initialiser(global) {
                Some(function) => self.function(function),
                None => Arc::new(Builder::new(global, BodyKind::Glue).finish()),
            },
            Task::Join(join) => Arc::new(self.join(join)),
        }
    }

    fn function(&self, function: Name) -> Arc<Body> {
        self.bodies.get(function, || {
            let body = self.program.body(function);
            debug_assert_eq!(purity_ir::verify(&body), Ok(()), "in {function}");
            Arc::new(body)
        })
    }

    fn join(&self, join: Join) -> Body {
        let mut builder = Builder::new(join.selector, BodyKind::Glue);
        let parameters: Vec<_> = (0..=join.arity).map(|index| builder.param(index)).collect();
        let spread = join.spread.then(|| builder.rest(join.arity + 1));
        let receiver = match join.receiver {
            Receiver::Declared(Some(ty)) => builder.cast(parameters[0], ty),
            _ => parameters[0],
        };
        for target in &self.dispatch(join.receiver, join.selector).targets {
            let fixed =
                target.takes_receiver.then_some(receiver).into_iter().chain(parameters[1..].iter().copied()).collect();
            let result = builder.call(target.function, purity_ir::Arguments { fixed, spread });
            builder.ret(result);
        }
        builder.finish()
    }

    pub fn dispatch(&self, receiver: Receiver, selector: Name) -> Arc<Dispatch> {
        self.dispatches.get((receiver, selector), || Arc::new(self.program.dispatch(receiver, selector)))
    }

    pub fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        self.narrowings.get((value, to), || self.program.narrow(value, to))
    }

    pub fn initialiser(&self, global: Name) -> Option<Name> {
        self.initialisers.get(global, || self.program.initialiser(global))
    }

    pub fn intern_fields(&self, fields: Vec<Field>) -> &'static [Field] {
        self.field_lists.get(fields.clone(), || fields.leak())
    }
}
