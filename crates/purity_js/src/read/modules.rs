//! Imports and exports, in both module systems.

use oxc::ast::ast::{
    BindingIdentifier, Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind, ExportSpecifier,
    Expression, ImportDeclarationSpecifier, ImportOrExportKind, ModuleDeclaration, ModuleExportName, Program,
    Statement, TSImportEqualsDeclaration, TSModuleReference,
};
use purity_ir::{Class, Name};

use super::Reader;
use super::functions::Callable;
use crate::Style;
use crate::tree::{BindingId, FunctionId, Import, ImportId, Node, NodeId};

impl<'a> Reader<'a> {
    /// Imports take effect before any statement.
    pub(super) fn imports(&mut self, program: &'a Program<'a>) {
        for statement in &program.body {
            self.tree.is_es_module |=
                statement.is_module_declaration() && !matches!(statement, Statement::TSExportAssignment(_));
            let Statement::ImportDeclaration(declaration) = statement else { continue };
            let import = self.import(&declaration.source.value, Style::Import, true);
            self.tree.bare_imports.extend(declaration.specifiers.is_none().then_some(import));
            let names_type = |specifier: &ImportDeclarationSpecifier<'_>| {
                let mut uses = self.scoping.get_resolved_references(specifier.local().symbol_id()).peekable();
                uses.peek().is_some() && uses.all(|it| it.flags().is_type_only())
            };
            let says_type = declaration.import_kind.is_type();
            if says_type
                || declaration.specifiers.as_ref().is_some_and(|all| !all.is_empty() && all.iter().all(names_type))
            {
                self.tree.type_imports.insert(import, says_type);
            }
            for specifier in declaration.specifiers.iter().flatten() {
                let name = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => Some(Name::new(&named.imported.name())),
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => {
                        self.tree.default_names.insert(import, Name::new(&default.local.name));
                        Some(Name::new("default"))
                    }
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
                };
                self.imported.insert(specifier.local().symbol_id(), (import, name));
            }
        }
    }

    pub(super) fn import(&mut self, specifier: &str, style: Style, is_namespace: bool) -> ImportId {
        self.tree.imports.push(Import { specifier: Name::new(specifier), style, is_namespace });
        ImportId::new(self.tree.imports.len() - 1)
    }

    pub(super) fn import_node(&mut self, specifier: &str, style: Style, is_namespace: bool) -> NodeId {
        let import = self.import(specifier, style, is_namespace);
        self.add(Node::Import(import))
    }

    pub(super) fn dynamic_import(&mut self, source: &'a Expression<'a>) -> NodeId {
        let callee = self.add(Node::Global(Name::new("import")));
        let argument = self.expression(source);
        let loading = self.add(Node::Call { callee, this: None, arguments: [argument].into() });
        let module = if let Expression::StringLiteral(specifier) = source {
            self.import_node(&specifier.value, Style::Import, true)
        } else {
            let lost = self.add(Node::Lost(Class::DynamicCall, Name::new("import()")));
            self.or_some_module(lost, source, true)
        };
        let promise = self.add(Node::Promise(module));
        self.block([loading, promise])
    }

    /// A computed specifier that starts from this file's folder may also name a module of the project.
    pub(super) fn or_some_module(&mut self, lost: NodeId, specifier: &Expression<'_>, is_namespace: bool) -> NodeId {
        let start = known_start(specifier);
        let Some((folder, _)) = start.rsplit_once('/').filter(|_| start.starts_with('.')) else { return lost };
        let some = self.add(Node::ComputedImport(Name::new(folder), is_namespace));
        self.add(Node::Or(lost, some))
    }

    pub(super) fn import_equals(&mut self, import: &'a TSImportEqualsDeclaration<'a>) -> NodeId {
        let value = match &import.module_reference {
            TSModuleReference::ExternalModuleReference(external) => {
                self.import_node(&external.expression.value, Style::Require, false)
            }
            TSModuleReference::IdentifierReference(identifier) => self.identifier(identifier),
            TSModuleReference::QualifiedName(name) => {
                let object = self.type_name(&name.left, Node::Var);
                self.member(object, &name.right.name)
            }
        };
        let binding = self.declare(&import.id);
        self.assign_var(binding, value)
    }

    fn export(&mut self, name: &str, value: NodeId) {
        self.tree.exports.insert(Name::new(name), value);
    }

    fn note_type(&mut self, kind: ImportOrExportKind, specifier: &ExportSpecifier<'_>) {
        if kind.is_type() || specifier.export_kind.is_type() {
            self.tree.exported_types.insert(Name::new(&specifier.exported.name()));
        }
    }

    pub(super) fn module_declaration(&mut self, declaration: &'a ModuleDeclaration<'a>) -> NodeId {
        match declaration {
            ModuleDeclaration::ExportDeclaration(export) => {
                for identifier in declared_names(&export.declaration) {
                    let value = self.reference(identifier.symbol_id(), Node::Var);
                    self.export(&identifier.name, value);
                }
                return self.declaration(&export.declaration, export.span.start);
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => return self.export_default(export),
            ModuleDeclaration::TSExportAssignment(export) => {
                let (target, value) = (self.module_exports(), self.expression(&export.expression));
                return self.assign(target, value);
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    self.note_type(export.export_kind, specifier);
                    let ModuleExportName::IdentifierReference(local) = &specifier.local else { continue };
                    let value = self.identifier(local);
                    self.export(&specifier.exported.name(), value);
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let module = self.import_node(&export.source.value, Style::Import, true);
                for specifier in &export.specifiers {
                    self.note_type(export.export_kind, specifier);
                    let value = self.member(module, &specifier.local.name());
                    self.export(&specifier.exported.name(), value);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let import = self.import(&export.source.value, Style::Import, true);
                match &export.exported {
                    Some(name) => {
                        let module = self.add(Node::Import(import));
                        self.export(&name.name(), module);
                    }
                    None => self.tree.stars.push(import),
                }
            }
            ModuleDeclaration::ImportDeclaration(_) | ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
        self.add(Node::Nullish)
    }

    fn export_default(&mut self, export: &'a ExportDefaultDeclaration<'a>) -> NodeId {
        let (anchor, label) = (export.span.start, self.label("default", export.span.start));
        let holder = self.temporary();
        let (value, own_name) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) if function.id.is_some() => {
                self.function_declaration(function, anchor);
                (self.add(Node::Nullish), function.id.as_ref())
            }
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                let id = self.read_function(Callable::of_function(function), Some(label));
                (self.add(Node::Function(id)), None)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) if self.tree.is_declaration => {
                self.declared_class(class);
                (self.add(Node::Nullish), class.id.as_ref())
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                (self.class(class, Some(label.name), anchor), class.id.as_ref())
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => {
                self.interface(interface);
                (self.add(Node::Nullish), Some(&interface.id))
            }
            expression => (self.labelled(expression.to_expression(), label, Some(holder)), None),
        };
        let exported = self.var(own_name.map_or(holder, |own| BindingId::new(own.symbol_id().index())));
        self.export("default", exported);
        if own_name.is_some() { value } else { self.assign_var(holder, value) }
    }

    fn common_exports(&mut self) -> BindingId {
        let binding =
            self.tree.common_exports.unwrap_or_else(|| self.binding_in(FunctionId::TOP, Some("module.exports")));
        *self.tree.common_exports.insert(binding)
    }

    /// Whether it is `module`, as `typeof module == 'object' && module` is.
    pub(super) fn is_module(&self, mut expression: &Expression<'_>) -> bool {
        while let Expression::LogicalExpression(guarded) = expression {
            expression = &guarded.right;
        }
        let symbol = expression.get_identifier_reference().and_then(|identifier| self.symbol(identifier));
        self.is_global(expression, "module")
            || symbol.is_some_and(|symbol| self.module_aliases.contains(&BindingId::new(symbol.index())))
    }

    pub(super) fn module_exports(&mut self) -> NodeId {
        let binding = self.common_exports();
        self.var(binding)
    }

    pub(super) fn exports_alias(&mut self) -> NodeId {
        self.common_exports();
        let binding = self.exports_alias.unwrap_or_else(|| self.binding_in(FunctionId::TOP, Some("exports")));
        self.exports_alias = Some(binding);
        self.var(binding)
    }

    /// Makes the object that `exports` and `module.exports` start as, unless the file replaces it.
    pub(super) fn common_js_prologue(&mut self) -> Vec<NodeId> {
        let Some(whole) = self.tree.common_exports else { return Vec::new() };
        let is_replaced = |reader: &Self, binding| {
            reader.tree.node_ids().any(|node| {
                matches!(reader.tree[node], Node::Assign { target, .. } if reader.tree.is_var(target, binding))
                    && reader.tree.owner(node) == FunctionId::TOP
            })
        };
        let mut value = self.object(Vec::new());
        for binding in std::iter::once(whole).chain(self.exports_alias) {
            if !is_replaced(self, binding) {
                value = self.assign_var(binding, value);
            }
        }
        vec![value]
    }
}

