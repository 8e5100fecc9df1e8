//! How users spell the parts of globals and of arguments.

use purity_ir::{Body, Field, Name, Program};

use super::verdict::position;
use crate::domain::node::Node;

/// What these fields lead to, from a global.
pub fn spell_cell(program: &dyn Program, global: Name, path: &[Field]) -> String {
    let global = program.display(global);
    match path.split_first() {
        Some((Field::Named(name), rest)) => {
            format!("{} in {global}", spell_path(program, &program.display(*name), rest))
        }
        _ => spell_path(program, &global, path),
    }
}

/// Internal slots mean nothing to users, so the path stops at the first.
pub fn spell_path(program: &dyn Program, root: &str, path: &[Field]) -> String {
    let mut spelt = root.to_owned();
    for field in path {
        match field {
            Field::Named(name) => spelt.extend([".", &program.display(*name)]),
            Field::Element | Field::Position(_) | Field::Any => spelt.push_str("[]"),
            Field::Deep => return format!("something in {spelt}"),
            Field::Base | Field::Prototype => {}
            Field::Hidden(_) | Field::Capture(_) => break,
        }
    }
    spelt
}

pub fn spell_root(body: &Body, root: Node) -> String {
    let named = match root.parameter().map(|parameter| position(body.receivers, parameter)) {
        Some(Ok(position)) => format!("argument {position}"),
        Some(Err(receiver)) => receiver.to_owned(),
        None => "a callback".to_owned(),
    };
    if matches!(root, Node::Result { .. }) { format!("a result of {named}") } else { named }
}
