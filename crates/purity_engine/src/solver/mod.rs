//! Solves one body: which values each variable may hold, given the summaries of its callees.
//!
//! Values flow along edges until nothing changes. With immutable data a variable is evaluated only
//! once something *wants* it, so a body with no send costs little more than reading it.

mod calls;
mod export;
mod graph;
mod heap;
mod instructions;
mod loads;
mod sends;
mod sketch;
mod stores;

use purity_ir::{Body, BodyKind, Certainty, Class, Mode, Name, Role, Var};

use self::calls::Calls;
use self::graph::{Edge, Graph, Step, Thunk};
use self::heap::Heap;
use self::sends::Sends;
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
    if let Task::Sketch(route) = job.task {
        return sketch::of_targets(world, job, route, precision);
    }
    let sketchable =
        if let (Task::Join(join), Aspect::Whole) = (job.task, job.aspect) { Some(join.route) } else { None };
    if let Some(route) = sketchable
        && (precision.level == Level::Abandoned || route.is_wide() && world.jobs.is_condemned(job))
    {
        return sketch::in_place_of_join(world, route, precision);
    }
    let body = world.queries.body(job.task);
    loop {
        let mut solver = Solver::new(world, job, &body, precision);
        let summary = match solver.run() {
            Err(Overrun::Paths { slot }) => {
                precision.shorten(slot);
                continue;
            }
            Err(Overrun::Steps) => None,
            Ok(()) => solver.summarise(),
        };
        let coarser = precision.coarser(job);
        match (summary, sketchable) {
            (Some(summary), _) if precision.level < Level::Abandoned => return solver.finish(summary),
            (_, Some(route)) => return sketch::in_place_of_join(world, route, precision),
            _ if coarser.level < Level::Abandoned && !solver.is_condemned => precision = coarser,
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
    limits: Limits,
    nodes: Nodes,
    graph: Graph,
    heap: Heap,
    calls: Calls<'a>,
    sends: Sends,
    returned: Var,
    thrown: Var,
    caught: Var,
    /// Takes results that nothing uses.
    ignored: Var,
    leaves: Vec<Leaf>,
    assumes: Vec<Name>,
    needs: Needs,
    overrun: Option<Overrun>,
    /// It is known to be impure, and so are all its callers, whatever its summary says.
    is_condemned: bool,
}

impl<'a> Solver<'a> {
    fn new(world: World<'a>, job: Job, body: &'a Body, precision: Precision) -> Self {
        let closing = match job.task {
            Task::Summarise(_) | Task::Sketch(_) => Closing::Nothing,
            Task::Close(_) | Task::Initialise(_) => Closing::Everything,
            Task::Join(join) => match join.route.certainty {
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
            limits: Limits::new(job, precision.level, body.instructions.len()),
            nodes: Nodes::default(),
            returned: graph.variable(),
            thrown: graph.variable(),
            caught: graph.variable(),
            ignored: graph.variable(),
            graph,
            heap: Heap::default(),
            calls: Calls::default(),
            sends: Sends::default(),
            leaves: Vec::new(),
            assumes: Vec::new(),
            needs: Needs::default(),
            overrun: None,
            is_condemned: world.jobs.is_condemned(job),
        }
    }

    fn run(&mut self) -> Result<(), Overrun> {
        self.enter_body();
        loop {
            match self.graph.next_step() {
                Some(Step::Flow(edge, value)) => self.flow(edge, value),
                Some(Step::Evaluate(var, thunk)) => self.evaluate(var, thunk),
                // Some choices are best made with as much known as possible.
                None if self.choose_wide_sends() || self.show_escapes() => {}
                None => return self.overrun.map_or(Ok(()), Err),
            }
            if let Some(overrun) = self.overrun {
                return Err(overrun);
            }
            if self.graph.steps() > self.limits.steps {
                return Err(Overrun::Steps);
            }
        }
    }

    fn flow(&mut self, edge: Edge, value: NodeId) {
        match edge {
            Edge::Copy(to) => self.graph.add(to, value),
            Edge::Cast(to, ty) => self.cast(value, ty, to),
            Edge::Load { to, field, line } => self.load_from(value, field, Some(to), line),
            Edge::Read { field, line } => self.load_from(value, field, None, line),
            Edge::Look { seen, field, line } => self.look(value, field, seen, line),
            Edge::Argument(send) => self.note_argument(value, send),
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
        let effects = Effects::of(class, mode);
        self.is_condemned |= self.job.aspect != Aspect::Result && effects.meets(self.world.queries.condemning);
        self.leaves.push(Leaf { effects, line, origin });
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
            Task::Summarise(_) | Task::Join(_) | Task::Sketch(_) => {
                self.body.role == Role::Helper || self.body.kind != BodyKind::Source
            }
        }
    }
}
