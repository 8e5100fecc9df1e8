//! Runs of instructions that both glue and lowered source need.

use purity_ir::{Arguments, Builder, Class, Field, Mode, Name, Party, Var};

use crate::link::{Export, In, Linker, Module, Value};
use crate::runtime::{Selector, Symbol, class_field, decorated_field};
use crate::tree::{BindingId, FunctionId, Slot, Storage};

/// Calls a known function.
pub(crate) fn call(
    linker: &Linker,
    builder: &mut Builder,
    function: In<FunctionId>,
    closure: Var,
    this: Var,
    mut arguments: Arguments,
) -> Var {
    arguments.fixed.insert(0, this);
    if !function.get().captures.is_empty() {
        arguments.fixed.insert(0, closure);
    }
    builder.call(linker.name(Symbol::Function(function)), arguments)
}

/// The closure of an arrow function that an object keeps, if it captures nothing but that object.
pub(crate) fn bound_arrow(linker: &Linker, builder: &mut Builder, arrow: In<FunctionId>, this: Var) -> Option<Var> {
    let tree = arrow.module.tree();
    let maker = &tree[arrow.get().parent?];
    let [captured] = arrow.get().captures[..] else { return None };
    let Storage::Captured(slot) = tree[captured].storage else { return None };
    (maker.this == Some(captured) && maker.home.is_some())
        .then(|| builder.new_object(linker.name(Symbol::Function(arrow)), vec![(Field::Capture(slot), this)]))
}

/// Whether `new` needs the function as a value, and not only its code.
pub(crate) fn needs_closure(class: In<FunctionId>) -> bool {
    class.get().instance.is_none() || !class.is_top_level()
}

pub(crate) fn construct(
    linker: &Linker,
    builder: &mut Builder,
    class: In<FunctionId>,
    closure: Var,
    arguments: Arguments,
) -> Var {
    let shape = class.get().instance.map(|shape| Symbol::Shape(class.module.at(shape)));
    let prototype = match class.get().instance.filter(|_| !needs_closure(class)) {
        Some(shape) => {
            linker.lineage(class.module.at(shape)).is_open.then(|| builder.constant(linker.name(Symbol::Link(class))))
        }
        None => Some(builder.load(closure, Field::named("prototype"))),
    };
    let prototype = prototype.map(|prototype| (Field::Prototype, prototype));
    let object =
        builder.new_object(shape.map_or(Name::new("Object"), |it| linker.name(it)), prototype.into_iter().collect());
    let replacement = call(linker, builder, class, closure, object, arguments);
    if class.get().returns.is_empty() && !linker.replaces_instance(class) {
        object
    } else {
        builder.join([object, replacement])
    }
}

pub(crate) fn global(linker: &Linker, builder: &mut Builder, module: Module) -> Var {
    builder.global(linker.name(Symbol::Global(module)))
}

/// A top-level class, as a value.
pub(crate) fn class(linker: &Linker, builder: &mut Builder, class: In<FunctionId>) -> Var {
    let global = global(linker, builder, class.module);
    builder.load(global, class_field(class.id))
}

/// A binding that a module's global holds.
pub(crate) fn shared(linker: &Linker, builder: &mut Builder, binding: In<BindingId>) -> Var {
    if let value @ (Value::Nullish | Value::Number | Value::Text(_) | Value::Builtin(_) | Value::Missing(_)) =
        linker.binding_value(binding)
    {
        return constant(linker, builder, value);
    }
    if let Some(export) = linker.aliased(binding) {
        return exported(linker, builder, export);
    }
    let global = global(linker, builder, binding.module);
    builder.load(global, binding.module.field(binding.id))
}

pub(crate) fn export(linker: &Linker, builder: &mut Builder, module: Module, is_namespace: bool, name: Name) -> Var {
    if module.tree().is_facade {
        mention(linker, builder, module.member(name));
    }
    exported(linker, builder, linker.export(module, is_namespace, name))
}

