//! Runs the whole front end on one file in memory. The fuzz target uses this too.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::sync::{Arc, LazyLock};

use purity_beam::{Beam, Files, Knowledge, Listing, Tier};
use purity_frontend::{Frontend, Trust, Unchecked};
use purity_ir::{Name, Op, Program, Receiver, verify};

/// Reading the models takes far longer than reading a small file.
static KNOWLEDGE: LazyLock<Arc<Knowledge>> = LazyLock::new(|| Arc::new(Knowledge::new(BTreeMap::new(), &[])));

struct InMemory(Vec<u8>);

impl Files for InMemory {
    fn read(&self, _: usize) -> io::Result<Vec<u8>> {
        Ok(self.0.clone())
    }

    fn describe(&self, _: usize) -> String {
        "input.beam".to_owned()
    }

    fn locate_source(&self, _: usize, recorded: &str, _: Option<&str>) -> String {
        recorded.to_owned()
    }

    fn read_source(&self, _: &str) -> Option<String> {
        None
    }

    fn out_of_date(&self, _: &[(usize, Name)]) -> Vec<Unchecked> {
        Vec::new()
    }
}

/// Lowers each function and fun, and gives the count of functions or else why the file was skipped.
pub fn examine(file: &[u8]) -> Result<usize, String> {
    let listing = Listing { module: "input".to_owned(), tier: Tier::Project, folder: 0 };
    let beam = Beam::new(vec![listing], Box::new(InMemory(file.to_vec())), KNOWLEDGE.clone());
    let entries = beam.entries();
    let mut functions: Vec<_> = entries.iter().map(|entry| entry.function).collect();
    let mut seen = HashSet::new();
    while let Some(function) = functions.pop() {
        if !seen.insert(function) {
            continue;
        }
        let body = beam.body(function);
        assert_eq!(verify(&body), Ok(()), "in {function}");
        for instruction in body.instructions {
            let (receiver, selector) = match instruction.op {
                Op::Const { ty, .. } => (Receiver::Exact(ty), "call/*".into()),
                Op::New { object, .. } => (Receiver::Exact(object.ty), "call/*".into()),
                Op::Send { selector, .. } => (Receiver::Declared(None), selector),
                Op::Call { function, .. } => {
                    functions.push(function);
                    continue;
                }
                _ => continue,
            };
            functions.extend(beam.dispatch(receiver, selector).targets.iter().map(|target| target.function));
        }
    }
    purity_beam::files_compiled(file);
    beam.claims(Trust::default());
    beam.discarded();
    beam.skipped().pop().map_or(Ok(entries.len()), |skipped| Err(skipped.reason))
}
