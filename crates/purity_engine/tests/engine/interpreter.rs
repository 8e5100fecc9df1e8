//! Runs IR programs on real objects. A body has no order, so its instructions run in a random one.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use purity_ir::{Access, Arguments, Body, Class, Field, Name, Op, Party, Program, Receiver};

use crate::program::TextProgram;
use crate::random::GLOBALS;

const MAX_DEPTH: u32 = 5;
const STEPS_PER_RUN: u32 = 1500;

type Value = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Call,
    Argument(u16),
    Global,
}

struct Object {
    ty: Name,
    owner: Owner,
    frozen: bool,
    fields: BTreeMap<Field, Value>,
}

#[derive(Debug, Default)]
pub struct Observed {
    pub classes: BTreeSet<Class>,
    pub conditions: BTreeSet<u16>,
}

pub struct Machine<'a> {
    program: &'a TextProgram<'a>,
    bodies: BTreeMap<Name, Body>,
    rng: Rng,
    heap: Vec<Object>,
    globals: BTreeMap<Name, usize>,
    /// What the platform calls between runs, and what unknown code then writes to.
    kept: Vec<usize>,
    leaked: Vec<usize>,
    /// The fields of global objects that were written after initialisation.
    state: BTreeSet<(usize, Field)>,
    observed: Observed,
    steps: u32,
}

#[derive(Default)]
struct Frame {
    variables: Vec<Value>,
    returned: Value,
    thrown: Value,
}

impl<'a> Machine<'a> {
    pub fn start(program: &'a TextProgram<'a>, seed: u64) -> Self {
        let bodies = program.functions.iter().map(|&function| (function, program.body(function))).collect();
        let (rng, state, observed) = (Rng::with_seed(seed), BTreeSet::new(), Observed::default());
        let (globals, kept, leaked, heap) = Default::default();
        let mut machine = Self { program, bodies, rng, heap, globals, kept, leaked, state, observed, steps: 0 };
        for &name in &GLOBALS {
            _ = machine.global(name.into());
        }
        machine.heap.iter_mut().for_each(|object| object.owner = Owner::Global);
        machine
    }

    /// A global is initialised when it is first named.
    fn global(&mut self, name: Name) -> usize {
        if let Some(&global) = self.globals.get(&name) {
            return global;
        }
        let global = self.allocate(name, Owner::Call, false);
        self.globals.insert(name, global);
        if let Some(initialiser) = self.program.initialiser(name) {
            let steps = std::mem::replace(&mut self.steps, STEPS_PER_RUN);
            self.call(initialiser, &[], MAX_DEPTH - 2);
            self.steps = steps;
        }

        global
    }

    /// What goes on outside the program, between two of its calls.
    fn pass_time(&mut self) {
        self.steps = STEPS_PER_RUN;
        if let Some(method) =
            self.rng.choice(self.kept.clone()).and_then(|it| Some((self.program.member(self.heap[it].ty, "call")?, it)))
        {
            self.call(method.0, &[Some(method.1)], 0);
        }
        if let Some(mut object) = self.rng.choice(self.leaked.clone()) {
            while self.rng.bool()
                && let Some(inner) = self.load(object, Field::Any)
            {
                object = inner;
            }
            self.store(object, Field::Any, None);
        }
    }

    /// Calls a function on new arguments of the given types.
    pub fn run(&mut self, function: Name, types: &[&str], fields: &[Field]) -> Observed {
        let arguments: Vec<_> = (0..3).map(|index| Some(self.argument(index, types, fields, 3))).collect();
        self.pass_time();
        (self.steps, self.observed) = (STEPS_PER_RUN, Observed::default());
        self.call(function, &arguments, 0);
        std::mem::take(&mut self.observed)
    }

    fn argument(&mut self, index: u16, types: &[&str], fields: &[Field], depth: u32) -> usize {
        let ty = types[self.rng.usize(..types.len())];
        let object = self.allocate(ty.into(), Owner::Argument(index), false);
        for &field in fields {
            let value = if depth == 0 { object } else { self.argument(index, types, fields, depth - 1) };
            self.heap[object].fields.insert(field, Some(value));
        }
        object
    }

    fn allocate(&mut self, ty: Name, owner: Owner, frozen: bool) -> usize {
        self.heap.push(Object { ty, owner, frozen, fields: BTreeMap::new() });
        self.heap.len() - 1
    }

    fn call(&mut self, function: Name, arguments: &[Value], depth: u32) -> Frame {
        let body = self.bodies[&function].clone();
        let mut frame = Frame { variables: vec![None; body.variables as usize], ..Frame::default() };
        for _ in 0..3 {
            for instruction in &body.instructions {
                if self.steps > 0 && self.rng.u8(..8) > 0 {
                    self.steps -= 1;
                    let value = self.execute(&instruction.op, arguments, &mut frame, depth);
                    if let (Some(to), Some(_)) = (instruction.op.target(), value) {
                        frame.variables[to.0 as usize] = value;
                    }
                }
            }
        }
        frame
    }

