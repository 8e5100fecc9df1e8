//! Models that hold only where an argument is written out at the call, as in `DateTime.from_naive(time, "Etc/UTC")`.

use purity_ir::Name;

use super::Lowering;
use super::graph::{Node, Value};
use crate::format::Term;
use crate::types::function_name_type;

impl Lowering<'_> {
    /// Calls the first variant of a function's model that the arguments fit.
    pub(super) fn call_variant(&mut self, function: Name, arguments: &[Value]) -> Option<Value> {
        if let Some(variant) = self.beam.knowledge.variants(function).find(|variant| variant.takes_key()) {
            // The key becomes part of a function's name, and `__struct__` would change a map's type.
            let is_plain =
                |key: &&str| key.chars().all(|it| it.is_alphanumeric() || "_?".contains(it)) && !key.starts_with("__");
            let key = self.atom(*arguments.get(variant.position)?).filter(is_plain)?;
            return Some(self.call(format!("{} {key}", variant.model).into(), arguments));
        }
        let variant = self.beam.knowledge.variants(function).find(|variant| {
            let words = arguments.get(variant.position).map(|&argument| self.words(argument)).unwrap_or_default();
            words.iter().any(|word| variant.fits(word))
        })?;
        let mut arguments = arguments.to_vec();
        if variant.takes_atom() {
            let atom = function_name_type(self.atom(arguments[variant.position])?);
            arguments[variant.position] = self.graph.add(Node::Constant(atom));
        }
        Some(self.call(variant.model, &arguments))
    }

    /// An atom or a text is one word. A list has one for each flag, and `KEY` and `KEY=VALUE` for each option.
    fn words(&self, mut value: Value) -> Vec<String> {
        let mut words = Vec::new();
        while let Node::Cons(head, tail) = *self.graph.node(value) {
            match *self.graph.node(head) {
                Node::Object(ty, ref pair) if ty.starts_with("pair") => {
                    add_option(&mut words, self.word(pair[0].1), self.word(pair[1].1));
                }
                Node::Literal(index) if let Some(item) = self.unit.module.literal(index) => add_item(&mut words, &item),
                Node::Atom(_) => words.extend(self.word(head)),
                // It may be an option that hides those after it.
                _ => return words,
            }
            value = tail;
        }
        words.extend(self.word(value));
        if let Node::Literal(index) = *self.graph.node(value) {
            self.unit.module.literal(index).iter().flat_map(Term::list).for_each(|item| add_item(&mut words, item));
        }
        words
    }

    fn word(&self, value: Value) -> Option<String> {
        match *self.graph.node(value) {
            Node::Literal(index) => word(&self.unit.module.literal(index)?),
            _ => self.atom(value).map(str::to_owned),
        }
    }
}

fn word(term: &Term) -> Option<String> {
    match term {
        Term::Atom(text) => Some(text.to_string()),
        Term::Binary(bytes) => String::from_utf8(bytes.to_vec()).ok(),
        Term::Integer(number) => Some(number.to_string()),
        _ => term.text(),
    }
}

fn add_item(words: &mut Vec<String>, item: &Term) {
    match item.tuple() {
        [key, value] => add_option(words, word(key), word(value)),
        _ => words.extend(item.atom().map(str::to_owned)),
    }
}

/// Of two options with one key, the first counts.
fn add_option(words: &mut Vec<String>, key: Option<String>, value: Option<String>) {
    if let Some(key) = key.filter(|key| !words.contains(key)) {
        words.extend(value.map(|value| format!("{key}={value}")));
        words.push(key);
    }
}
