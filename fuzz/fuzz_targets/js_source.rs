//! Reads and lowers a file of JavaScript or TypeScript, with its comments' types and claims. `js/seed` makes a corpus.
//! The front end keeps what it loads for the life of the process, so pass `-- -fork=1 -ignore_ooms=1`.

#![no_main]

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use purity_frontend::{Frontend, Holds, Trust};
use purity_ir::{Access, Field, Name, Op, Program, Receiver, verify};
use purity_js::{Host, JavaScript, Resolution, Standing, Style};

/// Every relative import leads back to the one file.
struct OneFile(String);

impl Host for OneFile {
    fn read(&self, _file: &Path) -> Result<String, String> {
        Ok(self.0.clone())
    }

    fn resolve(&self, from: &Path, specifier: &str, _style: Style) -> Resolution {
        match specifier {
            _ if specifier.starts_with('.') => Resolution::File(from.to_owned()),
            _ if specifier.starts_with("node:") => Resolution::Builtin(specifier.to_owned()),
            _ => Resolution::NotFound,
        }
    }

    fn drops_type_imports(&self, _file: &Path) -> bool {
        false
    }

    fn declarations(&self, _from: &Path, _specifier: &str) -> Option<PathBuf> {
        None
    }

    fn standing(&self, _file: &Path) -> Standing {
        Standing::Named
    }

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn package(&self, _file: &Path) -> Option<PathBuf> {
        None
    }

    fn release(&self, _: &Path) -> Option<(String, String)> {
        None
    }

    fn scripts_below(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn depends_on(&self, _package: &Path, _other: &Path) -> bool {
        false
    }

    fn display(&self, file: &Path) -> String {
        file.display().to_string()
    }

    fn is_declared_inert(&self, _file: &Path) -> bool {
        true
    }
}

/// The functions that the engine might ask for next, if the latest type that a body mentions were that of every value.
fn reached(program: &JavaScript, instructions: impl Iterator<Item = Op>) -> Vec<Name> {
    let (mut found, mut receiver) = (Vec::new(), Receiver::Declared(None));
    for op in instructions {
        let accessor = |field: Field, access| program.accessor(receiver, field, access);
        match op {
            Op::Const { ty, .. } => receiver = Receiver::Exact(ty),
            Op::New { object, .. } => receiver = Receiver::Exact(object.ty),
            Op::Cast { ty, .. } => receiver = Receiver::Declared(program.narrow(receiver, ty)),
            Op::Call { function, .. } => found.push(function),
            Op::Global { name, .. } => found.extend(program.initialiser(name)),
            Op::Load { field, .. } => found.extend(accessor(field, Access::Get)),
            Op::Store { field, .. } => found.extend(accessor(field, Access::Set)),
            Op::Send { selector, .. } => {
                found.extend(program.dispatch(receiver, selector).targets.iter().map(|target| target.function));
            }
            _ => {}
        }
    }
    found
}

fn lower_all(program: &JavaScript) {
    let entries: Vec<_> = program.entries().iter().chain(&program.offered()).map(|entry| entry.function).collect();
    let discarded = program.discarded().into_iter().map(|discarded| discarded.call);
    let mut pending: Vec<_> = entries.iter().copied().chain(discarded).collect();
    let mut seen = HashSet::new();
    while let Some(function) = pending.pop() {
        if seen.insert(function) {
            let callers = program.callers(function).unwrap_or_default();
            pending.extend(callers.by_name.into_iter().chain(callers.by_value.into_iter().map(|(_, maker)| maker)));
            let body = program.body(function);
            verify(&body).unwrap();
            pending.extend(reached(program, body.instructions.into_iter().map(|instruction| instruction.op)));
        }
    }
    let holds = |function| Holds {
        function,
        pure: true,
        side_effect_free: true,
        deterministic: true,
        conditional: false,
        is_wanted: true,
    };
    let all_pure: Vec<_> = entries.into_iter().map(holds).collect();
    drop((program.claims(Trust::default()), program.suggest(&all_pure)));
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    for name in ["a.js", "a.tsx", "a.vue", "a.svelte"] {
        let file = PathBuf::from(name);
        lower_all(&JavaScript::new(Box::new(OneFile(source.to_owned())), &[file], BTreeMap::new()));
    }
});
