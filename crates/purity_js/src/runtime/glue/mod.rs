//! Small functions that stand for steps of the language itself, such as finding a method and calling it.

use purity_ir::{Access, Arguments, Body, BodyKind, Builder, Class, Field, Mode, Name, Party, Var};

use super::accessors::accessors;
use super::definitions::{Definition, class_of, definitions};
use super::{Arity, Selector, Symbol, accessor_field};
use crate::link::{In, Linker, Module};
use crate::tree::{FunctionId, Key, ShapeId, ShapeKind, Slot};

pub(crate) mod emit;

/// The first parameter of each is the object that the send or access is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Glue {
    /// Calls what the object holds in a field.
    Property(Field, Arity),
    /// Calls a known function, whose closure the object holds.
    Closure(In<FunctionId>, Field, Arity),
    /// Calls what a top-level class holds for its objects.
    Inherited(In<ShapeId>, Field, Arity),
    /// Takes a method, its `this` and its arguments, and looks the method up again by this name.
    Borrowed(Name),
    /// Calls a sloppy function with the global object for `this`.
    OnGlobal(In<FunctionId>),
    /// `new` on a function.
    Construct(In<FunctionId>, Arity),
    /// `new` on the class of an object.
    Renew(In<FunctionId>, Arity),
    /// Runs the getters or setters of one property, or of all.
    Accessors {
        shape: In<ShapeId>,
        is_exact: bool,
        name: Option<Name>,
        access: Access,
    },
    /// Touches a field that a decorator may have made an accessor.
    Decorated(In<FunctionId>, Slot, Access),
    /// Gives a method as a value.
    Methods {
        shape: In<ShapeId>,
        is_exact: bool,
        name: Name,
    },
    Method(In<FunctionId>),
    AnyMethod(In<ShapeId>),
    Class(In<FunctionId>),
    /// Gives a property of a top-level prototype.
    FromPrototype(In<FunctionId>, Field),
    /// Gives one export of a module, or all.
    Export(Module, Option<Name>),
    Builtin(Name),
    /// Takes this sentence on trust.
    Assume(Name),
    /// Gives whichever member of a built-in class a computed name picks.
    AnyMember(Name),
    /// Gives a member of a built-in that has no model.
    Absent(Name),
    /// Assigns something that everybody shares.
    Patch(Name),
    /// Uses something that was assigned in that way.
    Patched(Name),
    Lost(Name),
    Nothing,
}

impl Glue {
    /// What users are told, should it be too complex to follow.
    fn label(self) -> Name {
        match self {
            Self::Closure(function, ..)
            | Self::OnGlobal(function)
            | Self::Construct(function, _)
            | Self::Renew(function, _) => function.label(),
            Self::Property(Field::Named(name), _) | Self::Inherited(_, Field::Named(name), _) => {
                format!(".{name}()").into()
            }
            _ => Name::new("a property"),
        }
    }

    pub fn body(self, linker: &Linker) -> Body {
        let mut writer = Writer { linker, builder: Builder::new(self.label(), BodyKind::Glue) };
        let this = writer.builder.param(0);
        if matches!(self, Self::Lost(_) | Self::Patched(_)) {
            writer.builder.give(this, Party::Unknown);
        }
        for result in writer.write(self, this) {
            writer.builder.ret(result);
        }
        writer.builder.body.receivers = &["this"];
        writer.builder.finish()
    }
}

struct Writer<'a> {
    linker: &'a Linker,
    builder: Builder,
}

