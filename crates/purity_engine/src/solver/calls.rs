//! Calls and sends: each puts an *instance* of its callee's summary into the graph.

use purity_ir::{Arguments, Certainty, Class, Mode, Name, Receiver, Target, Var};
use rustc_hash::FxHashMap;

use super::graph::{Edge, Thunk};
use super::heap::Escape;
use super::instructions::receiver;
use super::{Closing, Solver};
use crate::budget::Level;
use crate::effects::Effects;
use crate::job::{Aspect, Job, JobId, Join, Leaf, Origin, Task};
use crate::node::{Node, NodeId, digest, next_id};
use crate::summary::{Provenance, Summary};

/// Where a call is made. Calls of one job in one context share an instance.
#[derive(Clone, Copy)]
pub struct Site {
    context: u64,
    /// Whether a callee deferred it. Sends that are deferred from there on keep the context, so
    /// that there are only finitely many.
    is_nested: bool,
    line: u32,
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

#[derive(Clone)]
struct Send {
    selector: Name,
    receiver: Var,
    arguments: Arguments,
    to: Var,
    site: Site,
}

#[derive(Clone, Copy)]
struct Instance<'a> {
    summary: &'a Summary,
    /// The variable for node 0. Those for the other nodes follow it.
    first: Var,
    context: u64,
    line: u32,
}

impl Instance<'_> {
    fn var(self, node: NodeId) -> Var {
        Var(self.first.0 + node)
    }
}

/// A send that this body leaves to its callers.
pub struct Waiting {
    pub selector: Name,
    pub receiver: NodeId,
    pub arguments: Arguments,
    pub line: u32,
}

#[derive(Default)]
pub struct Calls<'a> {
    pub jumps: Vec<Arguments>,
    pub waiting: Vec<Waiting>,
    waiting_indexes: FxHashMap<(Name, NodeId, usize, bool), usize>,
    without_results: Vec<Call>,
    sends: Vec<Send>,
    /// For each send and target, the receivers that go there.
    receivers: FxHashMap<(u32, Task, bool), Var>,
    instances: Vec<Instance<'a>>,
    instance_indexes: FxHashMap<(u64, JobId), u32>,
}

impl<'a> Solver<'a> {
    pub(super) fn call(&mut self, task: Task, arguments: Arguments, to: Var, site: Site) {
        let call = Call { task, arguments, to, site };
        if self.job.aspect != Aspect::Result {
            self.bind(&call, self.job.aspect);
        }
        if self.job.aspect != Aspect::Whole {
            self.graph.define(to, Thunk::Result(next_id(&self.calls.without_results)));
            self.calls.without_results.push(call);
        }
    }

    pub(super) fn fetch_result(&mut self, call: u32) {
        let call = self.calls.without_results[call as usize].clone();
        if self.precision.level == Level::Fine {
            self.bind(&call, Aspect::Result)
        } else {
            self.give(call.to, Node::Opaque(None))
        }
    }

