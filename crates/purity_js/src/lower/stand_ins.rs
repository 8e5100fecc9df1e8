//! Bodies that stand for something other than a function of the source.

use purity_ir::{Arguments, Body, BodyKind, Builder, Name, Role};

use super::{FORWARDED, Lowerer};
use crate::link::{In, Linker};
use crate::runtime::{Selector, emit};
use crate::tree::{BindingId, NodeId};

/// Calls the function that a top-level binding holds.
pub(crate) fn wrapped(linker: &Linker, holder: In<BindingId>) -> Body {
    let tree = holder.module.tree();
    let wrapped = tree.wrapped.iter().find(|wrapped| wrapped.holder == holder.id).expect("only these are named");
    let label = Name::from(format!("{}#{}", holder.module.name, wrapped.label.qualified));
    let mut builder = Builder::new(label, BodyKind::Source);
    builder.body.file = Some(holder.module.name);
    (builder.body.receivers, builder.body.is_own) = (&["this"], true);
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

/// Makes one call, with parameters in place of its receiver and arguments.
pub(crate) fn bare_call(linker: &Linker, call: In<NodeId>) -> Body {
    let mut lowerer = Lowerer::new(linker, call.module.at(call.module.tree().owner(call.id)));
    lowerer.builder.body.role = Role::Ordinary;
    lowerer.builder.line = call.module.tree().line(call.id);
    lowerer.call_on_parameters(call.id);
    lowerer.builder.finish()
}
