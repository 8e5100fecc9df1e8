//! Bodies that stand for something other than a function of the source.

use purity_ir::{Arguments, Body, BodyKind, Builder, Field, Name, Role, Var};

use super::{FORWARDED, Lowerer, Purpose};
use crate::claims::{Callee, Offer};
use crate::link::{Export, In, Linker, Module};
use crate::runtime::{Selector, Symbol, emit, receivers};
use crate::tree::{BindingId, Node, NodeId};

/// Calls the function that a top-level binding holds.
pub(crate) fn wrapped(linker: &Linker, holder: In<BindingId>) -> Body {
    let tree = holder.module.tree();
    let wrapped = tree.wrapped.iter().find(|wrapped| wrapped.holder == holder.id).expect("only these are named");
    let label = Name::from(format!("{}#{}", holder.module.name, wrapped.label.qualified));

    if linker.builtins.known(&label).is_some() {
        return linker.builtins.body(label);
    }
    let mut builder = stand_in(label, holder.module, tree.line_at(wrapped.span.start));
    let function = emit::shared(linker, &mut builder, holder);
    call_on_parameters(builder, function)
}

pub(crate) fn offered(linker: &Linker, Offer { module, name, line, callee }: Offer) -> Body {
    let mut builder = stand_in(module.member(name), module, line);
    if line == 0 {
        // No line of the project offers it: the user has asked about it by its id.
        (builder.body.label, builder.body.file) = (name, None);
    }
    let function = match callee {
        Callee::Foreign(value) => emit::constant(linker, &mut builder, value),
        Callee::Property(whole, name) => emit::exported(linker, &mut builder, Export::Property(whole, name)),
        Callee::Export(package, name) => emit::export(linker, &mut builder, package, false, name),
        Callee::Held { function, holder, depth } => {
            // Wherever else the closure may lie, the function is judged on its own as well.
            let mut closures = vec![builder.param(0), emit::shared(linker, &mut builder, holder)];
            for level in 1..=usize::from(depth) {
                closures.push(builder.load(closures[level], Field::Any));
            }
            let fixed = std::iter::once(builder.join(closures))
                .chain((1..=FORWARDED).map(|index| builder.param(index)))
                .collect();
            let arguments = Arguments { fixed, spread: Some(builder.rest(FORWARDED + 1)) };
            builder.body.receivers = receivers(function);
            builder.call(linker.name(Symbol::Function(function)), arguments);
            return builder.finish();
        }
    };
    call_on_parameters(builder, function)
}

fn stand_in(label: Name, module: Module, line: u32) -> Builder {
    let mut builder = Builder::new(label, BodyKind::Source);
    (builder.body.file, builder.line) = (Some(module.name), line);
    (builder.body.receivers, builder.body.is_own) = (&["this"], true);
    builder
}

fn call_on_parameters(mut builder: Builder, function: Var) -> Body {
    let fixed = (0..=FORWARDED).map(|index| builder.param(index)).collect();
    let arguments = Arguments { fixed, spread: Some(builder.rest(FORWARDED + 1)) };
    let result = builder.send(Selector::Call.name(), function, arguments);
    builder.ret(result);
    builder.finish()
}

/// Makes one call, with parameters in place of its receiver and arguments.
pub(crate) fn bare_call(linker: &Linker, call: In<NodeId>) -> Body {
    let mut lowerer = Lowerer::new(linker, call.module.at(call.module.tree().owner(call.id)));
    lowerer.builder.body.role = Role::Ordinary;
    lowerer.builder.line = call.module.tree().line(call.id);
    lowerer.call_on_parameters(call.id);
    lowerer.builder.finish()
}

pub(crate) fn lone_call(linker: &Linker, In { module, id: call }: In<NodeId>, has_arguments: bool) -> Body {
    let callee = match module.tree()[call] {
        Node::Call { callee, .. } | Node::New { callee, .. } if !has_arguments => callee,
        _ => call,
    };
    let mut lowerer = Lowerer {
        purpose: Purpose::LoneCall(callee, call),
        ..Lowerer::new(linker, module.at(module.tree().owner(call)))
    };
    (lowerer.builder.body.role, lowerer.builder.line) = (Role::Ordinary, module.tree().line(call));
    lowerer.lower(call);
    lowerer.builder.finish()
}
