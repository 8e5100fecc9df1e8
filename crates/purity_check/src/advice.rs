//! What would settle a lost trail.

use purity_engine::Witness;
use purity_frontend::Frontend;
use purity_ir::Class;

pub fn advice(frontend: &dyn Frontend, lost: &Witness) -> String {
    let holder = lost.chain.last().map_or("the function", |link| link.function.as_str());
    let known = format!("say what `{holder}` does under `[known]` in purity.toml");
    if lost.origin.starts_with("reads ") {
        return format!("pass the object in as an argument, hand other code a copy of it, or {known}");
    }
    if lost.is_too_complex {
        return format!("split it into simpler functions, or {known}");
    }
    frontend.advice(lost.class, &lost.origin).unwrap_or_else(|| match lost.class {
        Class::DynamicCall => format!("name the target in the code, or {known}"),
        Class::HigherOrder => format!("pass the function as an argument, or {known}"),
        _ => format!("supply the missing code with `--deps`, or {known}"),
    })
}
