//! What the source shows about a date: whether its text names a time zone, and whether it is there at all.

use purity_ir::Name;

use super::Lowerer;
use super::arguments::Given;
use crate::link::{In, Linker, Type, Value};
use crate::tree::{Annotation, FunctionId, Key, Node, NodeId, Operator, Tree};

impl Lowerer<'_> {
    /// Whether text may be read in the machine's time zone, by what is seen of it.
    pub(super) fn is_local_time(&self, text: NodeId) -> bool {
        let is_local = |&source: &NodeId| self.type_of(source).is("Array") || is_local(&self.outline(source));
        self.tree.sources(text).iter().any(is_local)
    }

    pub(super) fn is_zoned_time(&self, text: NodeId) -> bool {
        let is_zoned = |outline: String| names_zone(&outline) || is_iso_date(&outline);
        self.tree.sources(text).into_iter().map(|source| self.outline(source)).all(is_zoned)
    }

    /// The end of a text, with `_` for each piece that is not written out.
    fn outline(&self, text: NodeId) -> String {
        let piece = |&part: &NodeId| if let Value::Text(Some(text)) = self.value(part) { text.as_str() } else { "_" };
        match &self.tree[self.tree.origin(text)] {
            Node::Operation(Operator::Add, parts) => parts.iter().map(piece).collect(),
            Node::Operation(Operator::Template, parts) => parts.last().map(piece).unwrap_or_default().to_owned(),
            Node::Call { callee, arguments, .. } => {
                match (self.tree.named_member(*callee).map(|(_, name)| name.as_str()), &arguments[..]) {
                    (Some("replace" | "replaceAll"), [old, _]) if piece(old) == "Z" => "_T_".to_owned(),
                    (Some("join"), [between]) | (Some("replace" | "replaceAll"), [_, between]) => {
                        format!("_{}_", piece(between))
                    }
                    _ => "_".to_owned(),
                }
            }
            _ => piece(&text).to_owned(),
        }
    }

    /// Whether it is `undefined`, or is declared to be optional and never tested.
    pub(super) fn may_be_undefined(&self, node: NodeId) -> bool {
        let is_optional = |declared: Option<&Annotation>| declared.is_some_and(Annotation::is_optional);
        let may_be_left_out = |&source: &NodeId| match self.tree[source] {
            Node::Var(binding) => is_optional(self.tree[binding].declared.as_ref()),
            Node::Member(object, Key::Named(name)) if let Type::Shape(shape) = self.type_of(object) => {
                self.linker.lineage(shape).members(name).any(|(_, member)| is_optional(member.declared.as_ref()))
            }
            Node::If { .. } => self.tree.sources(source).iter().any(|&it| matches!(self.tree[it], Node::Nullish)),
            _ => false,
        };
        matches!(self.tree[node], Node::Nullish)
            || [node, self.tree.origin(node)].iter().any(may_be_left_out) && !is_tested(self.tree, node)
    }

    /// `undefined` is no value that could be followed, so a call that leaves a helper's date out is charged itself.
    pub(super) fn note_omitted_date(&mut self, call: NodeId, helper: In<FunctionId>, given: Given<'_>) {
        let (Given::Listed(listed), true) = (given, helper.module.is_project) else { return };
        let is_left_out = |index: usize| listed.get(index).is_none_or(|&it| self.may_be_undefined(it));
        let is_spread = listed.iter().any(|&it| matches!(self.tree[it], Node::Spread(_)));
        let mut positions = 0..helper.get().parameters.len();
        if !is_spread && positions.any(|index| is_left_out(index) && formats(self.linker, helper, index, MOST_HELPERS))
        {
            self.at(call).call(Name::new("get:DateFormatter.prototype.#present"), []);
        }
    }
}

/// How many functions a missing date is followed through.
const MOST_HELPERS: u8 = 4;

/// Whether a function hands a parameter, untested, to a formatter of dates.
fn formats(linker: &Linker, function: In<FunctionId>, index: usize, depth: u8) -> bool {
    let (module, tree) = (function.module, function.module.tree());
    let Some(&Some(parameter)) = function.get().parameters.get(index) else { return false };
    let has_default = || tree.values(parameter).any(|value| matches!(tree[value], Node::Or(..)));
    if depth == 0 || !tree[parameter].escapes || has_default() {
        return false;
    }
    tree.nodes_in(function.id).any(|node| {
        let Node::Call { callee, ref arguments, .. } = tree[node] else { return false };
        let Some(position) = arguments.iter().position(|&it| tree.is_var(it, parameter)) else { return false };
        let is_formatted = match (linker.value(module, callee), tree.named_member(callee)) {
            (Value::Function(next), _) => next != function && formats(linker, next, position, depth - 1),
            (_, Some((object, name))) => {
                matches!(&*name, "format" | "formatToParts") && is_date_formatter(linker, module.at(object))
            }
            _ => false,
        };
        is_formatted && !is_tested(tree, arguments[position])
    })
}

fn is_date_formatter(linker: &Linker, In { module, id }: In<NodeId>) -> bool {
    linker.type_of(module, id).is("DateFormatter")
        || matches!(module.tree()[module.tree().origin(id)], Node::Call { callee, .. }
            if linker.value(module, callee).is_builtin("Intl.DateTimeFormat"))
}

/// Whether the function that a name is in tests it, or gives it a default.
fn is_tested(tree: &Tree, name: NodeId) -> bool {
    let spelling = tree.spelling(name);
    let is_same = |&other: &NodeId| spelling.is_some() && tree.spelling(other) == spelling;
    let span = &tree[tree.owner(name)].span;
    tree.node_ids().filter(|&node| tree[tree.owner(node)].span.contains(&span.start)).any(|node| match &tree[node] {
        Node::If { test, .. } | Node::And(test, _) | Node::Or(test, _) => is_same(test),
        Node::Assign { target, value, .. } => is_same(target) && matches!(tree[*value], Node::Or(..)),
        Node::Operation(_, operands) => operands.iter().any(is_same),
        _ => false,
    })
}

/// Only a date in ISO's form, with no time, is taken to be in UTC.
fn is_local(outline: &str) -> bool {
    // What is put in straight after a whole time may be its zone.
    let may_end_in_zone = outline.contains(':') && outline.ends_with('_') && !outline.ends_with(":_");
    let is_other_form = if outline.contains('_') {
        outline.contains([':', '/', ' ', ',']) || outline.contains("T_")
    } else {
        outline.contains(|c: char| c.is_ascii_digit()) && !is_iso_date(outline)
    };
    is_other_form && !may_end_in_zone && !names_zone(outline) && !outline.ends_with("T__")
}

fn names_zone(outline: &str) -> bool {
    let has_offset = outline.rsplit_once(['+', '-']).is_some_and(|(start, _)| start.contains([':', 'T']));
    has_offset || outline.ends_with('Z') || outline.contains("GMT") || outline.contains("UTC")
}

fn is_iso_date(text: &str) -> bool {
    let is_number =
        |(piece, length): (&str, usize)| piece.len() == length && piece.bytes().all(|it| it.is_ascii_digit());
    text.split('-').count() <= 3 && text.split('-').zip([4, 2, 2]).all(is_number)
}
