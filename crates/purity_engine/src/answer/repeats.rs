//! A summary has one line for each field that is written. A claim's findings name the other lines too.

use purity_ir::{Body, Field, Name, Op, Receiver, Var};

use crate::Analysis;
use crate::domain::node::Node;
use crate::domain::summary::{Provenance, Summary, Write};
use crate::schedule::{JobId, Task};

/// The fields that lead from a parameter to something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The index in the IR.
    pub parameter: u16,
    pub fields: Vec<Field>,
}

impl Path {
    /// What a callback of the parameter gave counts as anything below it.
    pub(super) fn written(summary: &Summary, write: &Write) -> Option<Self> {
        let steps = summary.ancestry(write.object).filter_map(|node| match node {
            Node::Load(_, field) => Some(field),
            Node::Result { .. } => Some(Field::Deep),
            _ => None,
        });
        let mut fields: Vec<_> = std::iter::once(write.field).chain(steps).collect();
        fields.reverse();
        Some(Self { parameter: summary.root(write.object).parameter()?, fields })
    }

    fn then(&self, fields: &[Field]) -> Self {
        Self { parameter: self.parameter, fields: [&self.fields, fields].concat() }
    }
}

/// What a variable plainly is: part of a parameter, with its declared type.
#[derive(Clone)]
struct Part {
    path: Path,
    ty: Option<Name>,
}

fn parts(body: &Body) -> Vec<Option<Part>> {
    let mut parts = vec![None; body.variables as usize];
    for op in body.instructions.iter().map(|instruction| &instruction.op) {
        let of = |var: Var| parts[var.0 as usize].clone();
        let part: Option<Part> = match *op {
            Op::Param { index, .. } => Some(Part { path: Path { parameter: index, fields: Vec::new() }, ty: None }),
            Op::Copy { from, .. } => of(from),
            Op::Cast { from, ty, .. } => of(from).map(|part: Part| Part { ty: Some(ty), ..part }),
            Op::Load { object, field, .. } => of(object).map(|part| Part { path: part.path.then(&[field]), ty: None }),
            _ => None,
        };
        if let Some(to) = op.target().filter(|_| part.is_some()) {
            parts[to.0 as usize] = part;
        }
    }
    parts
}

impl Analysis<'_> {
    /// Each store to part of a parameter, and each call that is handed one and writes to it.
    pub(super) fn plain_writes(&self, job: JobId) -> Vec<(Path, Provenance)> {
        let (body, mut found) = (self.jobs.body(job), Vec::new());
        let parts = parts(body);
        let part = |var: Var| parts[var.0 as usize].as_ref();
        for instruction in &body.instructions {
            let (line, op) = (instruction.line, &instruction.op);
            if let Op::Store { object, field, .. } = *op {
                let provenance = Provenance { line, via: None, distance: 0 };
                found.extend(part(object).map(|part| (part.path.then(&[field]), provenance)));
            }
            for &(callee, _) in self.jobs.solution(job).calls.iter().filter(|call| call.1 == line) {
                let arguments = self.arguments(op, self.jobs[callee].job.task, |var| part(var)?.ty);
                let summary = &self.jobs.solution(callee).summary;
                found.extend(summary.writes.iter().filter_map(|write| {
                    let inner = Path::written(summary, write)?;
                    let outer = part(*arguments.get(usize::from(inner.parameter))?)?;
                    Some((outer.path.then(&inner.fields), Provenance { line, ..write.provenance_via(Some(callee)) }))
                }));
            }
        }
        found
    }

    /// What an instruction passes to a task, if it calls that.
    fn arguments(&self, op: &Op, task: Task, type_of: impl Fn(Var) -> Option<Name>) -> Vec<Var> {
        match op {
            Op::Call { function, arguments, .. } if task.function() == Some(*function) => arguments.fixed.to_vec(),
            Op::Send { selector, receiver, arguments, .. } => {
                let route = self.queries.route(Receiver::Declared(type_of(*receiver)), *selector);
                let is_reached = match task {
                    Task::Join(join) => join.route.selector == *selector,
                    Task::Sketch(sketched) => sketched.selector == *selector,
                    _ => route.targets.iter().any(|it| it.takes_receiver && task.function() == Some(it.function)),
                };
                std::iter::once(*receiver).chain(arguments.fixed.iter().copied()).filter(|_| is_reached).collect()
            }
            _ => Vec::new(),
        }
    }
}
