//! Classes and values that are only declared, as in a `.d.ts` file.

use oxc::ast::ast::{
    self, BindingIdentifier, ClassElement, MethodDefinitionKind, Statement, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody, VariableDeclaration,
};
use purity_ir::Name;

use super::Reader;
use super::modules::declared_names;
use crate::tree::{Annotation, BindingId, Node, NodeId};

impl<'a> Reader<'a> {
    /// It counts as an interface, which remembers the name to find the code by.
    pub(super) fn declared_class(&mut self, class: &'a ast::Class<'a>) {
        let Some(name) = &class.id else { return };
        let shape = self.named_interface(name, class.type_parameters.as_deref());
        self.tree[shape].declares = Some(Name::new(&name.name));
        if let Some(parent) = class.heritage_expression() {
            let parent = self.expression(parent);
            let parent = self.parent_type(class, parent);
            self.tree[shape].implements.push(parent);
        }
        for element in class.body.body.iter().filter(|element| !element.r#static()) {
            let (declared, is_method) = match element {
                ClassElement::PropertyDefinition(it) => {
                    (self.optional_annotation(it.type_annotation.as_deref()), false)
                }
                ClassElement::AccessorProperty(it) => (self.optional_annotation(it.type_annotation.as_deref()), false),
                ClassElement::MethodDefinition(it) if it.kind == MethodDefinitionKind::Get => {
                    (self.optional_annotation(it.value.return_type.as_deref()), false)
                }
                ClassElement::MethodDefinition(it) if it.kind.is_method() => {
                    (self.function_type(&it.value.params, it.value.return_type.as_deref(), 0), true)
                }
                _ => continue,
            };
            let Some(name) = element.static_name() else { continue };
            let member = self.tree[shape].members.entry(Name::new(&name)).or_default();
            (member.declared, member.is_method) = (Some(declared), is_method);
        }
    }

    pub(super) fn declared_function(&mut self, function: &'a ast::Function<'a>) {
        let Some(name) = &function.id else { return };
        let binding = self.declare(name);
        self.generics(function.type_parameters.as_deref());
        let signature = self.function_type(&function.params, function.return_type.as_deref(), 0);
        self.tree[binding].declared.get_or_insert(signature);
    }

    pub(super) fn declared_variables(&mut self, variables: &'a VariableDeclaration<'a>) {
        for declarator in &variables.declarations {
            let Some(name) = declarator.id.get_binding_identifier() else { continue };
            let binding = self.declare(name);
            self.tree[binding].declared = Some(self.optional_annotation(declarator.type_annotation.as_deref()));
        }
    }

    pub(super) fn declared_namespace(&mut self, namespace: &'a TSNamespaceDeclaration<'a>) {
        let binding = self.declare(&namespace.id);
        let mut members = Vec::new();
        match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.nested(inner.span.start, |reader| {
                    reader.declared_namespace(inner);
                    reader.add(Node::Nullish)
                });
                members.push(&inner.id);
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                for statement in &block.body {
                    let exported =
                        if let Statement::ExportDeclaration(it) = statement { Some(&it.declaration) } else { None };
                    let Some(declaration) = exported.or(statement.as_declaration()) else { continue };
                    self.nested(self.offset, |reader| reader.declaration(declaration, 0));
                    members.extend(declared_names(declaration));
                }
            }
        }
        self.note_namespace(binding, &members);
    }

    pub(super) fn note_namespace(&mut self, namespace: BindingId, members: &[&BindingIdentifier<'_>]) {
        let entry =
            |it: &&BindingIdentifier<'_>| ((namespace, Name::new(&it.name)), BindingId::new(it.symbol_id().index()));
        self.tree.namespaces.extend(members.iter().map(entry));
    }

    pub(super) fn parent_type(&mut self, class: &'a ast::Class<'a>, parent: NodeId) -> Annotation {
        Annotation::Named(parent, self.type_arguments(class.heritage_type_arguments(), 0))
    }
}
