//! The ways out of a function.

use crate::link::Type;
use purity_ir::{Class, Field, Mode, Name, Party};

use super::{Lowerer, Values};
use crate::runtime::{Symbol, emit};
use crate::tree::{Node, NodeId, Operator};

impl Lowerer<'_> {
    pub(super) fn returned(&mut self, node: NodeId, value: NodeId) -> Values {
        match (self.lower(value), self.outcome) {
            (Some(values), Some(outcome)) => {
                self.start_if_lazy(value, &self.type_of(value));
                let values = emit::awaited(self.at(node), values);
                self.builder.copy(outcome, values);
            }
            (Some(values), None) => self.at(node).ret(values),
            (None, _) => {}
        }
        self.leave()
    }

    pub(super) fn thrown(&mut self, node: NodeId, value: NodeId) -> Values {
        self.is_wording_error = matches!(self.tree[value], Node::New { ref arguments, .. } if arguments.iter().all(|&it| self.only_joins_text(it)));
        match self.tree[value] {
            // Every `catch` allows for such an error, so callers are spared the object.
            Node::New { callee, ref arguments }
                if let [message] = arguments[..]
                    && matches!(self.tree[callee], Node::Global(_))
                    && self.value(callee).is_builtin("Error") =>
            {
                emit::mention(self.linker, &mut self.builder, Name::new("Error"));
                self.lower(message);
            }
            _ => {
                let value = self.var(value);
                self.at(node).throw(value);
            }
        }
        self.is_wording_error = false;
        self.leave()
    }

    /// Whether it only puts names and the results of `toLocaleString` and its kin together, so that no choice hangs on those.
    fn only_joins_text(&self, node: NodeId) -> bool {
        match self.tree[node] {
            Node::Operation(Operator::Add | Operator::Template, ref parts) => {
                parts.iter().all(|&it| self.only_joins_text(it))
            }
            Node::Call { callee, ref arguments, .. } => self.tree.named_member(callee).is_some_and(|(object, name)| {
                name.starts_with("toLocale") && self.is_name(object) && arguments.is_empty()
            }),
            Node::Text(_) | Node::Number => true,
            _ => self.is_name(node),
        }
    }

    /// If a locale or a zone that is used here can only word an error, notes that and says so.
    pub(super) fn words_error(&mut self, origin: &str) -> bool {
        if self.is_wording_error {
            self.builder.effect(
                Class::System,
                Mode::Words,
                Some(format!("{origin} in the message of an error").into()),
            );
        }
        self.is_wording_error
    }

    pub(super) fn awaited(&mut self, node: NodeId, promise: NodeId) -> Values {
        let values = self.lower(promise)?;
        self.start_if_lazy(promise, &self.type_of(promise));
        // A call has thrown what its promise is rejected with, but one that was kept may have been rejected anywhere.
        if !matches!(self.tree[promise], Node::Call { .. }) {
            let reason = self.load_at(node, values, Field::hidden("rejected"));
            self.builder.throw(reason);
        }
        Some(emit::awaited(self.at(node), values))
    }

    /// A call that gives a query has been charged with running it.
    pub(super) fn start_if_lazy(&mut self, node: NodeId, ty: &Type) {
        if self.module.is_project && !matches!(self.tree[node], Node::Call { .. }) && self.linker.is_lazy(ty) {
            self.at(node).lose(Class::Unknown, Some("what a package does when its value is awaited".into()));
        }
    }

    pub(super) fn yielded(&mut self, node: NodeId) -> Values {
        let value = self.var(node);
        self.builder.copy(self.outcome?, value);
        let [sent, thrown] =
            ["sent", "thrown"].map(|slot| self.load(self.result.unwrap_or(self.nothing), Field::hidden(slot)));
        self.builder.throw(thrown);
        let is_await = self.stands_for_async_function();
        let other = if is_await { emit::awaited(&mut self.builder, value) } else { self.builder.opaque(None) };
        // The value of `yield*` is what the other generator returns, which counts among its elements.
        let delegated = matches!(self.tree[node], Node::Elements(_)).then_some(value);
        Some(self.builder.join([sent, other].into_iter().chain(delegated)))
    }

    /// Compilers turn `await` into `yield`, in a generator that they hand to a helper. A package may have renamed that.
    fn stands_for_async_function(&self) -> bool {
        let context = self.tree[self.function].node.and_then(|node| self.tree.contexts.get(&node));
        let Some(&Node::Call { callee, .. }) = context.map(|&context| &self.tree[context]) else { return false };
        let is_helper = |name: String| ["awaiter", "async", "Async"].iter().any(|word| name.contains(word));
        !self.module.is_project || self.tree.spelling(callee).is_some_and(is_helper)
    }

    /// An async function or a generator is still running when its call has returned. That counts as a later call with
    /// the same arguments.
    pub(super) fn go_on_later(&mut self) {
        let function = self.module.at(self.function);
        let closure = match self.this_index {
            0 => self.builder.constant(self.linker.name(Symbol::Function(function))),
            _ => self.own_closure(),
        };
        let (this, arguments) = (self.builder.param(self.this_index), self.builder.rest(self.this_index + 1));
        let ty = if function.get().is_generator { "Resumption" } else { "Pending" };
        let parts = [closure, this, arguments, self.result.unwrap_or(self.nothing)];
        let call = self.builder.new_frozen(Name::new(ty), (0..).map(Field::Capture).zip(parts).collect());
        self.builder.give(call, Party::Later);
    }
}
