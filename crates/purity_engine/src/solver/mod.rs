//! Solves one body: which values each variable may hold, given the summaries of its callees.
//!
//! Values flow along edges until nothing changes. With immutable data a variable is evaluated only
//! once something *wants* it, so a body with no send costs little more than reading it.

mod calls;
mod export;
mod graph;
mod heap;
mod instructions;

use purity_ir::{Body, BodyKind, Certainty, Class, Mode, Name, Role, Var};

use self::calls::Calls;
use self::graph::{Edge, Graph, Step, Thunk};
use self::heap::Heap;
use crate::budget::{Level, Limits, Precision};
use crate::effects::Effects;
use crate::fixpoint::Jobs;
use crate::job::{Aspect, Job, Leaf, Needs, Origin, Solution, Task};
use crate::node::{NodeId, Nodes};
use crate::queries::Queries;
use crate::shared::SharedHeap;

/// What a solver may look at. None of it changes during a round.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub queries: &'a Queries<'a>,
    pub jobs: &'a Jobs,
    pub shared: &'a SharedHeap,
}

pub fn solve(world: World<'_>, job: Job, mut precision: Precision) -> (Solution, Needs) {
    let body = world.queries.body(job.task);
    loop {
        let mut solver = Solver::new(world, job, &body, precision);
        let limits = Limits::new(job.aspect, precision.level, body.instructions.len());
        let summary = match solver.run(limits.steps) {
            Err(Overrun::Paths { slot }) => {
                precision.shorten(slot);
                continue;
            }
            Err(Overrun::Steps) => None,
            Ok(()) => Some(solver.summarise(limits.fresh_objects)).filter(|summary| summary.size() <= limits.facts),
        };
        match summary {
            Some(summary) if precision.level < Level::Abandoned => return solver.finish(summary),
            _ if precision.coarser(job.aspect).level < Level::Abandoned => precision = precision.coarser(job.aspect),
            _ => return solver.abandon(),
        }
    }
}

#[derive(Clone, Copy)]
enum Overrun {
    Paths { slot: usize },
    Steps,
}

/// Which sends on symbolic receivers go to all their targets, rather than wait for a caller.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    Nothing,
    /// Those on parameter 0, which nobody knows more about.
    Receiver,
    Everything,
}

struct Solver<'a> {
    world: World<'a>,
    job: Job,
    body: &'a Body,
    precision: Precision,
    closing: Closing,
    long_paths_allowed: u16,
    nodes: Nodes,
    graph: Graph,
    heap: Heap,
    calls: Calls<'a>,
    returned: Var,
    thrown: Var,
    caught: Var,
    /// Takes results that nothing uses.
    ignored: Var,
    leaves: Vec<Leaf>,
    assumes: Vec<Name>,
    needs: Needs,
    overrun: Option<Overrun>,
}

impl<'a> Solver<'a> {
    fn new(world: World<'a>, job: Job, body: &'a Body, precision: Precision) -> Self {
        let closing = match job.task {
            Task::Summarise(_) => Closing::Nothing,
            Task::Close(_) | Task::Initialise(_) => Closing::Everything,
            Task::Join(join) => match world.queries.dispatch(join.receiver, join.selector).certainty {
                Certainty::Settled => Closing::Nothing,
                Certainty::Open | Certainty::Callback => Closing::Receiver,
            },
        };
        let mut graph = Graph::new(body.variables, job.aspect == Aspect::Whole);
        Self {
            world,
            job,
            body,
            precision,
            closing,
            long_paths_allowed: Limits::new(job.aspect, precision.level, 0).long_paths,
            nodes: Nodes::default(),
            returned: graph.variable(),
            thrown: graph.variable(),
            caught: graph.variable(),
            ignored: graph.variable(),
            graph,
            heap: Heap::default(),
            calls: Calls::default(),
            leaves: Vec::new(),
            assumes: Vec::new(),
            needs: Needs::default(),
            overrun: None,
        }
    }

    fn run(&mut self, limit: usize) -> Result<(), Overrun> {
        self.enter_body();

        while let Some(step) = self.graph.next_step() {
            match step {
                Step::Flow(edge, value) => self.flow(edge, value),
                Step::Evaluate(var, thunk) => self.evaluate(var, thunk),
            }
            if let Some(overrun) = self.overrun {
                return Err(overrun);
            }
            if self.graph.steps() > limit {
                return Err(Overrun::Steps);
            }
        }
        Ok(())
    }

    fn flow(&mut self, edge: Edge, value: NodeId) {
        match edge {
            Edge::Copy(to) => self.graph.add(to, value),
            Edge::Cast(to, ty) => self.cast(value, ty, to),
            Edge::Load { to, field, line } => self.load_from(value, field, to, line),
            Edge::Reach { seen, to, line } => self.reach(value, seen, to, line),
            Edge::Store(store) => self.store_to(value, store),
            Edge::Send(send) => self.send_to(value, send),
            Edge::Escape(escape) => self.escape(value, escape),
            Edge::Scramble => self.scramble(value),
        }
    }

    fn evaluate(&mut self, var: Var, thunk: Thunk) {
        match thunk {
            Thunk::Copy(from) => self.graph.connect(from, Edge::Copy(var)),
            Thunk::Instruction(index) => self.evaluate_instruction(index),
            Thunk::Import { instance, node } => self.import(instance, node, var),
            Thunk::Result(call) => self.fetch_result(call),
            Thunk::Send(send) => self.start_send(send),
        }
    }

    fn leaf(&mut self, class: Class, mode: Mode, line: u32, origin: Origin) {
        self.leaves.push(Leaf { effects: Effects::of(class, mode), line, origin });
    }

    /// The global whose heap this job builds.
    fn initialises(&self) -> Option<Name> {
        match self.job.task {
            Task::Initialise(global) => Some(global),
            _ => None,
        }
    }

    /// Whether writes to globals go in the summary, for callers to answer for.
    fn passes_on_writes(&self) -> bool {
        match self.job.task {
            Task::Initialise(_) => false,
            Task::Close(_) => self.body.role == Role::Helper,
            Task::Summarise(_) | Task::Join(_) => self.body.role == Role::Helper || self.body.kind != BodyKind::Source,
        }
    }
}
