//! What a template does, as JavaScript. `$framework` names nothing, so what is passed to it counts as lost.

use std::collections::BTreeSet;

use oxc::syntax::identifier::{is_identifier_name, is_identifier_part};
use oxc::syntax::keyword::is_reserved_keyword;

use super::markup::Dialect;

pub(super) struct Template {
    dialect: Dialect,
    /// Each with the offset that it comes from.
    statements: Vec<(usize, String)>,
    /// The names that loops and slots declare.
    locals: BTreeSet<String>,
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_identifier_part(c))
        .filter(|word| is_identifier_name(word) && !is_reserved_keyword(word) && !["eval", "arguments"].contains(word))
}

impl Template {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, statements: Vec::new(), locals: BTreeSet::new() }
    }

    pub fn attribute(&mut self, offset: usize, tag: &str, name: &str, value: &str) {
        let value = &if self.dialect == Dialect::Vue { without_entities(value) } else { value.to_owned() };
        let is = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let is_component =
            tag.starts_with(char::is_uppercase) || tag.contains(['-', '.', ':']) || matches!(tag, "component" | "slot");
        let code = match self.dialect {
            _ if value.trim().is_empty() || is(&["#", "v-slot", "let:"]) => return,
            Dialect::Vue if is(&["@", "v-on:"]) => handler(value),
            Dialect::Vue if is(&["v-model"]) || name.split('.').any(|part| part == "sync") => {
                handler(&format!("{value} = $event"))
            }
            Dialect::Vue if name == "v-for" => {
                let (pattern, list) =
                    value.split_once(" in ").or_else(|| value.split_once(" of ")).unwrap_or(("", value));
                self.each(pattern, list)
            }
            Dialect::Vue if !is(&[":", "v-"]) => return,
            Dialect::Svelte if is(&["bind:"]) && !value.contains("=>") => format!("{value} = $framework({value});"),
            _ if is(&["v-if", "v-else", "v-show", "v-text", "v-html", ":key", ":class", ":style"]) => {
                format!("[{value}\n];")
            }
            _ if is_component || is(&["on", "use:", ":on"]) || is(&["v-"]) && !is(&["v-bind"]) => {
                format!("$framework({}\n);", value.trim_start_matches("@attach"))
            }
            _ => format!("[{}\n];", value.trim_start_matches("@attach")),
        };
        self.statements.push((offset, code));
    }

    pub fn expression(&mut self, offset: usize, code: &str) {
        let (keyword, rest) = code.trim().split_once(char::is_whitespace).unwrap_or((code.trim(), ""));
        let code = match keyword {
            _ if self.dialect == Dialect::Vue || !keyword.starts_with(['#', ':', '@', '/']) => format!("[{code}\n];"),
            "#each" => {
                let (list, pattern) = rest.rsplit_once(" as ").unwrap_or((rest, ""));
                self.each(pattern.split(" (").next().unwrap_or(pattern), list)
            }
            "#await" | "@render" => {
                let subject = [" then", " catch"].iter().find_map(|word| rest.split_once(word)).map_or(rest, |it| it.0);
                let passed = subject.split_once('(').filter(|_| keyword == "@render");
                passed.map_or_else(
                    || format!("$framework({subject});"),
                    |(_, arguments)| format!("$framework({arguments};"),
                )
            }
            "@const" => {
                self.locals.extend(words(rest.split('=').next().unwrap_or_default()).map(str::to_owned));
                format!("({rest}\n);")
            }
            "#if" | "#key" | "@html" => format!("[{rest}\n];"),
            ":else" => format!("[{}\n];", rest.trim_start().trim_start_matches("if")),
            _ => return,
        };
        self.statements.push((offset, code));
    }

    /// Each name in the pattern may be an item, or a part of one.
    fn each(&mut self, pattern: &str, list: &str) -> String {
        let names =
            if pattern.contains(['{', '[']) { words(pattern).collect() } else { Vec::from_iter(words(pattern).next()) };
        let value = if pattern.contains(['{', '[']) { "Object.values($item)[0]" } else { "$item" };
        self.locals.extend(words(pattern).map(str::to_owned));
        let assignments: Vec<_> = names.iter().map(|name| format!("{name} = {value};")).collect();
        format!(
            "for (const $item of [...({list}), ...Object.values({list}), ...({list}).value]) {{ {} }}",
            assignments.concat()
        )
    }

    /// The whole function, in pieces. A local starts as the script's variable of that name, which it hides in part.
    pub fn finish(mut self, scripts: &str) -> Vec<(usize, String)> {
        if self.dialect == Dialect::Svelte {
            // `$cart` stands for the value of the store `cart`, and may be assigned.
            let codes = self.statements.iter().map(|(_, code)| code.as_str()).chain([scripts]);
            let stores: BTreeSet<_> =
                codes.flat_map(words).filter_map(|word| word.strip_prefix('$')).flat_map(words).collect();
            self.statements.push((0, format!("$framework({});", Vec::from_iter(stores).join(", "))));
        }
        let locals = Vec::from_iter(self.locals).join(", ");
        let (start, end) = (format!(";export {{}}; async ($event) => (({locals}) => {{"), format!("}})({locals});"));
        [vec![(0, start)], self.statements, vec![(0, end)]].concat()
    }
}

fn without_entities(text: &str) -> String {
    text.replace("&quot;", "\"").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// The same statements, on the values of those of their variables that are refs.
fn unwrapped(code: &str) -> String {
    let names = Vec::from_iter(words(code).collect::<BTreeSet<_>>());
    let values: Vec<_> = names.iter().map(|name| format!("{name}.value")).collect();
    format!("(({}) => {{ {code}\n}})({});", names.join(", "), values.join(", "))
}

/// Vue unwraps refs in a template, so `count++` may write `count.value`.
fn handler(code: &str) -> String {
    let trimmed = code.trim();
    let is_part_of_path = |c| is_identifier_part(c) || c == '.';
    let head = trimmed.split_once("=>").map(|(head, _)| head.trim_start_matches("async").trim());
    let is_arrow = head.is_some_and(|head| head.starts_with('(') && head.ends_with(')') || is_identifier_name(head));
    let is_function = is_arrow || trimmed.starts_with("function") || trimmed.starts_with("async function");
    let call = if is_function || trimmed.chars().all(is_part_of_path) {
        format!("({code}\n)($event)")
    } else {
        code.to_owned()
    };
    let is_written = |&(at, word): &(usize, &str)| {
        let (before, after) = (code[..at].trim_end(), code[at + word.len()..].trim_start());
        let assigns = after.trim_start_matches(['+', '-', '*', '/', '|', '&', '?']).strip_prefix('=');
        let counts = ["++", "--"].iter().any(|sign| after.starts_with(sign) || before.ends_with(sign));
        !before.ends_with('.') && (counts || assigns.is_some_and(|rest| !rest.starts_with(['=', '>'])))
    };
    let places = words(code).map(|word| (word.as_ptr().addr() - code.as_ptr().addr(), word));
    let writes: Vec<_> = places.filter(is_written).map(|(_, word)| format!("{word}.value = $event;")).collect();
    format!("$framework(async () => {{ {} {call}\n; {} }});", writes.concat(), unwrapped(&call))
}