    fn execute(&mut self, op: &Op, arguments: &[Value], frame: &mut Frame, depth: u32) -> Value {
        let get = |var: &purity_ir::Var| frame.variables[var.0 as usize];
        let values = |list: &Arguments| {
            list.fixed.iter().map(get).chain(list.spread.iter().flat_map(|var| [get(var); 2])).collect::<Vec<_>>()
        };
        match op {
            Op::Param { index, .. } => return *arguments.get(usize::from(*index))?,
            Op::Rest { from, .. } => return *self.rng.choice(arguments.get(usize::from(*from)..)?)?,
            Op::Global { name, .. } => return Some(self.global(*name)),
            Op::Opaque { .. } => return self.rng.choice(self.leaked.iter().copied()),
            Op::Give { value, party } => {
                if *party == Party::Unknown {
                    self.leaked.push(get(value)?);
                } else {
                    self.kept.push(get(value)?);
                }
            }
            Op::Load { object, field, .. } if let Some(getter) = self.accessor(get(object), *field, Access::Get) => {
                return self.enter(getter, &[get(object)], frame, depth);
            }
            Op::Store { object, field, value }
                if let Some(setter) = self.accessor(get(object), *field, Access::Set) =>
            {
                _ = self.enter(setter, &[get(object), get(value)], frame, depth);
            }
            Op::Call { function, arguments, .. } if &**function == "lib_unknown" => {
                self.leaked.extend(values(arguments).into_iter().flatten());
                return self.enter(*function, &[], frame, depth);
            }
            Op::Copy { from, .. } => return get(from),
            Op::Cast { from, ty, .. } => return get(from).filter(|&object| self.heap[object].ty == *ty),
            Op::Load { object, field, .. } => return self.load(get(object)?, *field),
            Op::Catch { .. } => return frame.thrown,
            Op::New { object, .. } => {
                let made = self.allocate(object.ty, Owner::Call, object.frozen);
                self.heap[made].fields.extend(object.fields.iter().map(|(field, var)| (*field, get(var))));
                return Some(made);
            }
            Op::Call { function, arguments, .. } => return self.enter(*function, &values(arguments), frame, depth),
            Op::Send { selector, receiver, arguments, .. } => {
                let receiver = get(receiver)?;
                if let (Owner::Argument(index), "call", "Data") =
                    (self.heap[receiver].owner, &**selector, &*self.heap[receiver].ty)
                {
                    self.observed.conditions.insert(index);
                    return Some(receiver);
                }
                let method = self.program.member(self.heap[receiver].ty, selector)?;
                return self.enter(method, &[vec![Some(receiver)], values(arguments)].concat(), frame, depth);
            }
            Op::Store { object, field, value } => self.store(get(object)?, *field, get(value)),
            Op::Effect { class, .. } => self.observed.classes.extend([*class]),
            Op::Return(value) => frame.returned = get(value).or(frame.returned),
            Op::Throw(value) => frame.thrown = get(value).or(frame.thrown),
            Op::Const { .. } | Op::Assume(_) => unreachable!("random programs have none"),
        }
        None
    }

    fn enter(&mut self, function: Name, arguments: &[Value], caller: &mut Frame, depth: u32) -> Value {
        let callee = (depth < MAX_DEPTH).then(|| self.call(function, arguments, depth + 1))?;
        caller.thrown = callee.thrown.or(caller.thrown);
        callee.returned
    }

    fn accessor(&self, object: Value, field: Field, access: Access) -> Option<Name> {
        self.program.accessor(Receiver::Exact(self.heap[object?].ty), field, access)
    }

    fn concrete(&mut self, field: Field) -> Field {
        if field == Field::Any {
            [Field::named("a"), Field::named("b"), Field::Element][self.rng.usize(..3)]
        } else {
            field
        }
    }

    fn parts(&self, object: usize) -> Vec<Value> {
        self.heap[object]
            .fields
            .iter()
            .filter(|(field, _)| field.overlaps(Field::Deep))
            .map(|(_, value)| *value)
            .collect()
    }

    fn load(&mut self, mut object: usize, field: Field) -> Value {
        if field == Field::Deep {
            while let Some(Some(inner)) = self.rng.choice(self.parts(object)).filter(|_| self.rng.bool()) {
                object = inner;
            }
            return Some(object);
        }
        let (asked, field) = (field, self.concrete(field));
        if self.state.contains(&(object, field)) {
            self.observed.classes.insert(Class::MutableState);
        }
        let fields = &self.heap[object].fields;
        let inherited = fields.iter().find(|(link, _)| link.passes_on(asked)).and_then(|(_, base)| *base);
        fields
            .get(&field)
            .copied()
            .unwrap_or_else(|| self.load(inherited?, if asked == Field::Any { asked } else { field }))
    }

    fn store(&mut self, object: usize, field: Field, value: Value) {
        if self.heap[object].frozen {
            return;
        }
        let field = self.concrete(field);
        self.heap[object].fields.insert(field, value);
        match self.heap[object].owner {
            Owner::Call => {}
            Owner::Argument(_) => self.observed.classes.extend([Class::Mutation]),
            Owner::Global => {
                self.observed.classes.insert(Class::MutableState);
                self.state.insert((object, field));
            }
        }
    }
}
