//! The values of one function, and which register holds which at each label.

use std::ops::Range;

use purity_ir::{Class, Field, Joins, Meeting, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::traces::Taint;
use crate::format::Operand;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Value(pub usize);

impl Value {
    /// What a dead register holds.
    pub const NONE: Self = Self(0);
    pub const NIL: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const FLOAT: Self = Self(3);
    pub const BINARY: Self = Self(4);
    pub const OPAQUE: Self = Self(5);
}

pub(super) enum Node {
    None,
    Param(u16),
    Constant(Name),
    Opaque,
    Caught,
    /// An integer that is small enough to pick an element of a tuple.
    Position(u32),
    Atom(u32),
    Literal(u32),
    /// Any of these values.
    Join(SmallVec<[Value; 4]>),
    /// The value is never a cast itself.
    Cast(Value, Name),
    Load(Value, Field),
    Cons(Value, Value),
    Tuple(Parts),
    Object(Name, Vec<(Field, Value)>),
    /// The same value, which is or holds a stack trace.
    Traced(Value, Taint),
    /// The mark that `try` leaves on the stack.
    Handler(u32),
    /// The result of an [`Action`].
    Result,
}

/// A run of [`Graph::parts`].
pub(super) type Parts = Range<usize>;

/// Something that the function does. Only the values that these need reach the IR.
pub(super) enum Action {
    Call(Value, Name, Parts),
    /// The first part is the receiver.
    Send(Value, Name, Parts),
    /// `Module:Name(...)`, where the parts are the arguments and then those two.
    Apply(Value, Parts),
    /// `module.name` with no parentheses, where the value is no map.
    Dot {
        result: Value,
        module: Value,
        name: Value,
    },
    Effect(Class, &'static str),
    Return(Value),
    Throw(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub line: u32,
    pub region: usize,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub parts: Vec<Value>,
    pub actions: Vec<(Site, Action)>,
    /// The values that were tried as maps, with the key.
    pub lookups: FxHashSet<(Value, Field)>,
    /// The values that were tried as records, with the atom of the tag.
    pub records: Vec<(Value, u32)>,
    /// The values that bear on the result through no action, as an operand of arithmetic does.
    pub looked_at: Vec<Value>,
    /// The values that are compared with a constant, and the tails that are tested for being empty.
    pub tested: Vec<Value>,
    /// The values that a failed match puts into its error, and the label at which it does.
    pub mismatched: Vec<(Value, u32)>,
}

impl Graph {
    pub fn add(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value(self.nodes.len() - 1)
    }

    pub fn node(&self, value: Value) -> &Node {
        &self.nodes[value.0]
    }

    pub fn add_parts(&mut self, values: impl IntoIterator<Item = Value>) -> Parts {
        let start = self.parts.len();
        self.parts.extend(values);
        start..self.parts.len()
    }

    pub fn uncast(&self, value: Value) -> Value {
        if let Node::Cast(inner, _) = *self.node(value) { inner } else { value }
    }

    /// The values that may meet in this one, unless they are too many to be worth listing.
    pub fn alternatives(&self, value: Value) -> Option<SmallVec<[Value; 8]>> {
        let mut seen = SmallVec::<[Value; 8]>::from_slice(&[value]);
        let mut next = 0;
        while let Some(&value) = seen.get(next) {
            if let Node::Join(sources) = self.node(value) {
                for source in sources {
                    if seen.len() > 256 {
                        return None;
                    } else if !seen.contains(source) {
                        seen.push(*source);
                    }
                }
            }
            next += 1;
        }
        seen.retain(|value| !matches!(self.node(*value), Node::Join(_) | Node::None));
        Some(seen)
    }
}

impl Joins for Graph {
    type Value = Value;

    fn covers(&self, wide: Value, narrow: Value) -> bool {
        let is_traced = matches!(*self.node(wide), Node::Traced(it, _) if self.uncast(it) == self.uncast(narrow));
        narrow == Value::NONE || self.uncast(narrow) == wide || is_traced
    }

    fn start(&mut self, earlier: Value) -> Value {
        self.add(Node::Join((earlier != Value::NONE).then_some(earlier).into_iter().collect()))
    }

    fn take_in(&mut self, join: Value, arriving: Value) {
        if let Node::Join(sources) = &mut self.nodes[join.0]
            && arriving != Value::NONE
            && sources.last() != Some(&arriving)
        {
            sources.push(arriving);
        }
    }
}

/// The registers at the current instruction, and at each label that lies ahead or heads a loop.
pub(super) struct Registers {
    /// The x registers, then the y registers.
    current: Vec<Value>,
    x_count: usize,
    pub reachable: bool,
    at_labels: FxHashMap<u32, Meeting<Value>>,
    spare: Vec<Vec<Value>>,
    has_handlers: bool,
}

impl Registers {
    pub fn new(x_count: usize, y_count: usize) -> Self {
        let current = vec![Value::NONE; x_count + y_count];
        Self {
            current,
            x_count,
            reachable: true,
            at_labels: FxHashMap::default(),
            spare: Vec::new(),
            has_handlers: false,
        }
    }

    pub fn x(&mut self) -> &mut [Value] {
        &mut self.current[..self.x_count]
    }

    pub fn y(&mut self) -> &mut [Value] {
        &mut self.current[self.x_count..]
    }

    pub fn set(&mut self, register: Operand, value: Value, graph: &mut Graph) {
        match register {
            Operand::X(index) => self.x()[usize::from(index)] = value,
            Operand::Y(index) => {
                self.y()[usize::from(index)] = value;
                self.has_handlers |= matches!(graph.node(value), Node::Handler(_));
                if self.has_handlers {
                    self.reach_handlers(self.x_count + usize::from(index), graph);
                }
            }
            _ => {}
        }
    }

    /// An exception can take the stack to its handler at any moment.
    fn reach_handlers(&mut self, slot: usize, graph: &mut Graph) {
        for &held in &self.current[self.x_count..] {
            if let Node::Handler(label) = *graph.node(held)
                && let Some(there) = self.at_labels.get_mut(&label)
            {
                there.meet(slot, self.current[slot], graph);
            }
        }
    }

    /// Puts `new` in every register that holds `old`, with or without a cast.
    pub fn replace(&mut self, old: Value, new: Value, graph: &Graph) {
        for held in &mut self.current {
            if graph.uncast(*held) == old {
                *held = new;
            }
        }
    }

    /// Control may go to `label` from here.
    pub fn branch(&mut self, label: u32, graph: &mut Graph) {
        if let Some(there) = self.at_labels.get_mut(&label) {
            there.arrive(self.current.iter().copied(), graph);
        } else {
            let copy = self.save();
            self.at_labels.insert(label, Meeting::new(copy));
        }
    }

    pub fn save(&mut self) -> Vec<Value> {
        let mut copy = self.spare.pop().unwrap_or_default();
        copy.clone_from(&self.current);
        copy
    }

    pub fn restore(&mut self, saved: Vec<Value>) {
        self.spare.push(std::mem::replace(&mut self.current, saved));
    }

    pub fn enter(&mut self, label: u32, graph: &mut Graph) {
        if self.reachable && self.at_labels.contains_key(&label) {
            self.branch(label, graph);
        }
        if let Some(arrived) = self.at_labels.remove(&label) {
            self.restore(arrived.values);
            self.reachable = true;
        }
    }

    /// Gives every register a join, to which later jumps back to `label` can add.
    pub fn open_loop(&mut self, label: u32, graph: &mut Graph) {
        if !std::mem::replace(&mut self.reachable, true) {
            self.current.fill(Value::NONE);
        }
        let mut head = Meeting::new(self.save());
        for register in 0..head.values.len() {
            if !matches!(graph.node(head.values[register]), Node::Handler(_)) {
                head.open(register, graph);
            }
        }
        self.current.clone_from(&head.values);
        self.at_labels.insert(label, head);
    }
}
