//! Bodies that stand for something other than a function of the source.

use purity_ir::{Arguments, Body, BodyKind, Builder, Field, Name, Role, Var};

use super::{FORWARDED, Lowerer};
use crate::link::{In, Linker, Module};
use crate::runtime::{Arity, Selector, emit, singleton_field};
use crate::tree::{BindingId, FunctionId, Key, NodeId};

/// Calls the function that a top-level binding holds.
pub(crate) fn wrapped(linker: &Linker, holder: In<BindingId>) -> Body {
    let tree = holder.module.tree();
    let wrapped = tree.wrapped.iter().find(|wrapped| wrapped.holder == holder.id).expect("only these are named");
    let label = Name::from(format!("{}#{}", holder.module.name, wrapped.label.qualified));
    let mut builder = Builder::new(label, BodyKind::Source);
    builder.body.file = Some(holder.module.name);
    builder.body.receivers = &["this"];
    builder.line = tree.line_at(wrapped.span.start);
    if linker.builtins.known(&label).is_some() {
        return linker.builtins.body(label);
    }
    let function = emit::shared(linker, &mut builder, holder);
    let fixed = (0..=FORWARDED).map(|index| builder.param(index)).collect();
    let arguments = Arguments { fixed, spread: Some(builder.rest(FORWARDED + 1)) };
    let result = builder.send(Selector::Call.name(), function, arguments);
    builder.ret(result);
    builder.finish()
}

/// What the methods of an exported object write to it is state, even if only users call them.
pub(crate) fn singleton(linker: &Linker, object: In<NodeId>) -> Body {
    let mut builder = for_users(object.module, object.module.tree().line(object.id));
    let global = emit::global(linker, &mut builder, object.module);
    let this = builder.load(global, singleton_field(object.id));
    use_members(builder, this, &linker.singleton_members(object))
}

/// So is what the objects of a public class or factory write to a module's object that they keep.
pub(crate) fn sample(linker: &Linker, maker: In<FunctionId>) -> Body {
    let mut builder = for_users(maker.module, maker.module.tree().line_at(maker.get().span.start));
    let (nothing, arguments) = (builder.variable(), Arguments::default());
    let made = if maker.get().instance.is_some() {
        let closure = emit::class(linker, &mut builder, maker);
        emit::construct(linker, &mut builder, maker, closure, arguments)
    } else {
        emit::call(linker, &mut builder, maker, nothing, nothing, arguments)
    };
    builder.send(Selector::Run.name(), made, [nothing]);
    use_members(builder, made, &linker.members_near_state(maker).unwrap_or_default())
}

/// And so is what is written by the timers, listeners and promises that loading a module has started.
pub(crate) fn later(linker: &Linker, module: Module) -> Body {
    let mut builder = Builder::new(module.at(FunctionId::TOP).label(), BodyKind::Source);
    builder.body.file = Some(module.name);
    let global = emit::global(linker, &mut builder, module);
    let pending = builder.load(global, Field::hidden("pending"));
    let [function, this, rest] = [0, 1, 2].map(|slot| builder.load(pending, Field::Capture(slot)));
    builder.send(
        Selector::Call.name(),
        function,
        Arguments { fixed: [this].into_iter().collect(), spread: Some(rest) },
    );
    builder.finish()
}

fn for_users(module: Module, line: u32) -> Builder {
    let mut builder = Builder::new(format!("a user of {}", module.name).into(), BodyKind::Source);
    builder.body.file = Some(module.name);
    builder.line = line;
    builder
}

fn use_members(mut builder: Builder, this: Var, members: &[Key]) -> Body {
    let nothing = builder.variable();
    for &member in members {
        match member {
            Key::Named(name) => _ = builder.send(Selector::Method(name, Arity::NONE).name(), this, []),
            Key::Setter(name) => builder.store(this, Field::Named(name), nothing),
            _ => {}
        }
    }
    builder.finish()
}

/// Makes one call, with parameters in place of its receiver and arguments.
pub(crate) fn bare_call(linker: &Linker, call: In<NodeId>) -> Body {
    let mut lowerer = Lowerer::new(linker, call.module.at(call.module.tree().owner(call.id)));
    lowerer.builder.body.role = Role::Helper;
    lowerer.builder.line = call.module.tree().line(call.id);
    lowerer.call_on_parameters(call.id);
    lowerer.builder.finish()
}
