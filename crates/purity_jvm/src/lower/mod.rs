//! Bytecode to IR.

mod calls;
mod clones;
mod defaults;
mod dynamic;
mod emitter;
mod exceptions;
mod fields;
mod flow;
mod footprint;
mod formats;
mod guards;
mod invoke;
pub(crate) mod prune;
mod stand_ins;
mod values;

use purity_frontend::Skipped;
use purity_ir::{Body, BodyKind, Field, Name, Receiver, RecentStores, Role, Var};
use rustc_hash::FxHashMap;

pub(crate) use dynamic::{Lambda, lambda};
pub(crate) use emitter::{Emitter, Fidelity, Value};
use flow::{Flow, Frame};
pub(crate) use footprint::{Footprint, Work};
use guards::Known;
pub(crate) use guards::zero;

use crate::Jvm;
use crate::classfile::{
    Code, Constant, Damaged, Decoded, Definition, FieldRef, Invoke, Member, MethodRef, Origin, Step, generic_method,
    slots,
};
use crate::types::roughly;

const NO_SUCH_LOCAL: Damaged = Damaged::Content("a method uses a local variable that it does not have");
const EMPTY_STACK: Damaged = Damaged::Content("a method takes more from the stack than is there");
const FULL_STACK: Damaged = Damaged::Content("a method's stack grows past any that a compiler makes");

/// The slots of one operand stack.
const MAX_STACK: usize = 4096;

pub(crate) fn method(jvm: &Jvm, definition: Definition, fidelity: Fidelity) -> Body {
    with_calls(jvm, definition, fidelity).0
}

/// The method with its default arguments, if it has any.
pub(crate) fn as_written(jvm: &Jvm, definition: Definition, fidelity: Fidelity) -> Body {
    lower(jvm, definition, jvm.defaults_of(definition), fidelity).0
}

/// A call in the bytecode, with the variables that it is given.
pub(crate) struct Call {
    pub line: u32,
    pub method: MethodRef,
    pub arguments: Vec<Value>,
    pub kind: Invoke,
    pub is_on_this: bool,
}

/// The body, and its calls if the fidelity is `Identity` or `Listed`.
pub(crate) fn with_calls(jvm: &Jvm, definition: Definition, fidelity: Fidelity) -> (Body, Vec<Call>) {
    lower(jvm, definition, None, fidelity)
}

fn lower(jvm: &Jvm, definition: Definition, defaults: Option<Definition>, fidelity: Fidelity) -> (Body, Vec<Call>) {
    let label = label(definition);
    let damage = match definition.decoded() {
        Some(Ok(code)) => match Lowering::new(jvm, definition, label, code, fidelity).run(defaults) {
            Ok(lowered) => return lowered,
            Err(damage) => Some(damage.to_string()),
        },
        Some(Err(damage)) => Some(damage.to_string()),
        None => None,
    };
    if let Some(damage) = damage {
        let reason = format!("{}: {damage}", definition.reference().id());
        jvm.classes.report(Skipped { file: jvm.source_name(definition.class).to_string(), reason });
    }
    (Body::unreadable(label), Vec::new())
}

fn label(definition: Definition) -> Name {
    if !definition.is_lambda() {
        return definition.reference().id().into();
    }
    format!("lambda in {}.{}", definition.class.name, lambda_owner(&definition.member().name)).into()
}

/// The name of the method that a lambda is written in.
fn lambda_owner(name: &str) -> &str {
    match name.trim_start_matches("lambda$").split('$').next().unwrap_or(name) {
        "static" => "<clinit>",
        "new" | "_init_" => "<init>",
        owner => owner,
    }
}

struct Lowering<'a> {
    emitter: Emitter<'a>,
    definition: Definition,
    code: &'a Code,
    known: Known,
    frame: Frame,
    block_start: usize,
    /// What each handler catches, by the step at which it starts.
    caught: FxHashMap<usize, Var>,
    /// Stores of this block that nothing since can have undone.
    recent_stores: RecentStores<(Var, FieldRef)>,
    /// What this method puts in each harmless cache.
    cached: FxHashMap<Name, Var>,
    this: Value,
    /// The variables that hold one literal, where it matters which.
    literals: Vec<(Constant, Var)>,
    unfinished_clone: Option<clones::Unfinished>,
    calls: Vec<Call>,
    /// While defaults are lowered: the call that ends them, and what it passes.
    stops_at: Option<usize>,
    passed_on: Vec<Value>,
}

impl<'a> Lowering<'a> {
    fn new(jvm: &'a Jvm, definition: Definition, label: Name, code: &'a Code, fidelity: Fidelity) -> Self {
        let is_plumbing =
            definition.is(noak::AccessFlags::SYNTHETIC) && !definition.is_lambda() && !definition.class.is_kotlin()
                || definition.is(noak::AccessFlags::BRIDGE);
        let kind = if is_plumbing { BodyKind::Glue } else { BodyKind::Source };
        Self {
            emitter: Emitter::new(jvm, label, kind, fidelity),
            definition,
            code,
            known: Known::default(),
            frame: Frame::default(),
            block_start: 0,
            caught: FxHashMap::default(),
            recent_stores: RecentStores::default(),
            cached: FxHashMap::default(),
            this: None,
            literals: Vec::new(),
            unfinished_clone: None,
            calls: Vec::new(),
            stops_at: None,
            passed_on: Vec::new(),
        }
    }

