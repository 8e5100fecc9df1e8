//! Decodes and lowers a class file, and finds its claims. Seed it with any classes. The front end keeps
//! what it loads for the life of the process, so pass `-- -fork=1 -ignore_ooms=1`.

#![no_main]

use std::collections::HashSet;

use purity_frontend::{Frontend, Trust, Unchecked};
use purity_ir::{Name, Op, Program, Receiver, verify};
use purity_jvm::{ClassFiles, Compiled, Input, Jvm, Platform, SourceFile, Sources};

struct OneClass(Vec<u8>);

impl ClassFiles for OneClass {
    fn count(&self) -> usize {
        1
    }

    fn location(&self, _index: usize) -> String {
        String::new()
    }

    fn read(&self, _index: usize) -> Result<Vec<u8>, String> {
        Ok(self.0.clone())
    }
}

struct Nothing;

impl Platform for Nothing {
    fn package(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    fn class(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }
}

impl Sources for Nothing {
    fn find(&self, _library: usize, _path: &str) -> Option<SourceFile> {
        None
    }

    fn read(&self, _file: &SourceFile) -> Option<String> {
        None
    }

    fn unbuilt(&self, _compiled: &[Compiled]) -> Vec<Unchecked> {
        Vec::new()
    }
}

/// The functions that the engine would ask for next.
fn reached(jvm: &Jvm, op: &Op) -> Vec<Name> {
    match *op {
        Op::Call { function, .. } => vec![function],
        Op::Global { name, .. } => jvm.initialiser(name).into_iter().collect(),
        Op::Send { selector, .. } => {
            jvm.dispatch(Receiver::Declared(None), selector).targets.iter().map(|target| target.function).collect()
        }
        _ => Vec::new(),
    }
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let jvm = Jvm::new(Input {
        project: vec![Box::new(OneClass(file.to_vec()))],
        siblings: Vec::new(),
        dependencies: Vec::new(),
        platform: Box::new(Nothing),
        sources: Box::new(Nothing),
        known: std::collections::BTreeMap::new(),
        skipped: Vec::new(),
        warnings: Vec::new(),
    });
    let mut pending: Vec<_> = jvm.entries().iter().map(|entry| entry.function).collect();
    let mut seen = HashSet::new();
    while let Some(function) = pending.pop() {
        if seen.insert(function) {
            let body = jvm.body(function);
            verify(&body).unwrap();
            pending.extend(body.instructions.iter().flat_map(|instruction| reached(&jvm, &instruction.op)));
        }
    }
    drop((jvm.claims(Trust::default()), jvm.discarded()));
});
