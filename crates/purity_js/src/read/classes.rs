//! Classes, spelt out as a constructor function and assignments to it and its prototype.

use oxc::ast::ast::{
    self, CallExpression, ClassElement, Expression, MemberExpression, MethodDefinition, MethodDefinitionKind,
    PropertyKey, TSAccessibility, TSTypeAnnotation,
};
use oxc::span::Span;
use purity_ir::Name;

use super::Reader;
use super::expressions::{accessor_name, named};
use super::functions::Callable;
use crate::ListedKind;
use crate::tree::{Annotation, BindingId, FunctionId, Key, Label, Node, NodeId, ShapeId};

/// A field, or an `accessor`, which behaves like one.
#[derive(Clone, Copy)]
struct Field<'a> {
    span: Span,
    key: &'a PropertyKey<'a>,
    value: Option<&'a Expression<'a>>,
    annotation: Option<&'a TSTypeAnnotation<'a>>,
    is_static: bool,
    is_private: bool,
}

impl<'a> Field<'a> {
    fn of(element: &'a ClassElement<'a>) -> Option<Self> {
        let (span, key, value, annotation) = match element {
            ClassElement::PropertyDefinition(field) => (field.span, &field.key, &field.value, &field.type_annotation),
            ClassElement::AccessorProperty(field) => (field.span, &field.key, &field.value, &field.type_annotation),
            _ => return None,
        };
        let (is_static, is_private) = (element.r#static(), element.accessibility() == Some(TSAccessibility::Private));
        Some(Self { span, key, value: value.as_ref(), annotation: annotation.as_deref(), is_static, is_private })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn class(&mut self, class: &'a ast::Class<'a>, given_name: Option<Name>, anchor: u32) -> NodeId {
        let binding = match &class.id {
            Some(identifier) => self.declare(identifier),
            None => self.temporary(),
        };
        self.tree[binding].type_parameters = self.generics(class.type_parameters.as_deref());
        let mut parts = Vec::new();
        let heritage = class.heritage_expression().map(|parent| self.expression(parent));
        let parent = heritage.map(|parent| self.keep(parent, &mut parts));
        let name = given_name.filter(|name| &**name != "default" || class.id.is_none());
        let name = name.or(self.tree[binding].name).unwrap_or_else(|| Name::new("class"));
        let outer = (self.scope.prefix, self.scope.parent_class, self.scope.this);
        self.scope.prefix = Some(self.qualify(&name));
        self.scope.parent_class = parent.map(|parent| (parent, false));

        let constructor = self.constructor(class, anchor);
        let value = self.add(Node::Function(constructor));
        parts.push(self.assign_var(binding, value));
        let prototype = self.prototype(binding);
        let prototype = self.keep(prototype, &mut parts);
        if let Some(parent) = parent {
            let (statics, inherited) = (self.var(binding), self.var(parent));
            parts.push(self.assign_member(statics, Key::Base, inherited));
            let (methods, inherited) = (self.var(prototype), self.prototype(parent));
            parts.push(self.assign_member(methods, Key::Base, inherited));
        }
        let instance = self.tree.instance_of(constructor);
        self.tree[instance].extends = heritage.map(|parent| self.parent_type(class, parent));
        for interface in &class.implements {
            let interface = self.type_reference(&interface.expression, None);
            self.tree[instance].implements.push(interface);
        }
        self.scope.this = Some(binding);
        for element in &class.body.body {
            let is_static = element.r#static() || element.is_static_block();
            self.scope.parent_class = parent.map(|parent| (parent, is_static));
            parts.extend(self.class_element(element, if is_static { binding } else { prototype }, instance));
        }
        (self.scope.prefix, self.scope.parent_class, self.scope.this) = outer;
        parts.extend(self.decorate(class, constructor, binding));
        parts.push(self.var(binding));
        self.block(parts)
    }

    fn prototype(&mut self, class: BindingId) -> NodeId {
        let class = self.var(class);
        self.member(class, "prototype")
    }

    fn constructor(&mut self, class: &'a ast::Class<'a>, anchor: u32) -> FunctionId {
        let written = class.body.body.iter().find_map(|element| match element {
            ClassElement::MethodDefinition(method) if method.kind.is_constructor() && method.value.body.is_some() => {
                Some(&**method)
            }
            _ => None,
        });
        // A constructor that is not written has no entry, but a chain of calls may pass through it.
        let is_private = written.is_some_and(|method| method.accessibility == Some(TSAccessibility::Private));
        let label = Label {
            kind: ListedKind::Constructor,
            is_private,
            is_borrowed: written.is_none(),
            ..self.label("constructor", written.map_or(anchor, |it| it.span.start))
        };
        let id = self.add_function(written.map_or(class.span, |method| method.span), Some(label));
        self.tree[id].is_class = true;
        let instance = self.tree.instance_of(id);
        let class_name = self.scope.prefix;
        self.inside(id, false, |reader| {
            reader.scope.prefix = class_name;
            let fields = class.body.body.iter().filter_map(Field::of).filter(|field| !field.is_static);
            let mut parts: Vec<_> = fields.filter_map(|field| reader.field(field, Some(instance))).collect();

            let Some(method) = written else {
                parts.extend(reader.scope.parent_class.map(|(parent, _)| reader.forward_to(parent)));
                return parts;
            };
            for parameter in method.value.params.items.iter().filter(|parameter| parameter.has_modifier()) {
                let Some(identifier) = parameter.pattern.get_binding_identifier() else { continue };
                let binding = reader.declare(identifier);
                let member = reader.tree[instance].members.entry(Name::new(&identifier.name)).or_default();
                member.is_private = parameter.accessibility == Some(TSAccessibility::Private);
                let (this, value) = (reader.this(), reader.var(binding));
                parts.push(reader.assign_member(this, named(&identifier.name), value));
            }
            reader.signature_and_body(Callable::of_function(&method.value), parts)
        });
        id
    }

    fn forward_to(&mut self, parent: BindingId) -> NodeId {
        let (callee, this, arguments) = (self.var(parent), self.this(), self.arguments_object());
        let arguments = self.add(Node::Spread(arguments));
        self.add(Node::Call { callee, this: Some(this), arguments: [arguments].into() })
    }

    /// Records the type of a field of `instance`, and gives the assignment of its first value.
    fn field(&mut self, field: Field<'a>, instance: Option<ShapeId>) -> Option<NodeId> {
        let declared = match field.annotation {
            Some(annotation) => Some(self.annotation(&annotation.type_annotation)),
            None => self.documented_type(field.span.start),
        };
        let key = self.property_key(field.key);
        if let (Key::Named(name), Some(instance)) = (key, instance) {
            let member = self.tree[instance].members.entry(name).or_default();
            member.declared = declared;
            member.is_private = field.is_private || name.starts_with('#');
        }
        let initial = field.value?;
        Some(self.nested(field.span.start, |reader| {
            let kind = if field.is_static { ListedKind::StaticMethod } else { ListedKind::Method };
            let value = match reader.key_label(key, kind, field.span.start) {
                Some(label) => {
                    reader.labelled(initial, Label { is_private: label.is_private || field.is_private, ..label }, None)
                }
                None => reader.expression(initial),
            };
            let this = reader.this();
            reader.assign_member(this, key, value)
        }))
    }

    fn class_element(&mut self, element: &'a ClassElement<'a>, holder: BindingId, instance: ShapeId) -> Option<NodeId> {
        match element {
            ClassElement::StaticBlock(block) => Some(self.statements(&block.body)),
            ClassElement::MethodDefinition(method) if method.kind.is_constructor() => None,
            ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                Some(self.nested(method.span.start, |reader| reader.method(method, holder)))
            }
            ClassElement::MethodDefinition(method) => {
                if !method.r#type.is_abstract() {
                    self.scope.overloads.get_or_insert(method.span.start);
                } else if let Key::Named(name) = self.property_key(&method.key) {
                    let result = self.optional_annotation(method.value.return_type.as_deref());
                    let is_method = method.kind.is_method();
                    let declared = if is_method { Annotation::Function([result].into()) } else { result };
                    let member = self.tree[instance].members.entry(name).or_default();
                    (member.declared, member.is_method) = (Some(declared), is_method);
                }
                None
            }
            _ => self.field(Field::of(element).filter(|field| field.is_static)?, None),
        }
    }