    fn run(mut self, defaults: Option<Definition>) -> Decoded<(Body, Vec<Call>)> {
        self.describe();
        self.call_interceptors();
        let arguments = defaults.map(|defaults| self.lower_defaults(defaults)).transpose()?;
        if arguments.is_none() {
            self.find_steady_parameters();
        }
        self.take_parameters(&arguments.unwrap_or_default());
        self.fill_caches();
        let mut flow = Flow::new(self.code)?;
        if self.has_guards() {
            flow.give_regions(&mut self.emitter.builder);
        }
        self.walk(flow)?;
        Ok((self.emitter.finish(), self.calls))
    }

    fn describe(&mut self) {
        let (jvm, definition) = (self.emitter.jvm, self.definition);
        self.emitter.owner = definition.class.name;
        let body = &mut self.emitter.builder.body;
        body.file = Some(jvm.source_name(definition.class));
        body.receivers = if definition.is_static() { &[] } else { &["this"] };
        let class = definition.class;
        (body.is_own, body.is_open) = (class.origin == Origin::Project, definition.is_open());
        if definition.member().is_initialiser() {
            body.role = Role::Initialiser(class.name);
        } else if definition.member().is_constructor() {
            body.role =
                Role::Constructor { this: 0, ty: if class.is_abstract() { roughly(&class.name) } else { class.name } };
        }
        self.emitter.builder.line = self.code.lines[0];
    }

    /// Each may also be one of the `defaults`, which are by position.
    fn take_parameters(&mut self, defaults: &[Value]) {
        self.frame = Frame::default();
        let (jvm, definition) = (self.emitter.jvm, self.definition);
        let params = &definition.member().params;
        let generic = definition.method.signature.and_then(generic_method).map(|(generic, _)| generic);
        let generic = generic.filter(|generic| generic.len() == params.len()).unwrap_or_default();
        if !definition.is_static() {
            self.this = self.emitter.param(0, definition.class.name);
            self.frame.locals.push(self.this);
        }
        for ((position, &ty), index) in params.iter().enumerate().zip(u16::from(!definition.is_static())..) {
            let value =
                self.emitter.param(index, jvm.types().declared_type(ty, generic.get(position).map(String::as_str)));
            let value = match defaults.get(usize::from(index)) {
                Some(&Some(default)) if self.emitter.follows(ty) => {
                    Some(self.emitter.builder.join(value.into_iter().chain([default])))
                }
                _ => value,
            };
            self.frame.locals.extend(std::iter::repeat_n(value, slots(&ty)));
        }
        self.frame.locals.resize(self.code.locals, None);
    }

    fn walk(&mut self, mut flow: Flow) -> Decoded<()> {
        flow.enter(0, &self.frame.locals, &[], &mut self.emitter.builder);
        for index in std::mem::take(&mut flow.order) {
            self.frame = flow.frame_at(index);
            let region = flow.region_of(index);
            self.emitter.builder.region = region.unwrap_or_default();
            self.recent_stores.clear();
            self.known.forget_stack_from(0);
            self.unfinished_clone = None;
            self.enter_handlers(&mut flow, index);
            let steps = flow.blocks[index].steps.clone();
            self.block_start = steps.start;
            let mut tests = Vec::new();
            for at in steps.clone() {
                if region.is_some() {
                    tests = self.tests_at(at);
                }
                self.emitter.builder.line = self.code.lines[at];
                self.step(at)?;
                self.note_pushed(at);
                if matches!(self.code.steps[at], Step::Store { reference: true, .. }) {
                    self.enter_handlers(&mut flow, index);
                }
            }
            for (position, next) in std::mem::take(&mut flow.blocks[index].successors).into_iter().enumerate() {
                if position > 0 && matches!(self.code.steps[steps.end - 1], Step::Subroutine(_)) {
                    self.pop()?;
                }
                self.emitter.builder.region = region.unwrap_or_default();
                self.emitter.builder.region =
                    self.emitter.builder.guarded(Vec::from_iter(tests.get(position).cloned()));
                flow.enter(next, &self.frame.locals, &self.frame.stack, &mut self.emitter.builder);
            }
        }
        Ok(())
    }

    fn enter_handlers(&mut self, flow: &mut Flow, block: usize) {
        for handler in flow.blocks[block].handlers.clone() {
            let exception = self.exception_at(flow.blocks[handler].steps.start);
            flow.enter(handler, &self.frame.locals, &[Some(exception)], &mut self.emitter.builder);
        }
    }

    fn pop(&mut self) -> Decoded<Value> {
        self.pop_slots(1u8)
    }

