//! The decorators of a class, and the functions that they may wrap.

use oxc::ast::ast::{self, ClassElement, MethodDefinitionKind};
use oxc::span::GetSpan;
use purity_ir::Name;

use super::Reader;
use super::expressions::named;
use crate::tree::{BindingId, Decorator, FunctionId, Key, Node, NodeId, Slot};

impl<'a> Reader<'a> {
    /// The class and its members have been read, and `holder` has it.
    pub(super) fn decorate(
        &mut self,
        class: &'a ast::Class<'a>,
        constructor: FunctionId,
        holder: BindingId,
    ) -> Option<NodeId> {
        let on_members =
            class.body.body.iter().flat_map(|element| written_on(element).map(|it| (it, Some(slot(element)))));
        let all: Vec<_> = on_members.chain(class.decorators.iter().map(|it| (it, None))).collect();
        if all.is_empty() {
            return None;
        }
        self.note_members(class, constructor);
        for (decorator, member) in all {
            let spelling = decorator.span.source_text(self.source).split(['(', '<']).next().unwrap_or_default().into();
            let value = self.expression(&decorator.expression);
            self.tree[constructor].decorators.push(Decorator { value, spelling, member });
        }
        let class = self.var(holder);
        Some(self.add(Node::Decorate(constructor, class)))
    }

    /// Tells each method, and each function that a field starts as, where the class keeps it.
    fn note_members(&mut self, class: &'a ast::Class<'a>, constructor: FunctionId) {
        let starts = class.body.body.iter().filter_map(|element| {
            let start = match element {
                ClassElement::MethodDefinition(method) => method.span.start,
                ClassElement::PropertyDefinition(field) => field.value.as_ref()?.get_inner_expression().span().start,
                _ => return None,
            };
            Some((start, (slot(element), !matches!(element, ClassElement::MethodDefinition(_)))))
        });
        let slots: rustc_hash::FxHashMap<_, _> = starts.collect();
        for function in &mut self.tree.functions[constructor.index()..] {
            if let Some(&(slot, is_in_field)) = slots.get(&function.span.start) {
                (function.decorated, function.is_in_field) = (Some((constructor, slot)), is_in_field);
            }
        }
        self.tree[constructor].decorated = Some((constructor, Slot::constructor()));
    }
}

/// Those of a method's parameters count as its own.
fn written_on<'a>(element: &'a ClassElement<'a>) -> impl Iterator<Item = &'a ast::Decorator<'a>> {
    let (own, parameters) = match element {
        ClassElement::MethodDefinition(method) => (&method.decorators[..], &method.value.params.items[..]),
        ClassElement::PropertyDefinition(field) => (&field.decorators[..], &[][..]),
        ClassElement::AccessorProperty(field) => (&field.decorators[..], &[][..]),
        _ => Default::default(),
    };
    parameters.iter().flat_map(|parameter| &parameter.decorators).chain(own)
}

fn slot(element: &ClassElement<'_>) -> Slot {
    let name = match element.property_key() {
        Some(ast::PropertyKey::PrivateIdentifier(private)) => Name::from(format!("#{}", private.name)),
        _ => Name::new(element.static_name().as_deref().unwrap_or("*")),
    };
    let key = match element.method_definition_kind() {
        Some(MethodDefinitionKind::Get) => Key::Getter(name),
        Some(MethodDefinitionKind::Set) => Key::Setter(name),
        _ => named(&name),
    };
    Slot { key, is_static: element.r#static() }
}