pub(crate) fn exported(linker: &Linker, builder: &mut Builder, export: Export) -> Var {
    match export {
        Export::Binding(binding) => shared(linker, builder, binding),
        Export::Property(whole, name) => {
            let whole = shared(linker, builder, whole);
            if &*name == "length" {
                builder.load(whole, Field::Element);
            }
            builder.load(whole, Field::Named(name))
        }
        Export::Value(value) => constant(linker, builder, value),
    }
}

/// A value that is not kept anywhere.
pub(crate) fn constant(linker: &Linker, builder: &mut Builder, value: Value) -> Var {
    match value {
        Value::Nullish | Value::Number => builder.variable(),
        Value::Text(_) => builder.constant(Name::new("String")),
        Value::Builtin(path) => builtin(linker, builder, path),
        Value::Missing(origin) => missing(linker, builder, origin),
        Value::Module { module, is_namespace } => match module.tree().common_exports {
            Some(whole) if !is_namespace && module.tree().stars.is_empty() => {
                let global = global(linker, builder, module);
                builder.load(global, module.field(whole))
            }
            _ => builder.constant(linker.name(Symbol::Namespace(module))),
        },
        Value::Unknown | Value::Function(_) | Value::Prototype(_) => builder.opaque(None),
    }
}

/// Notes the use of a built-in, which is state if the project assigns it.
pub(crate) fn mention(linker: &Linker, builder: &mut Builder, path: Name) {
    if linker.index.patched.contains(&path) {
        builder.effect(Class::MutableState, Mode::Observes, Some(path));
    }
}

pub(crate) fn builtin(linker: &Linker, builder: &mut Builder, path: Name) -> Var {
    mention(linker, builder, path);
    if let Some(getter) = linker.builtins.own_getter(path) {
        builder.call(getter, []);
    }
    builder.constant(format!("&{path}").into())
}

pub(crate) fn global_object(linker: &Linker, builder: &mut Builder) -> Var {
    builtin(linker, builder, Name::new("globalThis"))
}

/// Uses a name that has no code behind it: a global that the project assigns, or something unknown.
pub(crate) fn missing(linker: &Linker, builder: &mut Builder, origin: Name) -> Var {
    let root = Name::new(origin.split('.').next().unwrap_or_default());
    if linker.index.patched.contains(&root) {
        builder.effect(Class::MutableState, Mode::Observes, Some(root));
        return builder.opaque(None);
    }
    let is_computed = origin.ends_with(".*") || linker.builtins.global(origin).is_some();
    let class = if is_computed { Class::DynamicCall } else { Class::Unknown };
    builder.effect(class, Mode::Both, Some(origin.trim_end_matches('#').into()));
    builder.constant(linker.name(Symbol::Missing(origin)))
}

pub(crate) fn call_missing(linker: &Linker, builder: &mut Builder, origin: Name, arguments: &Arguments) -> Var {
    arguments.all().for_each(|argument| builder.give(argument, Party::Unknown));
    missing(linker, builder, origin)
}

pub(crate) fn awaited(builder: &mut Builder, value: Var) -> Var {
    let settled = builder.load(value, Field::hidden("resolved"));
    builder.join([value, settled])
}

/// Calls what decorators have put in a slot, with the parameters from `this` on.
pub(crate) fn run_decorated(
    linker: &Linker,
    builder: &mut Builder,
    class: In<FunctionId>,
    (slot, decorator): (Slot, Name),
    this: u16,
) -> Var {
    let wrappers = if class.is_top_level() {
        let global = global(linker, builder, class.module);
        builder.load(global, decorated_field(class.id, slot))
    } else {
        builder.lose(Class::HigherOrder, Some(decorator))
    };
    forward(builder, wrappers, this)
}

/// Calls a function with the body's own receiver and arguments.
pub(crate) fn forward(builder: &mut Builder, function: Var, this: u16) -> Var {
    let arguments = Arguments {
        fixed: (this..this + 4).map(|index| builder.param(index)).collect(),
        spread: Some(builder.rest(this + 4)),
    };
    builder.send(Selector::Call.name(), function, arguments)
}
