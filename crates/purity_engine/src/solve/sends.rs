//! Sends: each receiver that arrives is dispatched on, or deferred to the callers.

use purity_ir::{Arguments, Certainty, Class, Mode, Name, Omission, Part, Receiver, Var};
use rustc_hash::FxHashMap;

use super::calls::Site;
use super::graph::{Edge, Thunk};
use super::heap::Escape;
use super::{Closing, Solver};
use crate::domain::budget::{self, Level};
use crate::domain::effects::Effects;
use crate::domain::node::{Node, NodeId, digest, next_id};
use crate::queries::Route;
use crate::schedule::{Aspect, Heirs, Join, Origin, Task};

#[derive(Clone)]
pub struct Send {
    pub selector: Name,
    pub receiver: Var,
    pub arguments: Arguments,
    pub to: Var,
    pub site: Site,
}

/// A send that this body leaves to its callers.
pub struct Waiting {
    pub selector: Name,
    pub receiver: NodeId,
    pub arguments: Arguments,
    pub line: u32,
}

/// A send with many targets. A sketch serves until an argument turns out to be of a known type.
struct Wide {
    send: u32,
    join: Join,
    receivers: Var,
    is_joined: bool,
}

#[derive(Default)]
pub struct Sends {
    all: Vec<Send>,
    pub waiting: Vec<Waiting>,
    waiting_indexes: FxHashMap<(Name, NodeId, usize, bool), usize>,
    /// By the digest of a send and a target, the receivers that go there.
    receivers: FxHashMap<u64, Var>,
    wide: Vec<Wide>,
    wide_chosen: usize,
}

impl Sends {
    pub fn clear(&mut self) {
        self.all.clear();
        self.waiting.clear();
        self.waiting_indexes.clear();
        self.receivers.clear();
        self.wide.clear();
        self.wide_chosen = 0;
    }
}

