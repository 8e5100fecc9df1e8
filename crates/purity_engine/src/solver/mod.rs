//! Solves one body: which values each variable may hold, given the summaries of its callees.
//!
//! Values flow along edges until nothing changes. With immutable data a variable is evaluated only
//! once something *wants* it, so a body with no send costs little more than reading it.

mod calls;
mod export;
mod finish;
mod graph;
mod heap;
mod instructions;
mod lists;
mod loads;
mod sends;
mod sketch;
mod stores;
mod workspace;

use purity_ir::{Body, BodyKind, Certainty, Class, Field, Mode, Name, Role, Var};

use self::calls::Calls;
use self::graph::{Edge, Graph, Step, Thunk};
use self::heap::Heap;
use self::sends::Sends;
pub use self::workspace::Workspace;
use self::workspace::{Answers, Tables};
use crate::budget::{Level, Limits, Precision};
use crate::code::Code;
use crate::effects::Effects;
use crate::fixpoint::{Jobs, Needs};
use crate::job::{Aspect, Job, JobId, Leaf, Origin, Solution, Task};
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

/// Tries ever more coarsely, until the job fits its budget.
pub fn solve(world: World<'_>, id: JobId, workspace: &mut Workspace) -> (Solution, Needs) {
    let state = &world.jobs[id];
    let (job, mut precision) = (state.job, state.next_precision());
    let sketchable = match job.task {
        Task::Sketch(route) => return sketch::of_targets(world, id, route, precision),
        Task::Join(join) if job.can_be_sketched() => Some(join.route),
        _ => None,
    };
    if let Some(route) = sketchable
        && (precision.level == Level::Abandoned || route.is_wide() && state.is_condemned)
    {
        return sketch::in_place_of_join(world, route, precision);
    }
    let mut evidence = Evidence::default();
    loop {
        let mut solver = Solver::new(world, id, precision, workspace);
        let summary = match solver.run() {
            Err(Overrun::Paths { slot }) => {
                precision.shorten(slot);
                continue;
            }
            Ok(()) if precision.level < Level::Abandoned => solver.summarise(),
            _ => None,
        };
        let coarser = if solver.is_condemned && solver.initialises().is_none() {
            precision.abandoned()
        } else {
            precision.coarser(job)
        };
        match (summary, sketchable) {
            (Some(summary), _) => return solver.finish(summary),
            (None, Some(route)) => return sketch::in_place_of_join(world, route, precision),
            _ if coarser.level < Level::Abandoned => {}
            _ if job.has_outline() && !solver.is_outlining => {
                evidence = Evidence { leaves: solver.leaves, needs: solver.needs };
            }
            _ => return solver.abandon(evidence),
        }
        precision = coarser;
    }
}

/// The effects and calls that were found before a job went over budget.
#[derive(Default)]
struct Evidence {
    leaves: Vec<Leaf>,
    needs: Needs,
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
    id: JobId,
    job: Job,
    code: &'a Code,
    body: &'a Body,
    precision: Precision,
    closing: Closing,
    limits: Limits,
    nodes: &'a mut Nodes,
    graph: &'a mut Graph,
    heap: &'a mut Heap,
    calls: &'a mut Calls,
    sends: &'a mut Sends,
    answers: &'a mut Answers,
    returned: Var,
    thrown: Var,
    caught: Var,
    /// Takes results that nothing uses.
    ignored: Var,
    leaves: Vec<Leaf>,
    assumes: Vec<Name>,
    needs: Needs,
    overrun: Option<Overrun>,
    /// Set once an outline turns to its postponed sends.
    last_step: Option<usize>,
    /// It is known to be impure, and so are all its callers, whatever its summary says.
    is_condemned: bool,
    /// It follows only the values that are written to, sent to or returned.
    is_outlining: bool,
}

impl<'a> Solver<'a> {
    fn new(world: World<'a>, id: JobId, precision: Precision, workspace: &'a mut Workspace) -> Self {
        let (job, code) = (world.jobs[id].job, world.jobs.code(id));
        let closing = match job.task {
            Task::Summarise(_) | Task::Sketch(_) => Closing::Nothing,
            Task::Close(_) | Task::Initialise(_) => Closing::Everything,
            Task::Join(join) => match join.route.certainty {
                Certainty::Settled => Closing::Nothing,
                Certainty::Open | Certainty::Callback => Closing::Receiver,
            },
        };
        let is_outlining = precision.level == Level::Abandoned && job.has_outline();
        workspace.tables.clear();
        let Workspace { tables: Tables { nodes, graph, heap, calls, sends }, answers } = workspace;
        graph.wants_everything = job.aspect == Aspect::Whole && !is_outlining;
        graph.variables(code.body.variables as usize);
        Self {
            world,
            id,
            job,
            code,
            body: &code.body,
            precision,
            closing,
            limits: Limits::new(job, precision.level),
            returned: graph.variable(),
            thrown: graph.variable(),
            caught: graph.variable(),
            ignored: graph.variable(),
            nodes,
            graph,
            heap,
            calls,
            sends,
            answers,
            leaves: Vec::new(),
            assumes: Vec::new(),
            needs: Needs::default(),
            overrun: None,
            last_step: None,
            is_condemned: world.jobs[id].is_condemned,
            is_outlining,
        }
    }

    fn run(&mut self) -> Result<(), Overrun> {
        self.enter_body();
        loop {
            match self.graph.next_step() {
                Some(Step::Flow(edge, values)) => values.for_each(|value| self.flow(edge, value)),
                Some(Step::Evaluate(var, thunk)) => self.evaluate(var, thunk),
                // Some choices are best made with as much known as possible.
                None if self.choose_wide_sends() || self.show_escapes() || self.make_postponed_sends() => {}
                None => return self.overrun.map_or(Ok(()), Err),
            }
            if let Some(overrun) = self.overrun {
                return Err(overrun);
            }
            let allowed = || self.limits().steps.allowed(self.body.instructions.len());
            if self.graph.steps() > self.last_step.unwrap_or_else(allowed) {
                return Err(Overrun::Steps);
            }
        }
    }

    fn limits(&self) -> Limits {
        let gives_up_early = self.is_condemned && self.graph.wants_everything && self.initialises().is_none();
        if gives_up_early { self.limits.condemned() } else { self.limits }
    }

    fn flow(&mut self, edge: Edge, value: NodeId) {
        match edge {
            Edge::Cast(to, ty) => self.cast(value, ty, to),
            Edge::Load { to, field, line } => self.load_from(value, field, Some(to), line),
            Edge::Read { field, line } => self.load_from(value, field, None, line),
            Edge::Look { seen, field, line } => self.look(value, field, seen, line),
            Edge::Argument(send) => self.note_argument(value, send),
            Edge::Reach { seen, to, line } => self.reach(value, seen, to, line),
            Edge::Below { seen, line } => self.fetch(value, Field::Deep, seen, line),
            Edge::Store(store) => self.store_to(value, store),
            Edge::Send(send) => self.send_to(value, send),
            Edge::Escape(escape) => self.escape(value, escape),
            Edge::Scramble => self.scramble(value),
        }
    }

    fn evaluate(&mut self, var: Var, thunk: Thunk) {
        match thunk {
            Thunk::Copy(from) => self.graph.copy(var, from),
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
            // Their lists would grow with the call graph.
            _ if self.is_outlining && self.is_condemned => false,
            Task::Close(_) => self.body.role == Role::Helper,
            Task::Summarise(_) | Task::Join(_) | Task::Sketch(_) => {
                self.body.role == Role::Helper || self.body.kind != BodyKind::Source
            }
        }
    }
}
