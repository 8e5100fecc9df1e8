//! Reading, applying and writing the baseline.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use purity_check::{Baseline, Code, Finding, Severity};
use purity_ir::{Entry, Place};
use purity_project::{Config, display_path, read_text, replace_file};
use rustc_hash::FxHashSet;

use crate::output::findings::Report;
use crate::output::{self, wording};

pub struct BaselineFile<'a> {
    path: PathBuf,
    config: &'a Config,
    recorded: Baseline,
    text: String,
    is_to_be_written: bool,
}

impl<'a> BaselineFile<'a> {
    pub fn read(named: Option<&Path>, config: &'a Config, is_to_be_written: bool) -> Result<Self> {
        let path = named.map_or_else(|| config.baseline(), Path::to_owned);
        let mut file = Self { path, config, recorded: Baseline::default(), text: String::new(), is_to_be_written };
        if file.path.exists() || named.is_some() && !is_to_be_written {
            let context = || format!("cannot read the baseline {}", display_path(&file.path));
            file.text = read_text(&file.path).with_context(context)?;
            file.recorded = Baseline::parse(&file.text).with_context(context)?;
        }
        Ok(file)
    }

    /// Whether these paths take in all of the project that the baseline belongs to.
    pub fn covers(&self, paths: &[PathBuf]) -> bool {
        paths.iter().any(|path| path.canonicalize().is_ok_and(|path| self.config.root.starts_with(path)))
    }

    /// Takes recorded findings out of the report, first recording them all if asked to. Entries for
    /// functions that were not `checked` are left alone, unless the whole project was.
    pub fn apply<'e>(
        &self,
        report: &mut Report,
        checked: impl Iterator<Item = &'e Entry>,
        is_whole: bool,
    ) -> Result<()> {
        if !self.is_to_be_written && self.text.is_empty() {
            return Ok(());
        }
        let key = |id: &str| self.config.portable_id(id);
        let found = Baseline::of(&report.findings, key);
        let checked: FxHashSet<_> = checked.map(|entry| key(&entry.id)).collect();
        let unused = self.recorded.entries().filter(|(function, effect)| !found.contains(function, effect));
        let (stale, unseen): (Vec<_>, Vec<_>) =
            unused.partition(|(function, _)| is_whole || checked.contains(*function));

        let accepted = if self.is_to_be_written { &found } else { &self.recorded };
        let is_accepted = |finding: &mut Finding| {
            finding.effect.as_ref().is_some_and(|effect| accepted.contains(&key(&finding.function), effect))
        };
        report.baselined = purity_check::merge(report.findings.extract_if(.., is_accepted).collect()).len();

        if self.is_to_be_written {
            replace_file(&self.path, found.entries().chain(unseen).collect::<Baseline>().into_text().as_bytes())?;
            output::note(&format!(
                "recorded {} in {}",
                wording::count(report.baselined, "finding"),
                display_path(&self.path)
            ));
        } else {
            report.findings.extend(stale.into_iter().map(|(function, effect)| self.stale(function, effect)));
        }
        Ok(())
    }

    fn stale(&self, function: &str, effect: &str) -> Finding {
        let quoted = serde_json::json!(function).to_string();
        let line =
            (1..).zip(self.text.lines()).find(|(_, line)| line.contains(&quoted)).map_or(0, |(number, _)| number);
        let place = Place { file: Some(display_path(&self.path).into()), line };
        let message = format!("the baseline's entry `{effect}` for `{function}` is no longer needed");
        Finding::new(Code::StaleBaseline, Severity::Warning, function, place, message)
            .with_help("run `purity check --write-baseline` to drop it")
    }
}
