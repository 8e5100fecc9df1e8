//! Calls: each puts an *instance* of its callee's summary into the graph.

use purity_ir::{Arguments, Field, Var};
use rustc_hash::FxHashMap;

use super::graph::{Edge, Thunk};
use super::sends::Send;
use super::{Overrun, Solver};
use crate::budget::{self, Level, Widening};
use crate::job::{Aspect, Job, JobId, Solution, Task};
use crate::node::{Node, NodeId, digest, next_id};
use crate::summary::{Provenance, Summary};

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
struct Call {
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
    without_results: Vec<Call>,
    instances: Vec<Instance>,
    instance_indexes: FxHashMap<(u64, JobId), u32>,
}

impl Calls {
    pub fn clear(&mut self) {
        self.jumps.clear();
        self.without_results.clear();
        self.instances.clear();
        self.instance_indexes.clear();
    }
}

impl Solver<'_> {
    pub(super) fn call(&mut self, task: Task, arguments: Arguments, to: Var, site: Site) {
        let call = Call { task, arguments, to, site };
        if self.job.aspect != Aspect::Result {
            self.bind(&call, self.job.aspect);
        }
        if self.job.aspect != Aspect::Whole {
            self.await_demand(call);
        }
    }

    fn await_demand(&mut self, call: Call) {
        self.graph.define(call.to, Thunk::Result(next_id(&self.calls.without_results)));
        self.calls.without_results.push(call);
    }

    pub(super) fn fetch_result(&mut self, call: u32) {
        let call = self.calls.without_results[call as usize].clone();
        match self.precision.level {
            _ if self.is_outlining => self.bind(&call, Aspect::Whole),
            Level::Fine => self.bind(&call, Aspect::Result),
            _ => self.give(call.to, Node::OPAQUE),
        }
    }

    fn bind(&mut self, call: &Call, aspect: Aspect) {
        let jobs = self.world.jobs;
        let Some(id) = self.needs.call(jobs, Job { task: call.task, aspect }, call.site.line) else { return };
        let Some(callee @ Solution { summary, precision, .. }) = jobs.latest(id) else { return };
        self.is_condemned |= jobs[id].is_condemned;
        // It has lost the trail, and no caller can gain from its details.
        let is_closed = matches!(self.job.task, Task::Close(_) | Task::Join(_));
        if is_closed && !self.is_outlining && precision.is_outline && jobs[id].is_condemned {
            self.overrun = Some(Overrun::Steps);
            return;
        }
        if self.initialises().is_some() && self.is_tangled(callee, call.site) {
            self.give(call.to, Node::OPAQUE);
            return self.lose_track_of(&call.arguments);
        }
        if summary.is_lost {
            self.lose_track_of(&call.arguments);
        }
        if summary.nodes.is_empty() {
            return;
        }
        if self.is_outlining
            && summary.writes.is_empty()
            && summary.deferred.is_empty()
            && !self.graph.is_wanted(call.to)
        {
            return self.await_demand(call.clone());
        }
        let instance = self.instance(id, summary, call.site);
        for (id, &node) in (0..).zip(&summary.nodes) {
            self.pass(&call.arguments, node, instance.var(id));
        }
        for &node in &summary.returns {
            self.graph.copy(call.to, instance.var(node));
        }
    }

    /// Whether an initialiser passes over this call, rather than lose all of its global.
    fn is_tangled(&self, Solution { summary, precision, .. }: &Solution, site: Site) -> bool {
        match self.precision.level {
            Level::Fine => false,
            Level::Shallow => precision.widening >= Widening::Shallow && !precision.is_outline,
            Level::Flat | Level::Abandoned => site.is_nested || summary.size() > budget::PLAIN_FACTS,
        }
    }

    pub(super) fn lose_track_of(&mut self, arguments: &Arguments) {
        if self.initialises().is_some() {
            arguments.all().for_each(|argument| self.graph.connect(argument, Edge::Scramble));
        }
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
        if self.is_outlining && !site.is_nested {
            self.limits.steps.extend(budget::OUTLINE_STEPS_PER_FACT * summary.size());
        }

        for (node, kind) in (0..).zip(&summary.nodes) {
            if !matches!(kind, Node::Param(_) | Node::Rest(_) | Node::Result { selector: Some(_), .. }) {
                self.graph.define(instance.var(node), Thunk::Import { instance: index, node });
            }
        }
        if !self.is_outlining {
            for &node in &summary.throws {
                self.graph.copy(self.thrown, instance.var(node));
            }
            for read in &summary.reads {
                self.read(instance.var(read.object), read.field, read.into.map(|node| instance.var(node)), site.line);
            }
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
            // Mixing the values of an outline or an initialiser would make false state.
            let keeps_context = site.is_nested
                || self.precision.level > Level::Fine && !self.is_outlining && self.initialises().is_none();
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
