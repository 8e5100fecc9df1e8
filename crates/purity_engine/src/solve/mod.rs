//! Solves one body: which values each variable may hold, given the summaries of its callees.
//!
//! Values flow along edges until nothing changes. With immutable data a variable is evaluated only
//! once something *wants* it, so a body with no send costs little more than reading it.

mod calls;
mod export;
mod finish;
mod globals;
mod graph;
mod heap;
mod instructions;
mod lists;
mod loads;
mod needs;
mod pause;
mod sends;
mod sketch;
mod stores;
mod workspace;

use purity_ir::{Body, Certainty, Class, Field, Mode, Name, Var};

use self::calls::Calls;
use self::globals::SharedRead;
use self::graph::{Edge, Graph, Step, Thunk};
use self::heap::Heap;
use self::needs::Needs;
pub use self::pause::Paused;
use self::sends::Sends;
pub use self::workspace::Workspace;
use self::workspace::{Answers, Tables};
use crate::code::Code;
use crate::domain::budget::{Level, Limits, Precision};
use crate::domain::effects::Effects;
use crate::domain::node::{NodeId, Nodes};
use crate::queries::Queries;
use crate::schedule::{Aspect, Goal, Job, JobId, Jobs, Leaf, Origin, Solution, Task};
use crate::state::Proofs;

/// What a solver may look at. No answer from it changes during a round.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub queries: &'a Queries<'a>,
    pub jobs: &'a Jobs,
    pub proofs: &'a Proofs,
}

pub enum Attempt {
    /// These must be solved first.
    Needs(Vec<Job>, Option<Box<Paused>>),
    /// With the members of its cycle that it looked at.
    Solved(Box<Solution>, Vec<JobId>),
}

/// Tries ever more coarsely, until the job fits its budget.
pub fn solve(world: World<'_>, id: JobId, mut paused: Option<Box<Paused>>, workspace: &mut Workspace) -> Attempt {
    let record = &world.jobs[id];
    let mut precision = record.solution.as_ref().map_or_else(|| Precision::finest(record.job), |last| last.precision);
    match record.job.task {
        Task::Sketch(route) => return sketch::of_targets(world, id, route),
        Task::Join(join) if sketch::replaces(world, id, join, precision) => {
            return sketch::in_place_of_join(world, id, join);
        }
        _ => {}
    }
    let (mut changes, mut spent) = (record.changes, 0);
    if let Some(paused) = &paused {
        (precision, changes, spent) = (paused.precision, 0, paused.spent);
    }
    loop {
        let mut solver = Solver::new(world, id, precision, workspace);
        match paused.take() {
            Some(paused) => solver.resume(*paused),
            None => solver.begin(std::mem::take(&mut changes)),
        }
        match solver.run().and_then(|()| solver.summarise()) {
            Ok(summary) => return solver.finish(summary),
            Err(Halt::Needs(jobs)) => return Attempt::Needs(jobs, solver.pause(spent)),
            Err(Halt::Paths { slot }) if spent + solver.graph.steps() < solver.limits.steps => {
                spent += solver.graph.steps();
                precision.shorten(slot);
            }
            Err(Halt::Paths { .. } | Halt::OverBudget) => {
                precision.level = if solver.found.is_impure { Level::Top } else { solver.precision.level.cheaper() };
                match record.job.task {
                    Task::Join(join) if sketch::can_replace(record.job) => {
                        return sketch::in_place_of_join(world, id, join);
                    }
                    _ if precision.level == Level::Top => return solver.give_up(),
                    _ => {}
                }
            }
        }
    }
}

/// Why a solver stops before it has a summary.
enum Halt {
    Needs(Vec<Job>),
    Paths { slot: usize },
    OverBudget,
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
    /// The first of one for each party.
    given: Var,
    /// Takes results that nothing uses.
    ignored: Var,
    needs: Needs,
    found: Found,
    halt: Option<Halt>,
}

/// What a solver has found so far, apart from values.
#[derive(Default)]
struct Found {
    leaves: Vec<Leaf>,
    assumes: Vec<Name>,
    /// Reads of globals that have yet to be proved constant.
    unproved: Vec<SharedRead>,
    failed_proofs: usize,
    /// Its verdict is settled, and so are those of all its callers, and nothing more is asked of it.
    is_impure: bool,
    /// It cannot be pure, since it is impure or has lost a trail.
    is_spoiled: bool,
    has_earlier_effects: bool,
}