    fn method(&mut self, method: &'a MethodDefinition<'a>, holder: BindingId) -> NodeId {
        let key = self.property_key(&method.key);
        let (key, kind) = match method.kind {
            MethodDefinitionKind::Get => (Key::Getter(accessor_name(key)), ListedKind::Getter),
            MethodDefinitionKind::Set => (Key::Setter(accessor_name(key)), ListedKind::Setter),
            _ if method.r#static => (key, ListedKind::StaticMethod),
            _ => (key, ListedKind::Method),
        };
        let anchor = self.scope.overloads.take().unwrap_or(method.span.start);
        let mut label = self.key_label(key, kind, anchor);
        if let Some(label) = &mut label {
            label.is_private |= method.accessibility == Some(TSAccessibility::Private);
        }
        let id = self.add_function(method.span, label);
        self.inside(id, false, |reader| reader.signature_and_body(Callable::of_function(&method.value), Vec::new()));
        let (holder, value) = (self.var(holder), self.add(Node::Function(id)));
        self.assign_member(holder, key, value)
    }

    /// What `super.name` is looked up in.
    fn super_object(&mut self) -> NodeId {
        match self.scope.parent_class {
            Some((parent, true)) => self.var(parent),
            Some((parent, false)) => self.prototype(parent),
            None => {
                let this = self.this();
                self.add(Node::Member(this, Key::Base))
            }
        }
    }

    pub(super) fn super_call(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let callee = match call.callee.as_member_expression() {
            Some(member) if member.object().is_super() => {
                let (object, key) = (self.super_object(), self.member_key(member));
                self.add(Node::Member(object, key))
            }
            _ if call.callee.is_super() => self.var(self.scope.parent_class?.0),
            _ => return None,
        };
        let (this, arguments) = (self.this(), self.arguments(&call.arguments));
        Some(self.add(Node::Call { callee, this: Some(this), arguments }))
    }

    /// Either the parent's getter runs, or it is a plain property.
    pub(super) fn super_property(&mut self, member: &'a MemberExpression<'a>) -> NodeId {
        let key = self.member_key(member);
        let (object, this) = (self.super_object(), self.this());
        let callee = self.add(Node::Member(object, Key::Getter(accessor_name(key))));
        let got = self.add(Node::Call { callee, this: Some(this), arguments: Box::default() });
        let object = self.super_object();
        let plain = self.add(Node::Member(object, key));
        self.add(Node::Or(got, plain))
    }
}
