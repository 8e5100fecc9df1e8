//! The arguments of a call, and a function's own `arguments`.

use purity_ir::{Arguments, Field, Var};

use super::{FORWARDED, Lowerer, Values};
use crate::tree::{BindingId, Key, Node, NodeId};

/// The arguments of a call, as the source has them.
#[derive(Clone, Copy)]
pub(super) enum Given<'a> {
    Listed(&'a [NodeId]),
    /// The array that `apply` is handed.
    Array(NodeId),
}

impl Lowerer<'_> {
    pub(super) fn arguments(&mut self, given: Given<'_>) -> Arguments {
        let mut arguments = Arguments::default();
        match given {
            Given::Array(list) => self.spread(list, &mut arguments),
            Given::Listed(nodes) => {
                for &node in nodes {
                    match (&self.tree[node], arguments.spread) {
                        (Node::Spread(list), None) => self.spread(*list, &mut arguments),
                        (_, None) => arguments.fixed.push(self.passed(node)),
                        // After a spread, nothing has a known position.
                        (_, Some(spread)) => {
                            let value = self.var(node);
                            arguments.spread = Some(self.builder.join([spread, value]));
                            let forwarded = arguments.fixed.iter_mut().skip(
                                nodes.iter().take_while(|&&it| !matches!(self.tree[it], Node::Spread(_))).count(),
                            );
                            forwarded.for_each(|earlier| *earlier = self.builder.join([*earlier, value]));
                        }
                    }
                }
            }
        }
        arguments
    }

    fn spread(&mut self, list: NodeId, arguments: &mut Arguments) {
        arguments.spread = Some(match self.untouched_arguments(list) {
            Some(first) => {
                arguments.fixed.extend((0..FORWARDED).map(|index| self.argument(list, first, index)));
                self.builder.rest(first + FORWARDED)
            }
            None => self.elements(list).unwrap_or(self.nothing),
        });
    }

    /// `arguments[1]` is just a parameter.
    pub(super) fn argument_at(&mut self, list: NodeId, key: Key) -> Values {
        let Key::Index(index @ 0..64) = key else { return None };
        let first = self.untouched_arguments(list)?;
        Some(self.argument(list, first, index))
    }

    /// The index of the first parameter in a list of arguments that nothing can change.
    pub(super) fn untouched_arguments(&self, list: NodeId) -> Option<u16> {
        let Node::Var(binding) = self.tree[list] else { return None };
        let Node::Rest(from) = self.tree[self.tree.only_value(binding)?] else { return None };
        let is_own = self.tree[binding].owner == Some(self.function);
        (is_own && !self.tree[binding].escapes).then_some(self.this_index + 1 + from)
    }

    /// The argument at an index, from 0, as `arguments` has it: outside strict mode, it follows the parameter.
    pub(super) fn argument(&mut self, list: NodeId, first: u16, index: u16) -> Var {
        let (code, given) = (&self.tree[self.function], self.builder.param(first + index));
        let is_mirror = code.is_sloppy && code.arguments.is_some_and(|arguments| self.tree.is_var(list, arguments));
        let parameter = code.parameters.get(usize::from(index)).copied().flatten();
        let assigned =
            parameter.filter(|&it| is_mirror && self.tree[it].writes.len() > 1).and_then(|it| self.stored(list, it));
        self.join(Some(given), assigned).unwrap_or(given)
    }

    /// Outside strict mode, assigning an element of `arguments` assigns a parameter.
    pub(super) fn mirrored(&mut self, binding: BindingId) -> Values {
        let code = &self.tree[self.function];
        let arguments = code.arguments.filter(|&it| code.is_sloppy && self.tree[it].has_assigned_parts)?;
        let arguments = code.parameters.contains(&Some(binding)).then(|| self.local(arguments))??;
        Some(self.load(arguments, Field::Element))
    }
}
