//! Lets the runtime see private fields, which only code inside their class can read.

use oxc::ast::AstKind;
use oxc::ast::ast::{Class, ClassElement, MethodDefinitionKind, TSAccessibility};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::edits::Layer;
use crate::syntax::quoted;

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn reveal_private_fields(&mut self, node: NodeId, class: &Class<'a>) {
        for (is_static, holder) in [(false, "this.prototype"), (true, "this")] {
            let fields: Vec<_> = self.private_fields(class, is_static).collect();
            if fields.is_empty() {
                continue;
            }
            let hidden: Vec<_> = fields.iter().filter(|field| field.starts_with('#')).collect();
            let values: Vec<_> = hidden.iter().map(|field| format!("{}: $self.{field}", quoted(field))).collect();
            let brand = hidden.last().map_or_else(|| "false".to_owned(), |field| format!("{field} in $self"));
            let (users, counters) = (self.users_of_fields(node, class), self.counters(node));
            let is_cache = |field: &&&str| {
                !is_static && !counters.contains(*field) && users.get(**field).is_some_and(|users| users.len() == 1)
            };
            let caches: Vec<_> = fields.iter().filter(is_cache).map(|field| quoted(field)).collect();
            let (values, caches) = (values.join(", "), caches.join(", "));
            self.run_in_class(
                class,
                &format!("$purity.reveal({holder}, ($self) => {brand} && {{ {values} }}, [{caches}])"),
            );
        }
    }

    pub(super) fn run_in_class(&mut self, class: &Class<'a>, code: &str) {
        if !class.declare {
            let inside = Span::new(class.body.span.start + 1, class.body.span.end - 1);
            self.edits.wrap(Layer::Body, inside, "", format!("; static {{ {code} }} "));
        }
    }

    fn private_fields(&self, class: &Class<'a>, is_static: bool) -> impl Iterator<Item = &'a str> {
        class.body.body.iter().filter_map(move |element| match element {
            ClassElement::PropertyDefinition(field) if field.r#static == is_static => {
                let is_private =
                    field.key.is_private_identifier() || field.accessibility == Some(TSAccessibility::Private);
                is_private.then(|| self.syntax.text(field.key.span()))
            }
            _ => None,
        })
    }

    /// The properties that the class does arithmetic on in place.
    fn counters(&self, class: NodeId) -> Vec<&'a str> {
        let targets = self.syntax.within(class).filter_map(|node| match node.kind() {
            AstKind::UpdateExpression(update) => Some(update.argument.span()),
            AstKind::AssignmentExpression(it) if it.operator.is_arithmetic() => Some(it.left.span()),
            _ => None,
        });
        targets.filter_map(|target| self.syntax.text(target).rsplit('.').next()).collect()
    }

    /// The members, other than the constructor, that mention each property.
    fn users_of_fields(&self, node: NodeId, class: &Class<'a>) -> FxHashMap<&'a str, Vec<usize>> {
        let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for inner in self.syntax.within(node) {
            let name = match inner.kind() {
                AstKind::StaticMemberExpression(member) => member.property.span,
                AstKind::PrivateFieldExpression(member) => member.field.span,
                _ => continue,
            };
            let member = class.body.body.partition_point(|element| element.span().end < name.end);
            let kind = class.body.body.get(member).and_then(ClassElement::method_definition_kind);
            let known = users.entry(self.syntax.text(name)).or_default();
            if kind != Some(MethodDefinitionKind::Constructor) && known.last() != Some(&member) {
                known.push(member);
            }
        }
        users
    }
}
