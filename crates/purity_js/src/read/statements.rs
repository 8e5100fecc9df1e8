//! Statements and declarations.

use oxc::ast::ast::{
    BindingPattern, CatchParameter, Declaration, Expression, ForStatement, ForStatementInit, ForStatementLeft,
    Statement, SwitchStatement, TSEnumDeclaration, TSNamespaceDeclaration, TSNamespaceDeclarationBody, TryStatement,
    VariableDeclaration,
};
use oxc::span::GetSpan;
use purity_ir::{Class, Name};

use super::Reader;
use super::modules::declared_names;
use crate::tree::{BindingId, Key, Node, NodeId, Property};

impl<'a> Reader<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) -> NodeId {
        let parts: Vec<_> = statements.iter().map(|statement| self.statement(statement)).collect();
        self.block(parts)
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> NodeId {
        self.nested(statement.span().start, |reader| reader.statement_here(statement))
    }

    fn statement_here(&mut self, statement: &'a Statement<'a>) -> NodeId {
        let first = self.next_node();
        match statement {
            Statement::BlockStatement(block) => self.statements(&block.body),
            Statement::ExpressionStatement(statement) => self.expression_statement(&statement.expression),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => self.add(Node::Jump),
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => self.add(Node::Nullish),
            Statement::IfStatement(statement) => {
                let test = self.expression(&statement.test);
                let then = self.statement(&statement.consequent);
                let otherwise = match &statement.alternate {
                    Some(alternate) => self.statement(alternate),
                    None => self.add(Node::Nullish),
                };
                self.add(Node::If { test, then, otherwise })
            }
            Statement::WhileStatement(statement) => {
                let round = [self.expression(&statement.test), self.statement(&statement.body)];
                let round = self.block(round);
                self.region(first, [round])
            }
            Statement::DoWhileStatement(statement) => {
                let parts = [self.statement(&statement.body), self.expression(&statement.test)];
                self.region(first, parts)
            }
            Statement::ForStatement(statement) => self.for_loop(statement),
            Statement::ForInStatement(statement) => {
                self.for_each(&statement.left, &statement.right, &statement.body, Self::keys)
            }
            Statement::ForOfStatement(statement) => {
                self.for_each(&statement.left, &statement.right, &statement.body, |reader, subject| {
                    let element = reader.add(Node::Elements(subject));
                    if statement.r#await { reader.add(Node::Await(element)) } else { element }
                })
            }
            Statement::LabeledStatement(statement) => {
                let body = self.statement(&statement.body);
                self.region(first, [body])
            }
            Statement::SwitchStatement(statement) => self.switch(statement),
            Statement::TryStatement(statement) => self.try_statement(statement),
            Statement::ReturnStatement(statement) => {
                let value = self.optional(statement.argument.as_ref());
                self.return_value(value)
            }
            Statement::ThrowStatement(statement) => {
                let value = self.expression(&statement.argument);
                self.add(Node::Throw(value))
            }
            Statement::WithStatement(statement) => {
                let lost = self.add(Node::Lost(Class::DynamicCall, Name::new("with")));
                let arguments = [self.expression(&statement.object)].into();
                let parts =
                    [self.add(Node::Call { callee: lost, this: None, arguments }), self.statement(&statement.body)];
                self.block(parts)
            }
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration, self.offset),
                None => self.module_declaration(statement.to_module_declaration()),
            },
        }
    }

    fn expression_statement(&mut self, expression: &'a Expression<'a>) -> NodeId {
        let node = self.expression(expression);
        self.tree.bundled_calls.pop_if(|call| call.node == node && !call.is_marked);
        if let Node::Import(import) = self.tree[node] {
            self.tree.bare_imports.push(import);
        }
        if matches!(self.tree[node], Node::Call { this: None, .. }) && !self.scope.is_in_try {
            self.tree.bare_calls.push(node);
        }
        node
    }

    pub(super) fn region(&mut self, first: NodeId, parts: impl Into<Box<[NodeId]>>) -> NodeId {
        self.add(Node::Region { first, parts: parts.into() })
    }

    pub(super) fn return_value(&mut self, value: NodeId) -> NodeId {
        if let Some(result) = self.scope.inline_result {
            let parts = [self.assign_var(result, value), self.add(Node::Jump)];
            return self.block(parts);
        }
        let function = self.function();
        self.tree[function].returns.push(value);
        self.add(Node::Return(value))
    }

    fn for_loop(&mut self, statement: &'a ForStatement<'a>) -> NodeId {
        let start = match &statement.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => self.variables(declaration, self.offset),
            other => self.optional(other.as_ref().and_then(ForStatementInit::as_expression)),
        };
        let first = self.next_node();
        let round = [self.optional(statement.test.as_ref()), self.statement(&statement.body)];
        let parts = [self.block(round), self.optional(statement.update.as_ref())];
        let region = self.region(first, parts);
        self.block([start, region])
    }

    /// Listing an object's keys reads all of it.
    pub(super) fn keys(&mut self, subject: NodeId) -> NodeId {
        let key = self.add(Node::Text(None));
        let parts = [self.add(Node::Member(subject, Key::Computed(key))), self.add(Node::Text(None))];
        self.block(parts)
    }

    fn for_each(
        &mut self,
        left: &'a ForStatementLeft<'a>,
        subject: &'a Expression<'a>,
        body: &'a Statement<'a>,
        item_of: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let first = self.next_node();
        let subject = self.expression(subject);
        let item = item_of(self, subject);
        let step = match left {
            ForStatementLeft::VariableDeclaration(declaration) => match declaration.declarations.first() {
                Some(declarator) => self.bind(&declarator.id, item),
                None => item,
            },
            target => self.assign_to(target.to_assignment_target(), item),
        };
        let round = [step, self.statement(body)];
        let round = self.block(round);
        self.region(first, [round])
    }

    fn switch(&mut self, statement: &'a SwitchStatement<'a>) -> NodeId {
        let subject = self.expression(&statement.discriminant);
        let first = self.next_node();
        let mut parts = Vec::new();
        for case in &statement.cases {
            parts.extend([self.optional(case.test.as_ref()), self.statements(&case.consequent)]);
        }
        let region = self.region(first, parts);
        self.block([subject, region])
    }

    fn try_statement(&mut self, statement: &'a TryStatement<'a>) -> NodeId {
        let first = self.next_node();
        let was_in_try = std::mem::replace(&mut self.scope.is_in_try, true);
        let mut parts = vec![self.statements(&statement.block.body)];
        self.scope.is_in_try = was_in_try;
        if let Some(handler) = &statement.handler {
            let mut steps = Vec::new();
            let is_used = |it: &&CatchParameter<'a>| {
                it.pattern.get_binding_identifier().is_none_or(|name| !self.scoping.symbol_is_unused(name.symbol_id()))
            };
            if let Some(parameter) = handler.param.as_ref().filter(is_used) {
                let caught = self.add(Node::Caught);
                steps.push(self.bind(&parameter.pattern, caught));
            }
            steps.push(self.statements(&handler.body.body));
            parts.push(self.block(steps));
        }
        if let Some(finalizer) = &statement.finalizer {
            parts.push(self.statements(&finalizer.body));
        }
        self.region(first, parts)
    }

    /// `anchor` is where the declaration starts, with any `export`.
    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>, anchor: u32) -> NodeId {
        let is_declaration = self.tree.is_declaration;
        match declaration {
            Declaration::VariableDeclaration(variables) if is_declaration => self.declared_variables(variables),
            Declaration::FunctionDeclaration(function) if is_declaration => self.declared_function(function),
            Declaration::ClassDeclaration(class) if is_declaration || class.declare => self.declared_class(class),
            Declaration::TSNamespaceDeclaration(namespace) if is_declaration => self.declared_namespace(namespace),
            Declaration::VariableDeclaration(variables) if !variables.declare => {
                return self.variables(variables, anchor);
            }
            Declaration::ClassDeclaration(class) => return self.class(class, None, anchor),
            Declaration::TSEnumDeclaration(enumeration) => return self.enumeration(enumeration),
            Declaration::TSNamespaceDeclaration(namespace) if !namespace.declare => return self.namespace(namespace),
            Declaration::TSImportEqualsDeclaration(import) => return self.import_equals(import),
            Declaration::FunctionDeclaration(function) => self.function_declaration(function, anchor),
            Declaration::TSTypeAliasDeclaration(alias) => self.type_alias(alias),
            Declaration::TSInterfaceDeclaration(interface) => self.interface(interface),
            _ => {}
        }
        self.add(Node::Nullish)
    }

    fn variables(&mut self, declaration: &'a VariableDeclaration<'a>, mut anchor: u32) -> NodeId {
        let mut parts = Vec::new();
        for declarator in &declaration.declarations {
            self.note_requirer(declarator);
            if !parts.is_empty() {
                anchor = declarator.span.start;
            }
            let declared = match &declarator.type_annotation {
                Some(annotation) => Some(self.annotation(&annotation.type_annotation)),
                None => self.documented_type(anchor),
            };
            let part = self.nested(declarator.span.start, |reader| match (&declarator.id, &declarator.init) {
                (BindingPattern::BindingIdentifier(identifier), initial) => {
                    let binding = reader.declare(identifier);
                    reader.tree[binding].declared = declared;
                    let Some(initial) = initial else { return reader.add(Node::Nullish) };
                    if reader.is_module(initial) {
                        reader.module_aliases.push(binding);
                    }
                    let label = reader.label(&identifier.name, anchor);
                    let value = reader.labelled(initial, label, Some(binding));
                    reader.assign_var(binding, value)
                }
                (pattern, initial) => {
                    let value = reader.optional(initial.as_ref());
                    let value = reader.typed(value, declared);
                    reader.bind(pattern, value)
                }
            });
            parts.push(part);
            for identifier in declarator
                .id
                .get_binding_identifiers()
                .into_iter()
                .filter(|_| declarator.init.is_none() || declaration.kind.is_var())
            {
                self.tree[BindingId::new(identifier.symbol_id().index())].may_be_unset = true;
            }
            if let Some(identifier) = declarator.id.get_binding_identifier().filter(|_| declaration.kind.is_using()) {
                let resource = self.var(BindingId::new(identifier.symbol_id().index()));
                let callee =
                    self.member(resource, if declaration.kind.is_await() { "@@asyncDispose" } else { "@@dispose" });
                parts.push(self.add(Node::Call { callee, this: None, arguments: Box::default() }));
            }
        }
        self.block(parts)
    }

    fn enumeration(&mut self, enumeration: &'a TSEnumDeclaration<'a>) -> NodeId {
        let binding = self.declare(&enumeration.id);
        self.tree[binding].definition = Some(crate::tree::Annotation::Text);
        // Keys and values are both there, whichever way round it is read.
        let (key, value) = (self.add(Node::Text(None)), self.add(Node::Text(None)));
        let object = self.object(vec![Property::Keyed(Key::Computed(key), value)]);
        let computed = enumeration.body.members.iter().filter_map(|member| member.initializer.as_ref());
        let mut parts: Vec<_> = computed.filter(|it| !it.is_literal()).map(|it| self.expression(it)).collect();
        parts.push(self.assign_var(binding, object));
        self.block(parts)
    }

    fn namespace(&mut self, namespace: &'a TSNamespaceDeclaration<'a>) -> NodeId {
        let is_merged = self.tree[BindingId::new(namespace.id.symbol_id().index())].name.is_some()
            && self.tree[BindingId::new(namespace.id.symbol_id().index())].definition.is_none();
        let binding = self.declare(&namespace.id);
        let mut parts = Vec::new();
        if !is_merged {
            let object = self.object(Vec::new());
            parts.push(self.assign_var(binding, object));
        }
        let prefix = self.qualify(&namespace.id.name);
        let outer = self.scope.prefix.replace(prefix);
        self.open_namespaces.push(binding);
        let mut members = Vec::new();
        match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                parts.push(self.nested(inner.span.start, |reader| reader.namespace(inner)));
                members.push(&inner.id);
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                let variables = block.body.iter().filter_map(exported_variables).flat_map(declared_names);
                self.namespaced.extend(variables.map(|variable| (variable.symbol_id(), binding)));
                for statement in &block.body {
                    let Statement::ExportDeclaration(export) = statement else {
                        parts.push(self.statement(statement));
                        continue;
                    };
                    let start = export.span.start;
                    parts.push(self.nested(start, |reader| reader.declaration(&export.declaration, start)));
                    members.extend(declared_names(&export.declaration));
                }
            }
        }
        self.open_namespaces.pop();
        self.note_namespace(binding, &members);

        members.dedup_by_key(|member| member.symbol_id());
        for member in members {
            let (object, value) = (self.var(binding), self.var(BindingId::new(member.symbol_id().index())));
            parts.push(self.assign_member(object, Key::Named(Name::new(&member.name)), value));
        }
        self.scope.prefix = outer;
        self.block(parts)
    }
}

/// The declaration in `export let` or `export var`.
fn exported_variables<'a>(statement: &'a Statement<'a>) -> Option<&'a Declaration<'a>> {
    let Statement::ExportDeclaration(export) = statement else { return None };
    matches!(&export.declaration, Declaration::VariableDeclaration(variables) if !variables.kind.is_const())
        .then_some(&export.declaration)
}