impl Solver<'_> {
    pub(super) fn send(&mut self, selector: Name, receiver: Var, arguments: Arguments, to: Var, site: Site) {
        self.add_send(Send { selector, receiver, arguments, to, site }, self.job.aspect);
    }

    pub(super) fn add_send(&mut self, send: Send, aspect: Aspect) {
        let (index, to) = (next_id(&self.sends.all), send.to);
        self.sends.all.push(send);
        if aspect == Aspect::Result { self.graph.define(to, Thunk::Send(index)) } else { self.start_send(index) }
    }

    pub(super) fn start_send(&mut self, index: u32) {
        self.graph.connect(self.sends.all[index as usize].receiver, Edge::Send(index));
    }

    pub(super) fn send_to(&mut self, value: NodeId, index: u32) {
        let Send { selector, to, site, .. } = self.sends.all[index as usize];
        let node = self.nodes[value].node;
        let route = self.answers.route(self.world.queries, node.receiver(), selector);
        if node.is_symbolic() && route.certainty != Certainty::Settled && !self.closes(value, route) {
            self.defer(value, index);
            return self.give(to, self.nodes.result_of(value, selector));
        }
        if let Some(by_contract) = route.by_contract.filter(|_| node.is_symbolic() && !self.tries_heirs(value)) {
            self.defer(value, index);
            return self.invoke(value, index, by_contract);
        }
        self.invoke(value, index, route);
        if node.is_symbolic() && route.certainty != Certainty::Settled {
            self.invoke_collaborators(value, index, route);
        }
        let omission = || self.world.queries.program.omission(selector);
        match (route.certainty, node) {
            (Certainty::Settled, _) => {}
            (_, Node::Opaque { is_lost: true, .. }) if self.world.queries.is_immutable => {
                match omission() {
                    Omission::Nothing => {}
                    Omission::ContractBreakers => self.mark(Effects::FORGETS, site.line, Origin::Forgotten(selector)),
                    _ => self.mark(Effects::CUT_SHORT, site.line, Origin::Forgotten(selector)),
                }
                self.give(to, Node::LOST);
            }
            (Certainty::Open, Node::Opaque { .. }) if omission() == Omission::AllButArguments => {
                self.mark(Effects::CUT_SHORT, site.line, Origin::Forgotten(selector));
            }
            (Certainty::Open, _) if self.is_blurred(node) && omission() >= Omission::ContractBreakers => {
                self.mark(Effects::FORGETS, site.line, Origin::Forgotten(selector));
            }
            (Certainty::Callback, _) if node.is_symbolic() => {
                self.defer(value, index);
                if route.targets.is_empty() {
                    self.give(to, self.nodes.result_of(value, selector));
                }
            }
            (Certainty::Callback, _) if matches!(node.receiver(), Receiver::Declared(_)) => {
                self.leaf(Class::HigherOrder, Mode::Both, site.line, Origin::Callback(selector));
                if self.world.queries.is_immutable {
                    self.give(to, Node::OPAQUE);
                } else {
                    self.lose_track(&self.sends.all[index as usize].arguments.clone(), to);
                }
            }
            (Certainty::Open | Certainty::Callback, _) => {}
        }
    }

    /// No caller is left to say what the receiver is, so the program says what it puts there.
    fn invoke_collaborators(&mut self, value: NodeId, index: u32, route: &Route) {
        let Node::Param(parameter) = self.nodes.root(value) else { return };
        let functions = match self.job.task {
            Task::Close(function, _) => vec![function],
            // A join passes its calls of callbacks on to its callers.
            Task::Join(join) if route.certainty == Certainty::Open => {
                join.route.targets.iter().filter(|it| it.takes_receiver).map(|it| it.function).collect()
            }
            _ => return,
        };
        let path = self.nodes.path(value);
        let declared = if let Node::Cast(_, ty) = self.nodes[value].node { Some(ty) } else { None };
        for function in functions {
            let part = Part { function, parameter, path: &path, declared };
            if let Some(more) = self.world.queries.collaborators(part, route) {
                self.invoke(value, index, more);
            }
        }
    }

    /// Whether a value was made in sight of the analysis, which has not kept its exact type.
    fn is_blurred(&self, node: Node) -> bool {
        match node {
            Node::Fresh { object, .. } | Node::Shared { object, .. } => !object.is_exact,
            Node::Opaque { .. } => self.world.queries.is_immutable,
            _ => false,
        }
    }

    fn tries_heirs(&self, receiver: NodeId) -> bool {
        match self.job.task {
            Task::Close(_, Heirs::None) => false,
            Task::Close(_, Heirs::Of(parameter)) => self.nodes.root(receiver).parameter() == Some(parameter),
            _ => true,
        }
    }

    fn closes(&self, value: NodeId, route: &Route) -> bool {
        match self.closing {
            Closing::Nothing => false,
            Closing::Receiver => self.nodes.root(value).parameter() == Some(0) && route.by_contract.is_none(),
            Closing::Everything => true,
        }
    }

    fn invoke(&mut self, value: NodeId, index: u32, route: &'static Route) {
        match self.nodes[value].node.receiver() {
            // The values of so many targets would be too mixed to be of use to an initialiser.
            Receiver::Declared(_) if route.targets.len() > budget::INITIAL_TARGETS && self.job.is_for_values() => {
                let Send { mut arguments, to, .. } = self.sends.all[index as usize].clone();
                let receiver = self.graph.variable();
                self.graph.add(receiver, value);
                arguments.fixed.push(receiver);
                self.lose_track(&arguments, to);
            }
            Receiver::Declared(bound) if route.targets.len() > budget::DIRECT_TARGETS && !self.job.is_for_values() => {
                let arguments = &self.sends.all[index as usize].arguments;
                let arity = u16::try_from(arguments.fixed.len()).unwrap_or(u16::MAX - 1);
                let bound = bound.filter(|_| !route.is_wide());
                self.deliver(
                    value,
                    index,
                    Task::Join(Join { route, bound, arity, spread: arguments.spread.is_some() }),
                    true,
                );
            }
            _ => route
                .targets
                .iter()
                .for_each(|target| self.deliver(value, index, Task::Summarise(target.function), target.takes_receiver)),
        }
    }

    fn deliver(&mut self, value: NodeId, send: u32, task: Task, takes_receiver: bool) {
        let key = digest((send, task, takes_receiver));
        if let Some(&receivers) = self.sends.receivers.get(&key) {
            return self.graph.add(receivers, value);
        }
        let receivers = self.graph.variable();
        self.sends.receivers.insert(key, receivers);
        self.graph.add(receivers, value);
        match task {
            Task::Join(join) if join.route.is_wide() && self.can_sketch() => {
                let edge = Edge::Argument(next_id(&self.sends.wide));
                self.sends.wide.push(Wide { send, join, receivers, is_joined: false });
                self.sends.all[send as usize].arguments.all().for_each(|argument| self.graph.connect(argument, edge));
            }
            _ => self.call_for(send, task, takes_receiver.then_some(receivers)),
        }
    }

    fn can_sketch(&self) -> bool {
        self.job.aspect == Aspect::Whole && self.closing == Closing::Everything
    }

    fn call_for(&mut self, send: u32, task: Task, receivers: Option<Var>) {
        let Send { mut arguments, to, site, .. } = self.sends.all[send as usize].clone();
        arguments.fixed.insert_many(0, receivers);
        self.call(task, arguments, to, site);
    }

    pub(super) fn note_argument(&mut self, value: NodeId, index: u32) {
        let Wide { send, join, receivers, ref mut is_joined } = self.sends.wide[index as usize];
        if matches!(self.nodes[value].node.receiver(), Receiver::Exact(_)) && !std::mem::replace(is_joined, true) {
            self.call_for(send, Task::Join(join), Some(receivers));
        }
    }

    /// Sketches the wide sends that no known argument has reached, and says whether any were new.
    pub(super) fn choose_wide_sends(&mut self) -> bool {
        let new = std::mem::replace(&mut self.sends.wide_chosen, self.sends.wide.len())..self.sends.wide.len();
        for index in new.clone() {
            if let Wide { send, join, receivers, is_joined: false } = self.sends.wide[index] {
                self.call_for(send, Task::Sketch(join.route), Some(receivers));
            }
        }
        !new.is_empty()
    }

    fn defer(&mut self, receiver: NodeId, index: u32) {
        let Send { selector, arguments, site, .. } = self.sends.all[index as usize].clone();
        let key = (selector, receiver, arguments.fixed.len(), arguments.spread.is_some());
        let waiting = *self.sends.waiting_indexes.entry(key).or_insert(self.sends.waiting.len());
        if waiting == self.sends.waiting.len() {
            let fixed = arguments.fixed.iter().map(|_| self.deferred_argument()).collect();
            let spread = arguments.spread.map(|_| self.deferred_argument());
            self.sends.waiting.push(Waiting {
                selector,
                receiver,
                arguments: Arguments { fixed, spread },
                line: site.line,
            });
        }
        for (to, from) in self.sends.waiting[waiting].arguments.clone().all().zip(arguments.all()) {
            match self.job.aspect {
                Aspect::Actions if self.closing == Closing::Everything => {}
                Aspect::Actions if self.precision.level >= Level::Flat => self.give(to, Node::LOST),
                _ => self.graph.copy(to, from),
            }
        }
        if self.job.aspect == Aspect::Whole {
            self.give(self.caught, Node::Result { selector: None, parameter: self.nodes.root(receiver).parameter() });
        }
    }

    fn deferred_argument(&mut self) -> Var {
        let var = self.graph.variable();
        self.graph.want(var);
        self.let_escape(var, Escape::Caller);
        var
    }
}