impl<'a> Solver<'a> {
    fn new(world: World<'a>, id: JobId, precision: Precision, workspace: &'a mut Workspace) -> Self {
        let (job, code) = (world.jobs[id].job, world.jobs.code(id));
        let closing = match job.task {
            Task::Close(..) | Task::Initialise(_) => Closing::Everything,
            Task::Join(join) if join.route.certainty != Certainty::Settled => Closing::Receiver,
            Task::Summarise(_) | Task::Sketch(_) | Task::Join(_) => Closing::Nothing,
        };
        workspace.tables.clear();
        let Workspace { tables: Tables { nodes, graph, heap, calls, sends }, answers } = workspace;
        graph.wants_everything = !world.queries.is_immutable;
        graph.variables(code.body.variables as usize);
        Self {
            world,
            id,
            job,
            code,
            body: &code.body,
            precision,
            closing,
            limits: world.queries.budget.limits(job, precision.level, code.body.instructions.len()),
            returned: graph.variable(),
            thrown: graph.variable(),
            caught: graph.variable(),
            given: graph.variables(purity_ir::Party::ALL.len()),
            ignored: graph.variable(),
            nodes,
            graph,
            heap,
            calls,
            sends,
            answers,
            needs: Needs::default(),
            found: Found::default(),
            halt: None,
        }
    }

    /// `changes` is how often its summary has changed at this level.
    fn begin(&mut self, changes: usize) {
        self.note_effects(self.world.jobs[self.id].effects);
        let has_changed_too_often = changes > self.limits.changes;
        let has_values = self.enter_effects();
        if has_changed_too_often {
            self.halt.get_or_insert(Halt::OverBudget);
        }
        if has_values && self.halt.is_none() {
            self.enter_values();
        }
    }

    fn run(&mut self) -> Result<(), Halt> {
        loop {
            if let Some(halt) = self.halt.take() {
                return Err(halt);
            }
            if self.graph.steps() > self.limits.steps {
                return Err(Halt::OverBudget);
            }
            match self.graph.next_step() {
                Some(Step::Flow(edge, values)) => values.for_each(|value| self.flow(edge, value)),
                Some(Step::Evaluate(var, thunk)) => self.evaluate(var, thunk),
                Some(Step::Copied) => {}
                // These are best done with as much known as possible, and proofs not at all if the code is impure.
                None if self.meet_needs() || self.choose_wide_sends() || self.show_escapes() || self.prove_read() => {}
                None => return Ok(()),
            }
        }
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
        self.mark(Effects::of(class, mode), line, origin);
    }

    fn mark(&mut self, effects: Effects, line: u32, origin: Origin) {
        self.note_effects(effects);
        self.found.leaves.push(Leaf { effects, line, origin });
    }

    fn note_effects(&mut self, effects: Effects) {
        self.found.is_spoiled = self.found.is_spoiled || !effects.is_harmless();
        let is_enough = match self.job.goal {
            Goal::Values { .. } => {
                self.code.stops_when_impure(self.job)
                    && self.initialises().is_none()
                    && (effects.reaches_outside() || effects.meets(Effects::CUT_SHORT))
            }
            // What is cut short anyway has no full list of classes to give.
            Goal::Classes => {
                self.code.stops_when_impure(self.job) && effects.is_impure() && effects.meets(Effects::CUT_SHORT)
            }
            Goal::Verdict => self.job.stops_early() && effects.is_impure(),
        };
        if !self.found.is_impure && is_enough {
            self.found.is_impure = true;
            if self.job.aspect == Aspect::Whole {
                self.limits = self.world.queries.budget.limits_when_impure(self.body.instructions.len());
            }
            if self.code.stops_when_impure(self.job) {
                self.halt = Some(Halt::OverBudget);
            }
        }
    }

    /// The global whose heap this job builds.
    fn initialises(&self) -> Option<Name> {
        match self.job.task {
            Task::Initialise(global) => Some(global),
            _ => None,
        }
    }
}
