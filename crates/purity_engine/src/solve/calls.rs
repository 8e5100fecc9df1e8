//! Calls: each puts an *instance* of its callee's summary into the graph.

use purity_ir::{Arguments, Field, Name, Party, Var};
use rustc_hash::FxHashMap;

use super::Solver;
use super::graph::{Edge, Thunk};
use super::needs::Errand;
use super::sends::Send;
use crate::domain::budget::{self, Level};
use crate::domain::node::{Node, NodeId, digest, next_id};
use crate::domain::summary::{Provenance, Summary};
use crate::schedule::{Aspect, Goal, Job, JobId, Solution, Task};

/// Where a call is made. Calls of one job in one context share an instance.
#[derive(Clone, Copy)]
pub struct Site {
    context: u64,
    /// Whether a callee deferred it. Sends that are deferred from there on keep the context, so
    /// that there are only finitely many.
    pub is_nested: bool,
    pub line: u32,
}

impl Site {
    pub fn instruction(index: u32, line: u32) -> Self {
        Self { context: u64::from(index) + 1, is_nested: false, line }
    }

    pub fn accessor(line: u32) -> Self {
        Self { context: digest(line), is_nested: true, line }
    }
}

#[derive(Clone)]
pub struct Call {
    task: Task,
    arguments: Arguments,
    to: Var,
    site: Site,
}

#[derive(Clone, Copy)]
struct Instance {
    job: JobId,
    /// The variable for node 0. Those for the other nodes follow it.
    first: Var,
    context: u64,
    line: u32,
}

impl Instance {
    fn var(self, node: NodeId) -> Var {
        Var(self.first.0 + node)
    }
}

#[derive(Default)]
pub struct Calls {
    pub jumps: Vec<Arguments>,
    /// The functions that an initialiser has not followed.
    pub passed_over: Vec<Name>,
    without_results: Vec<Call>,
    instances: Vec<Instance>,
    instance_indexes: FxHashMap<(u64, JobId), u32>,
}

impl Calls {
    pub fn clear(&mut self) {
        self.jumps.clear();
        self.passed_over.clear();
        self.without_results.clear();
        self.instances.clear();
        self.instance_indexes.clear();
    }
}

