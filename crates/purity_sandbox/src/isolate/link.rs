//! Turns a module into a function, for `runtime/isolate/loader.js`.
//!
//! Imports become getters of an object that a `with` statement puts in scope. They stay live, and a name that a
//! recorder or a missing package does not list is still no error, as it would be for the engine's own linker.

use oxc::ast::AstKind;
use oxc::ast::ast::{Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind, Expression};
use oxc::ast::ast::{ImportDeclaration, ImportDeclarationSpecifier, ModuleDeclaration, StringLiteral};
use oxc::span::{GetSpan, Span};
use purity_js::Style;
use serde::Serialize;

use crate::edits::{Edits, Layer};
use crate::syntax::{Syntax, quoted};

pub struct Linked {
    pub code: String,
    /// Present for an ES module.
    pub links: Option<Vec<Link>>,
    /// Every specifier that is spelt out.
    pub specifiers: Vec<(String, Style)>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    specifier: String,
    imports: Vec<(String, String)>,
    exports: Vec<(String, String)>,
    exports_all: bool,
}

pub fn static_imports(syntax: &Syntax<'_>) -> Vec<String> {
    let imports = syntax.program().body.iter().filter_map(|statement| match statement.as_module_declaration()? {
        ModuleDeclaration::ImportDeclaration(import) => Some(import.source.value.to_string()),
        _ => None,
    });
    imports.collect()
}

pub fn link(syntax: &Syntax<'_>) -> Linked {
    let program = syntax.program();
    let mut linker = Linker::default();
    if let Some(hashbang) = &program.hashbang {
        linker.edits.replace(hashbang.span, "");
    }
    program.body.iter().filter_map(|statement| statement.as_module_declaration()).for_each(|it| linker.declaration(it));
    syntax.nodes().for_each(|node| linker.expression(node.kind()));

    let Linker { edits, links, own, mut specifiers } = linker;
    specifiers.extend(links.iter().map(|link| (link.specifier.clone(), Style::Import)));
    let is_module = program.source_type.is_module();
    let head = if is_module {
        let getters: Vec<_> =
            own.iter().map(|(exported, local)| format!("[{}]: () => {local}", quoted(exported))).collect();
        format!(
            "with ($scope) return async function ($purity, $module) {{ 'use strict'; $module.link({{ {} }});",
            getters.join(", ")
        )
    } else {
        "return function ($purity, $module, exports, require, module, __filename, __dirname) {".to_owned()
    };
    let code = format!("(function ($scope) {{ {head}\n{}\n}} }})", edits.apply(program.source_text));
    Linked { code, links: is_module.then_some(links), specifiers }
}

#[derive(Default)]
struct Linker {
    edits: Edits,
    links: Vec<Link>,
    /// Pairs of an exported name and a local one.
    own: Vec<(String, String)>,
    specifiers: Vec<(String, Style)>,
}

impl Linker {
    fn declaration(&mut self, declaration: &ModuleDeclaration<'_>) {
        let mut syntax = declaration.span();
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let link = self.link_to(&export.source);
                link.exports_all = export.exported.is_none();
                link.exports.extend(export.exported.iter().map(|name| (name.to_string(), "*".to_owned())));
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let names =
                    export.specifiers.iter().map(|it| (it.exported.name().to_string(), it.local.name().to_string()));
                self.link_to(&export.source).exports.extend(names);
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                self.own
                    .extend(export.specifiers.iter().map(|it| (it.exported.name().to_string(), it.local.to_string())));
            }
            ModuleDeclaration::ExportDeclaration(export) => {
                let names = match &export.declaration {
                    Declaration::VariableDeclaration(variables) => {
                        variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
                    }
                    other => Vec::from_iter(other.id()),
                };
                self.own.extend(names.iter().map(|it| (it.name.to_string(), it.name.to_string())));
                syntax.end = export.declaration.span().start;
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => return self.export_default(export),
            ModuleDeclaration::TSExportAssignment(_) | ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
        self.edits.replace(syntax, ";");
    }

    fn import(&mut self, import: &ImportDeclaration<'_>) {
        let names = import.specifiers.iter().flatten().map(|specifier| {
            let imported = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => "*",
            };
            (specifier.local().name.to_string(), imported.to_owned())
        });
        self.link_to(&import.source).imports.extend(names);
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration<'_>) {
        let name = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
            _ => None,
        };
        let keywords = Span::new(export.span.start, export.declaration.span().start);
        self.own.push(("default".to_owned(), name.map_or("$default", |name| &name.name).to_owned()));
        self.edits.replace(keywords, if name.is_some() { ";" } else { ";const $default = " });
        self.edits.wrap(Layer::Statement, export.declaration.span(), "", ";");
    }

    fn link_to(&mut self, source: &StringLiteral<'_>) -> &mut Link {
        self.links.push_mut(Link { specifier: source.value.to_string(), ..Link::default() })
    }

    fn expression(&mut self, kind: AstKind<'_>) {
        match kind {
            AstKind::ImportMeta(meta) => self.edits.replace(meta.span, "$module.meta"),
            AstKind::ImportExpression(import) => {
                self.edits.wrap(Layer::Expression, import.span, "$module.", "");
                self.note_specifier(Some(&import.source), Style::Import);
            }
            AstKind::CallExpression(call) if call.callee.is_specific_id("require") => {
                self.note_specifier(
                    call.arguments.first().and_then(|argument| argument.as_expression()),
                    Style::Require,
                );
            }
            // The engine cannot compile `f?.()` inside a `with`.
            AstKind::CallExpression(call)
                if call.optional && call.callee.without_parentheses().is_identifier_reference() =>
            {
                self.edits.wrap(Layer::Expression, call.callee.span(), "$module.same(", ")");
            }
            _ => {}
        }
    }

    fn note_specifier(&mut self, specifier: Option<&Expression<'_>>, style: Style) {
        if let Some(Expression::StringLiteral(specifier)) = specifier {
            self.specifiers.push((specifier.value.to_string(), style));
        }
    }
}