impl Writer<'_> {
    /// Gives the results.
    fn write(&mut self, glue: Glue, this: Var) -> Vec<Var> {
        let (linker, builder) = (self.linker, &mut self.builder);
        match glue {
            // The object may be an heir of a class's object, whose methods are not among its properties.
            Glue::Property(Field::Any, arity) => {
                let base = builder.load(this, Field::hidden("prototype"));
                vec![
                    self.call_field(this, Field::Any, this, arity),
                    self.call_field(base, Field::hidden("methods"), this, arity),
                ]
            }
            Glue::Property(field, arity) => vec![self.call_field(this, field, this, arity)],
            Glue::Closure(function, field, arity) => {
                let closure =
                    emit::bound_arrow(linker, builder, function, this).unwrap_or_else(|| builder.load(this, field));
                let arguments = forwarded(builder, arity);
                vec![emit::call(linker, builder, function, closure, this, arguments)]
            }
            Glue::Inherited(shape, field, arity) => {
                let Some(class) = class_of(shape) else { return Vec::new() };
                let mut holder = emit::class(linker, builder, class);
                if matches!(shape.get().kind, ShapeKind::Instance(_)) {
                    holder = builder.load(holder, Field::named("prototype"));
                }
                vec![self.call_field(holder, field, this, arity)]
            }
            Glue::Borrowed(name) => {
                let mut arguments = forwarded(builder, Arity { fixed: 5, spread: true });
                let owner = arguments.fixed.remove(0);
                vec![builder.send(Selector::Method(name, Arity::of(&arguments)).name(), owner, arguments)]
            }
            Glue::OnGlobal(function) => {
                let mut arguments = forwarded(builder, Arity { fixed: 5, spread: true });
                arguments.fixed.remove(0);
                let global = emit::global_object(linker, builder);
                vec![emit::call(linker, builder, function, this, global, arguments)]
            }
            Glue::Construct(class, arity) => {
                let arguments = forwarded(builder, arity);
                vec![emit::construct(linker, builder, class, this, arguments)]
            }
            Glue::Renew(class, arity) => {
                let closure = if class.is_top_level() {
                    emit::class(linker, builder, class)
                } else {
                    builder.load(this, Field::named("constructor"))
                };
                let arguments = forwarded(builder, arity);
                vec![emit::construct(linker, builder, class, closure, arguments)]
            }
            Glue::Accessors { shape, is_exact, name, access } => {
                self.accessors(&self.possible(shape, is_exact), name, access, this)
            }
            Glue::Methods { shape, is_exact, name } => {
                let shapes = self.possible(shape, is_exact).into_iter();
                shapes.flat_map(|shape| definitions(linker, shape, name).all).filter_map(|it| self.value(it)).collect()
            }
            Glue::Decorated(class, slot, access) => self.decorated(class, slot, access, this),
            Glue::Method(method) => vec![builder.constant(linker.name(Symbol::Method(method)))],
            Glue::AnyMethod(shape) => vec![builder.constant(linker.name(Symbol::AnyMethod(shape)))],
            Glue::FromPrototype(class, field) => vec![from_prototype(linker, builder, class, field)],
            Glue::Class(class) => vec![emit::class(linker, builder, class)],
            Glue::Export(module, None) if module.tree().is_facade => {
                vec![emit::missing(linker, builder, module.member(Name::new("*")))]
            }
            Glue::Export(module, name) => {
                let names = name.map_or_else(|| linker.export_names(module), |name| vec![name]);
                names.into_iter().map(|name| emit::export(linker, builder, module, true, name)).collect()
            }
            Glue::Builtin(path) => vec![emit::builtin(linker, builder, path)],
            Glue::Assume(sentence) => {
                builder.assume(sentence);
                Vec::new()
            }
            Glue::AnyMember(path) => vec![this, builder.constant(Name::from(format!("&{path}.*")))],
            Glue::Absent(path) => vec![builder.constant(linker.name(Symbol::Missing(path)))],
            Glue::Patch(path) => {
                builder.effect(Class::MutableState, Mode::Changes, Some(path));
                Vec::new()
            }
            Glue::Patched(path) => {
                builder.effect(Class::MutableState, Mode::Observes, Some(path));
                vec![builder.opaque(None)]
            }
            Glue::Lost(origin) => vec![emit::missing(linker, builder, origin)],
            Glue::Nothing => Vec::new(),
        }
    }

    /// What reading a method gives, beyond what a plain load finds.
    fn value(&mut self, definition: Definition) -> Option<Var> {
        let (linker, builder) = (self.linker, &mut self.builder);
        match definition {
            Definition::Code(method) => {
                method.get().captures.is_empty().then(|| builder.constant(linker.name(Symbol::Method(method))))
            }
            Definition::OnPrototype(shape, field) => Some(from_prototype(linker, builder, class_of(shape)?, field)),
            Definition::Reclassed => Some(emit::missing(linker, builder, Name::new(super::RECLASSED))),
            Definition::Got | Definition::Decorated => None,
        }
    }

    fn decorated(&mut self, class: In<FunctionId>, slot: Slot, access: Access, this: Var) -> Vec<Var> {
        let (builder, name) = (&mut self.builder, slot.key.name().unwrap_or_else(|| Name::new("*")));
        let key = if access == Access::Get { Key::Getter(name) } else { Key::Setter(name) };
        let got =
            emit::run_decorated(self.linker, builder, class, (Slot { key, ..slot }, format!("@ on {name}").into()), 0);
        // It may still be a plain field. Naming it would lead back here.
        if access == Access::Set {
            let value = builder.param(1);
            builder.store(this, Field::Any, value);
            return Vec::new();
        }
        vec![got, builder.load(this, Field::Any)]
    }

    fn possible(&self, shape: In<ShapeId>, is_exact: bool) -> Vec<In<ShapeId>> {
        let descendants = if is_exact { Vec::new() } else { self.linker.index.descendants(shape) };
        [vec![shape], descendants].concat()
    }

    fn call_field(&mut self, holder: Var, field: Field, this: Var, arity: Arity) -> Var {
        let function = self.builder.load(holder, field);
        let mut arguments = forwarded(&mut self.builder, arity);
        arguments.fixed.insert(0, this);
        self.builder.send(Selector::Call.name(), function, arguments)
    }

    fn accessors(&mut self, shapes: &[In<ShapeId>], name: Option<Name>, access: Access, this: Var) -> Vec<Var> {
        let mut functions = Vec::new();
        for found in shapes.iter().flat_map(|&shape| accessors(self.linker, shape, name, access)) {
            if !functions.contains(&found) {
                functions.push(found);
            }
        }
        let value = self.builder.param(1);
        let run = |(name, function): (Name, In<FunctionId>)| {
            let field = || accessor_field(if access == Access::Get { "get" } else { "set" }, name);
            let closure = if function.get().captures.is_empty() { this } else { self.builder.load(this, field()) };
            emit::call(self.linker, &mut self.builder, function, closure, this, [value].into())
        };
        functions.into_iter().map(run).collect()
    }
}

fn from_prototype(linker: &Linker, builder: &mut Builder, class: In<FunctionId>, field: Field) -> Var {
    let class = emit::class(linker, builder, class);
    let prototype = builder.load(class, Field::named("prototype"));
    builder.load(prototype, field)
}

/// The arguments that follow the receiver.
fn forwarded(builder: &mut Builder, arity: Arity) -> Arguments {
    let fixed = (1..=arity.fixed).map(|index| builder.param(index)).collect();
    Arguments { fixed, spread: arity.spread.then(|| builder.rest(arity.fixed + 1)) }
}