impl Solver<'_> {
    /// A call whose target has turned up while solving.
    pub(super) fn call(&mut self, task: Task, arguments: Arguments, to: Var, site: Site) {
        self.make_call(Call { task, arguments, to, site }, Self::bind);
    }

    /// A call that the body names, so that the schedule has waited for it.
    pub(super) fn call_by_name(&mut self, function: Name, arguments: Arguments, to: Var, site: Site) {
        self.make_call(Call { task: Task::Summarise(function), arguments, to, site }, |solver, call, job| {
            let id = solver.look_at(job).expect("it was waited for");
            solver.bind_to(call, id);
        });
    }

    fn make_call(&mut self, call: Call, bind: fn(&mut Self, &Call, Job)) {
        if self.job.aspect != Aspect::Result {
            bind(self, &call, self.callee(call.task));
        }
        if self.job.aspect != Aspect::Whole {
            self.graph.define(call.to, Thunk::Result(next_id(&self.calls.without_results)));
            self.calls.without_results.push(call);
        }
    }

    /// A dependency's wide send can lead through all of a framework, so it is followed only as far as a verdict needs.
    fn callee(&self, task: Task) -> Job {
        let job = self.job.callee(task);
        let is_wide = matches!(task, Task::Join(join) if join.route.is_wide()) || matches!(task, Task::Sketch(_));
        if is_wide && job.goal == Goal::Classes && self.job.aspect == Aspect::Whole && !self.body.is_own {
            return Job { goal: Goal::Verdict, ..job };
        }
        job
    }

    pub(super) fn fetch_result(&mut self, call: u32) {
        let call = self.calls.without_results[call as usize].clone();
        self.bind(&call, Job { aspect: Aspect::Result, ..self.job.callee(call.task) });
    }

    pub(super) fn bind(&mut self, call: &Call, job: Job) {
        if let Some(id) = self.need(job, || Errand::Call(call.clone())) {
            self.bind_to(call, id);
        }
    }

    fn bind_to(&mut self, call: &Call, id: JobId) {
        let jobs = self.world.jobs;
        if let Goal::Values { pass } = jobs[id].job.goal
            && jobs.is_settled(id)
            && jobs.solution(id).is_provisional
        {
            return match pass + 1 {
                budget::INITIAL_PASSES => self.pass_over(call),
                pass => self.bind(call, Job { goal: Goal::Values { pass }, ..jobs[id].job }),
            };
        }
        self.note_call(id, call.site.line);
        let Some(callee @ Solution { summary, .. }) = jobs.latest(id) else { return };
        self.needs.is_provisional |= callee.is_provisional;
        if self.job.is_for_values() && (summary.is_top || self.is_too_dear(callee, call.site)) {
            return self.pass_over(call);
        }
        if summary.nodes.is_empty() {
            return;
        }
        let instance = self.instance(id, summary, call.site);
        for (id, &node) in (0..).zip(&summary.nodes) {
            self.pass(&call.arguments, node, instance.var(id));
        }
        for &node in &summary.returns {
            self.graph.copy(call.to, instance.var(node));
        }
    }

    pub(super) fn note_call(&mut self, callee: JobId, line: u32) {
        self.needs.calls.push((callee, line));
        self.note_effects(self.world.jobs[callee].effects);
    }

    /// Whether an initialiser had better pass over this call than lose all of its global.
    fn is_too_dear(&self, Solution { summary, precision, .. }: &Solution, site: Site) -> bool {
        self.initialises().is_some()
            && match self.precision.level {
                Level::Exact | Level::Merged => false,
                Level::Shallow => precision.level >= Level::Shallow,
                Level::Flat | Level::Top => site.is_nested || summary.size() > budget::PLAIN_FACTS,
            }
    }

    /// No caller of an initialiser is charged for what it loses, so the loss must show in its heap.
    fn pass_over(&mut self, call: &Call) {
        self.calls.passed_over.extend(call.task.function());
        self.lose_track(&call.arguments, call.to);
    }

    pub(super) fn lose_track(&mut self, arguments: &Arguments, to: Var) {
        arguments.all().for_each(|argument| self.hand_over(argument, Party::Unknown));
        self.give(to, Node::LOST);
        self.give(self.thrown, Node::LOST);
    }

    /// If `parameter` is one, gives `to` the arguments that it stands for.
    pub(super) fn pass(&mut self, arguments: &Arguments, parameter: Node, to: Var) {
        match parameter {
            Node::Param(index) => {
                if let Some(from) = arguments.fixed.get(usize::from(index)).copied().or(arguments.spread) {
                    self.graph.copy(to, from);
                }
            }
            Node::Rest(index) => {
                for &from in arguments.fixed.iter().skip(index.into()).chain(&arguments.spread) {
                    self.graph.copy(to, from);
                }
            }
            _ => {}
        }
    }

    fn instance(&mut self, job: JobId, summary: &Summary, site: Site) -> Instance {
        let index = next_id(&self.calls.instances);
        let known = *self.calls.instance_indexes.entry((site.context, job)).or_insert(index);
        if known != index {
            return self.calls.instances[known as usize];
        }
        let context = digest((site.context, self.world.jobs[job].job));
        let instance = Instance { job, first: self.graph.variables(summary.nodes.len()), context, line: site.line };
        self.calls.instances.push(instance);
        self.graph.spend(summary.size());

        for (node, kind) in (0..).zip(&summary.nodes) {
            if !matches!(kind, Node::Param(_) | Node::Rest(_) | Node::Result { selector: Some(_), .. }) {
                self.graph.define(instance.var(node), Thunk::Import { instance: index, node });
            }
        }
        for &node in &summary.throws {
            self.graph.copy(self.thrown, instance.var(node));
        }
        for read in &summary.reads {
            self.read(instance.var(read.object), read.field, read.into.map(|node| instance.var(node)), site.line);
        }
        for (party, values) in Party::ALL.into_iter().zip(&summary.given) {
            values.iter().for_each(|&value| self.hand_over(instance.var(value), party));
        }
        for write in &summary.writes {
            let value = self.union(instance, &write.values);
            let provenance = Provenance {
                line: site.line,
                via: Some((job, write.id)),
                distance: write.provenance.distance.saturating_add(1),
            };
            self.store(instance.var(write.object), write.field, value, provenance);
        }
        for send in &summary.deferred {
            let fixed = send.arguments.iter().map(|values| self.union(instance, values)).collect();
            let spread = send.spread.as_ref().map(|values| self.union(instance, values));
            let to = send.result.map_or(self.ignored, |node| instance.var(node));
            // Mixing the values of an initialiser would mix up its global's objects.
            let keeps_context =
                site.is_nested || self.precision.level >= Level::Shallow && self.initialises().is_none();
            let site = Site {
                context: if keeps_context { site.context } else { digest((context, send.id)) },
                is_nested: true,
                ..site
            };
            let send = Send {
                selector: send.selector,
                receiver: instance.var(send.receiver),
                arguments: Arguments { fixed, spread },
                to,
                site,
            };
            self.add_send(send, self.world.jobs[job].job.aspect);
        }
        instance
    }

    fn union(&mut self, instance: Instance, values: &[NodeId]) -> Var {
        if let [only] = *values {
            return instance.var(only);
        }
        let var = self.graph.variable();
        for &value in values {
            self.graph.copy(var, instance.var(value));
        }
        var
    }

    /// Says what one of a callee's nodes means here.
    pub(super) fn import(&mut self, instance: u32, node: NodeId, to: Var) {
        let instance = self.calls.instances[instance as usize];
        let summary = &self.world.jobs.solution(instance.job).summary;
        match summary.node(node) {
            Node::Load(parent, Field::Deep) => self.load_below(instance.var(parent), to, instance.line),
            Node::Load(parent, field) => self.load(instance.var(parent), field, to, instance.line),
            Node::Cast(parent, ty) => self.graph.connect(instance.var(parent), Edge::Cast(to, ty)),
            Node::Result { .. } => self.graph.copy(to, self.caught),
            Node::Fresh { object, .. } => {
                let object = self.allocate(instance.context, object);
                self.graph.add(to, object);
                for content in summary.contents_of(node) {
                    let cell = self.cell(object, content.field);
                    content.values.iter().for_each(|&value| self.graph.copy(cell, instance.var(value)));
                }
            }
            concrete => self.give(to, concrete),
        }
    }
}
