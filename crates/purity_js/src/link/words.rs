//! The few strings that an expression may be, by its value or by a type such as `'en' | 'de'`.

use purity_ir::Name;

use super::{Export, Linker, Module, Value};
use crate::tree::{Annotation, Key, Node, NodeId};

/// How many aliases and unions, one within another, are looked through.
const DEEPEST: u8 = 6;

impl Linker {
    /// `None` if it may also be something else, such as `undefined`.
    pub fn possible_texts(&self, module: Module, node: NodeId) -> Option<Vec<Name>> {
        let tree = module.tree();
        match (self.value(module, node), &tree[node]) {
            (Value::Text(Some(text)), _) => Some(vec![text]),
            (_, &Node::Var(binding)) if !tree[binding].may_be_unset => {
                self.words(module, tree[binding].declared.as_ref()?, DEEPEST)
            }
            (_, &Node::If { then, otherwise, .. }) => {
                Some([self.possible_texts(module, then)?, self.possible_texts(module, otherwise)?].concat())
            }
            _ => None,
        }
    }

    fn words(&self, module: Module, ty: &Annotation, depth: u8) -> Option<Vec<Name>> {
        let (tree, depth) = (module.tree(), depth.checked_sub(1)?);
        match ty {
            Annotation::Word(word) => Some(vec![*word]),
            Annotation::Union(options) => {
                Some(options.iter().map(|it| self.words(module, it, depth)).collect::<Option<Vec<_>>>()?.concat())
            }
            Annotation::Named(name, _) => {
                let alias = match tree[*name] {
                    Node::TypeName(alias) => module.at(alias),
                    Node::Member(import, Key::Named(name))
                        if let Value::Module { module, is_namespace } = self.value(module, import)
                            && let Export::Binding(alias) = self.export(module, is_namespace, name) =>
                    {
                        alias
                    }
                    _ => return None,
                };
                self.words(alias.module, alias.module.tree()[alias.id].definition.as_ref()?, depth)
            }
            _ => None,
        }
    }
}