/// What a computed path starts with, as far as the code spells it out.
fn known_start(path: &Expression<'_>) -> String {
    let text = |part: &Expression<'_>| {
        if let Expression::StringLiteral(text) = part { Some(text.value.to_string()) } else { None }
    };
    match path {
        _ if path.is_specific_id("__dirname") => "./".to_owned(),
        Expression::BinaryExpression(sum) if sum.left.is_specific_id("__dirname") => {
            format!("./{}", known_start(&sum.right))
        }
        Expression::BinaryExpression(sum) => known_start(&sum.left),
        Expression::TemplateLiteral(template) => match (&template.quasis[..], template.expressions.first()) {
            ([before, after, ..], Some(first)) if before.value.raw.is_empty() && first.is_specific_id("__dirname") => {
                format!("./{}", after.value.raw)
            }
            (pieces, _) => pieces.first().map(|piece| piece.value.raw.to_string()).unwrap_or_default(),
        },
        Expression::CallExpression(join)
            if let [first, rest @ ..] = &join.arguments[..]
                && first.as_expression().is_some_and(|it| it.is_specific_id("__dirname")) =>
        {
            let parts: Vec<_> = rest.iter().map_while(|part| text(part.as_expression()?)).collect();
            format!("./{}{}", parts.join("/"), if parts.len() < rest.len() { "/" } else { "" })
        }
        _ => text(path).unwrap_or_default(),
    }
}

pub(super) fn declared_names<'a>(declaration: &'a Declaration<'a>) -> Vec<&'a BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|declarator| declarator.id.get_binding_identifiers()).collect()
        }
        other => other.id().into_iter().collect(),
    }
}