    fn bind(&mut self, call: &Call, aspect: Aspect) {
        let job = Job { task: call.task, aspect };
        self.needs.calls.push((job, call.site.line));
        let Some((id, summary)) = self.world.jobs.summary(job) else { return };
        if summary.is_lost {
            self.lose_track_of(&call.arguments);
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

    fn lose_track_of(&mut self, arguments: &Arguments) {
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

    fn instance(&mut self, job: JobId, summary: &'a Summary, site: Site) -> Instance<'a> {
        let index = next_id(&self.calls.instances);
        let known = *self.calls.instance_indexes.entry((site.context, job)).or_insert(index);
        if known != index {
            return self.calls.instances[known as usize];
        }
        let context = digest((site.context, self.world.jobs[job].job));
        let instance = Instance { summary, first: self.graph.variables(summary.nodes.len()), context, line: site.line };
        self.calls.instances.push(instance);

        for (node, kind) in (0..).zip(&summary.nodes) {
            if !matches!(kind, Node::Param(_) | Node::Rest(_) | Node::Result { selector: Some(_), .. }) {
                self.graph.define(instance.var(node), Thunk::Import { instance: index, node });
            }
        }
        for &node in &summary.throws {
            self.graph.copy(self.thrown, instance.var(node));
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
            let keeps_context = site.is_nested || self.precision.level > Level::Fine;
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

    fn union(&mut self, instance: Instance<'_>, values: &[NodeId]) -> Var {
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
        match instance.summary.node(node) {
            Node::Load(parent, field) => self.load(instance.var(parent), field, to, instance.line),
            Node::Cast(parent, ty) => self.graph.connect(instance.var(parent), Edge::Cast(to, ty)),
            Node::Result { .. } => self.graph.copy(to, self.caught),
            Node::Fresh { object, .. } => {
                let object = self.allocate(instance.context, object);
                self.graph.add(to, object);
                for content in instance.summary.contents_of(node) {
                    let cell = self.cell(object, content.field);
                    content.values.iter().for_each(|&value| self.graph.copy(cell, instance.var(value)));
                }
            }
            concrete => self.give(to, concrete),
        }
    }

    pub(super) fn send(&mut self, selector: Name, receiver: Var, arguments: Arguments, to: Var, site: Site) {
        self.add_send(Send { selector, receiver, arguments, to, site }, self.job.aspect);
    }

    fn add_send(&mut self, send: Send, aspect: Aspect) {
        let (index, to) = (next_id(&self.calls.sends), send.to);
        self.calls.sends.push(send);
        if aspect == Aspect::Result { self.graph.define(to, Thunk::Send(index)) } else { self.start_send(index) }
    }

    pub(super) fn start_send(&mut self, index: u32) {
        self.graph.connect(self.calls.sends[index as usize].receiver, Edge::Send(index));
    }

    pub(super) fn send_to(&mut self, value: NodeId, index: u32) {
        let Send { selector, to, site, .. } = self.calls.sends[index as usize];
        let node = self.nodes[value].node;
        let dispatch = self.world.queries.dispatch(receiver(node), selector);
        let is_forgotten = dispatch.certainty == Certainty::Open && self.forgets(value);
        if node.is_symbolic() && dispatch.certainty != Certainty::Settled && !self.closes(value) && !is_forgotten {
            self.defer(value, index);
            return self.await_result(value, selector, to);
        }
        self.invoke(value, index, &dispatch.targets);
        if is_forgotten {
            self.leaves.push(Leaf { effects: Effects::FORGETS, line: site.line, origin: Origin::Forgotten(selector) });
        }
        if dispatch.certainty != Certainty::Callback {
            return;
        }
        if node.is_symbolic() {
            self.defer(value, index);
            if dispatch.targets.is_empty() {
                self.await_result(value, selector, to);
            }
        } else if let Node::Opaque(_) = node {
            self.leaf(Class::HigherOrder, Mode::Both, site.line, Origin::Callback(selector));
            self.give(to, Node::Opaque(None));
            self.give(self.thrown, Node::Opaque(None));
            self.lose_track_of(&self.calls.sends[index as usize].arguments.clone());
        }
    }

    /// Whether an open send on an immutable value goes by contract, although it is not the last word.
    fn forgets(&self, value: NodeId) -> bool {
        self.job.aspect == Aspect::Actions
            && match self.nodes[self.without_cast(value)].node {
                Node::Opaque(_) => true,
                Node::Load(..) | Node::Result { .. } => self.precision.level > Level::Fine && !self.closes(value),
                _ => false,
            }
    }

    fn closes(&self, value: NodeId) -> bool {
        match self.closing {
            Closing::Nothing => false,
            Closing::Receiver => self.nodes.root(value).parameter() == Some(0),
            Closing::Everything => true,
        }
    }

    fn invoke(&mut self, value: NodeId, index: u32, targets: &[Target]) {
        let known = receiver(self.nodes[value].node);
        if targets.len() > 1 && matches!(known, Receiver::Declared(_)) {
            let Send { selector, ref arguments, .. } = self.calls.sends[index as usize];
            let arity = u16::try_from(arguments.fixed.len()).unwrap_or(u16::MAX - 1);
            let join = Join { receiver: known, selector, arity, spread: arguments.spread.is_some() };
            return self.deliver(value, index, Task::Join(join), true);
        }
        for target in targets {
            self.deliver(value, index, Task::Summarise(target.function), target.takes_receiver);
        }
    }

    fn deliver(&mut self, value: NodeId, index: u32, task: Task, takes_receiver: bool) {
        if let Some(&receivers) = self.calls.receivers.get(&(index, task, takes_receiver)) {
            return self.graph.add(receivers, value);
        }
        let receivers = self.graph.variable();
        self.calls.receivers.insert((index, task, takes_receiver), receivers);
        self.graph.add(receivers, value);
        let Send { mut arguments, to, site, .. } = self.calls.sends[index as usize].clone();
        if takes_receiver {
            arguments.fixed.insert(0, receivers);
        }
        self.call(task, arguments, to, site);
    }

    fn defer(&mut self, receiver: NodeId, index: u32) {
        let Send { selector, arguments, site, .. } = self.calls.sends[index as usize].clone();
        let key = (selector, receiver, arguments.fixed.len(), arguments.spread.is_some());
        let waiting = *self.calls.waiting_indexes.entry(key).or_insert(self.calls.waiting.len());
        if waiting == self.calls.waiting.len() {
            let fixed = arguments.fixed.iter().map(|_| self.deferred_argument()).collect();
            let spread = arguments.spread.map(|_| self.deferred_argument());
            self.calls.waiting.push(Waiting {
                selector,
                receiver,
                arguments: Arguments { fixed, spread },
                line: site.line,
            });
        }
        if self.closing != Closing::Everything {
            let forgets_arguments = self.job.aspect == Aspect::Actions && self.precision.level >= Level::Flat;
            for (to, from) in self.calls.waiting[waiting].arguments.clone().all().zip(arguments.all()) {
                if forgets_arguments { self.give(to, Node::Opaque(None)) } else { self.graph.copy(to, from) }
            }
        }
        if !self.world.queries.is_immutable {
            self.give(self.caught, Node::Result { selector: None, parameter: self.nodes.root(receiver).parameter() });
        }
    }

    fn deferred_argument(&mut self) -> Var {
        let var = self.graph.variable();
        self.graph.want(var);
        self.let_escape(var, Escape::Caller);
        var
    }

    fn await_result(&mut self, receiver: NodeId, selector: Name, to: Var) {
        self.give(to, self.result_of(receiver, selector));
    }

    pub(super) fn result_of(&self, receiver: NodeId, selector: Name) -> Node {
        Node::Result { selector: Some(selector), parameter: self.nodes.root(receiver).parameter() }
    }
}
