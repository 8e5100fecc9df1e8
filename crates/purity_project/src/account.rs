//! What has become of each source file at the paths.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use purity_ir::Name;
use rayon::prelude::*;

use crate::{Project, display_path, has_extension, js, jvm, left_out};

const BEAM_SOURCES: &[&str] = &["ex", "exs", "erl", "gleam"];

pub struct Account {
    pub analysed: BTreeSet<Name>,
    /// The rest, each with the reason for leaving it out. With none, it should have been read.
    pub others: Vec<(String, Option<&'static str>)>,
}

impl Project {
    pub fn account(&self) -> Account {
        let analysed: BTreeSet<_> = self.parts.iter().flat_map(|part| part.frontend.files()).collect();
        let is_source = |file: &&PathBuf| {
            [js::EXTENSIONS, jvm::SOURCES, BEAM_SOURCES].iter().any(|extensions| has_extension(file, extensions))
        };
        let sources = self.survey.tracked.files.par_iter().filter(is_source).map(|file| (display_path(file), file));
        let others = sources.filter(|(shown, _)| !analysed.contains(&Name::new(shown)));
        Account { others: others.map(|(shown, file)| (shown, self.reason_to_leave(file))).collect(), analysed }
    }

    fn reason_to_leave(&self, file: &Path) -> Option<&'static str> {
        let has_no_code = js::is_declarations(file) || has_extension(file, jvm::SOURCES) && !jvm::makes_class(file);
        let reason = has_no_code.then_some("no code").or_else(|| left_out::reason(file, self.survey.root_of(file)?));
        reason.or_else(|| has_extension(file, &["exs"]).then_some("scripts"))
    }
}