    /// Takes one value of this many slots, or that many slots of no interest.
    fn pop_slots(&mut self, size: impl Into<usize>) -> Decoded<Value> {
        let start = self.frame.stack.len().checked_sub(size.into()).ok_or(EMPTY_STACK)?;
        self.known.forget_stack_from(start);
        Ok(self.frame.stack.drain(start..).next().flatten())
    }

    fn push_slots(&mut self, value: Value, size: impl Into<usize>) {
        self.frame.stack.extend(std::iter::repeat_n(value, size.into()));
    }

    fn pop_arguments(&mut self, member: &Member, has_receiver: bool) -> Decoded<Vec<Value>> {
        let sizes = has_receiver.then_some(1).into_iter().chain(member.params.iter().map(|ty| slots(ty)));
        let mut arguments: Vec<_> = sizes.rev().map(|size| self.pop_slots(size)).collect::<Decoded<_>>()?;
        arguments.reverse();
        Ok(arguments)
    }

    fn local(&mut self, index: usize) -> Decoded<&mut Value> {
        self.frame.locals.get_mut(index).ok_or(NO_SUCH_LOCAL)
    }

    fn step(&mut self, at: usize) -> Decoded<()> {
        if self.frame.stack.len() > MAX_STACK {
            return Err(FULL_STACK);
        }
        match self.code.steps[at] {
            Step::Compute { takes, gives } => self.pop_slots(takes).map(|_| self.push_slots(None, gives))?,
            Step::CompareWide { takes } => self.pop_slots(takes).map(|_| self.push_slots(None, 1u8))?,
            Step::Null | Step::Subroutine(_) => self.push_slots(None, 1u8),
            Step::Constant(constant) => self.constant(constant),
            Step::Load { local, size, reference } => {
                let value = self.local(local)?.filter(|_| reference);
                self.push_slots(value, size);
            }
            Step::Store { local, size, reference } => *self.local(local)? = self.pop_slots(size)?.filter(|_| reference),
            Step::LoadElement { size, reference } => self.load_element(size, reference)?,
            Step::StoreElement { size } => {
                let (value, array) = (self.pop_slots(size)?, self.pop_slots(2u8)?);
                self.store(array, Field::Element, value);
            }
            Step::Pop(takes) | Step::Branch { takes, .. } => drop(self.pop_slots(takes)?),
            Step::Switch(_) | Step::Monitor => drop(self.pop()?),
            Step::Duplicate { size, under } => {
                let stack = &mut self.frame.stack;
                let place = stack.len().checked_sub(usize::from(size + under)).ok_or(EMPTY_STACK)?;
                stack.extend_from_within(place + usize::from(under)..);
                stack[place..].rotate_right(size.into());
            }
            Step::Swap => {
                let swapped = [self.pop()?, self.pop()?];
                self.frame.stack.extend(swapped);
            }
            Step::Goto(_) | Step::EndSubroutine => {}
            Step::Return { size } => {
                let value = self.pop_slots(size)?;
                self.emitter.ret(value, self.definition.member().result);
            }
            Step::Throw => self.throw()?,
            Step::GetStatic(field) => self.get_static(field),
            Step::PutStatic(field) => self.put_static(field)?,
            Step::GetField(field) => self.get_field(field)?,
            Step::PutField(field) => self.put_field(field)?,
            Step::Invoke(kind, method) => self.invoke(at, kind, method)?,
            Step::InvokeDynamic(index) => self.invoke_dynamic(index)?,
            Step::New(class) => {
                let object = if self.is_thrown_at_once(at, class) {
                    self.emitter.new_value(class)
                } else {
                    self.emitter.allocate(class)
                };
                self.push_slots(Some(object), 1u8);
            }
            Step::NewArray { ty, dimensions } => self.new_array(at, ty, dimensions)?,
            Step::Cast(ty) => {
                let given = self.pop()?;
                let value = given.filter(|_| !self.is_resumption(at, ty)).and_then(|var| self.emitter.typed(var, ty));
                self.rename_clone(given, value);
                self.push_slots(value, 1u8);
            }
        }
        Ok(())
    }

    /// A `suspend` function starts by asking whether its continuation is its own state, from an earlier start. That is
    /// the object that it goes on to make, which stands for both.
    fn is_resumption(&self, at: usize, ty: Name) -> bool {
        let (steps, params) = (&self.code.steps, &self.definition.member().params);
        let last = params.iter().map(|ty| slots(ty)).sum::<usize>() + usize::from(!self.definition.is_static());
        params.last().is_some_and(|last| &**last == "kotlin.coroutines.Continuation")
            && matches!(steps[..at], [.., Step::Load { local, .. }] if local + 1 == last)
            && steps.contains(&Step::New(ty))
    }

    fn store(&mut self, object: Value, field: Field, value: Value) {
        self.finish_clone_among(&[value]);
        let Some(object) = object else { return };
        let is_local = matches!(self.emitter.type_of(object), Some(Receiver::Exact(_)));
        if value.is_some() || !is_local {
            let value = self.emitter.or_nothing(value);
            self.emitter.builder.store(object, field, value);
        }
    }
}
