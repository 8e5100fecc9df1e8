//! Reading, applying and writing baselines. Each `purity.toml` has one beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use purity_check::{Baseline, Code, Finding, Severity};
use purity_frontend::Entry;
use purity_ir::{Class, Name, Place};
use purity_project::{Project, Scope, display_path, read_text, replace_file};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::count;
use crate::{Listener, Report};

pub struct Baselines<'a> {
    project: &'a Project,
    /// One for each scope, or just the one that the user named.
    files: Vec<BaselineFile<'a>>,
    is_to_be_written: bool,
}

struct BaselineFile<'a> {
    path: PathBuf,
    scope: &'a Scope,
    recorded: Baseline,
    text: String,
}

impl<'a> Baselines<'a> {
    pub fn read(named: Option<&Path>, project: &'a Project, is_to_be_written: bool) -> Result<Self> {
        let scopes = &project.config().scopes;
        let files = match named {
            Some(path) => vec![BaselineFile::read(path.to_owned(), &scopes[0], !is_to_be_written)?],
            None => scopes.iter().map(|it| BaselineFile::read(it.baseline(), it, false)).collect::<Result<_>>()?,
        };
        Ok(Self { project, files, is_to_be_written })
    }

    /// Those that may accept a finding in this file. The first is where it is recorded.
    fn governing(&self, file: Option<Name>) -> Vec<usize> {
        if self.files.len() == 1 { vec![0] } else { self.project.config().governing(file.as_deref()) }
    }

    pub fn accept(&self, entry: &Entry, class: Class) -> bool {
        let accepts = |file: &BaselineFile| file.recorded.contains(&file.scope.baseline_id(&entry.id), class.name());
        self.governing(entry.file).into_iter().any(|index| accepts(&self.files[index]))
    }

    /// Takes recorded findings out of the report, first recording them all if asked to. Entries for functions that
    /// were not `checked` are left alone, unless all of their folder was, and `saw_everything` there.
    pub fn apply<'e>(
        &self,
        report: &mut Report,
        checked: &(impl Iterator<Item = &'e Entry> + Clone),
        saw_everything: bool,
        listener: &dyn Listener,
    ) -> Result<()> {
        let mut found = vec![Vec::new(); self.files.len()];
        let is_accepted = |finding: &mut Finding| {
            let Some(effect) = &finding.effect else { return false };
            let mut is_accepted = self.is_to_be_written;
            for index in
                self.governing(finding.place.file).into_iter().take(if self.is_to_be_written { 1 } else { usize::MAX })
            {
                let id = self.files[index].scope.baseline_id(&finding.function);
                is_accepted |= self.files[index].recorded.contains(&id, effect);
                found[index].push((id, effect.clone()));
            }
            is_accepted
        };
        report.baselined = purity_check::merge(report.findings.extract_if(.., is_accepted).collect()).len();
        for (index, (file, found)) in self.files.iter().zip(found).enumerate() {
            let is_written = self.is_to_be_written && (index == 0 || !found.is_empty() || !file.text.is_empty());
            if !is_written && file.text.is_empty() {
                continue;
            }
            let found: Baseline = found.into_iter().collect();
            let is_whole = saw_everything && self.project.covers(&file.scope.root);
            let checked: FxHashSet<_> = checked.clone().map(|entry| file.scope.baseline_id(&entry.id)).collect();
            let unused = file.recorded.entries().filter(|(function, effect)| !found.contains(function, effect));
            let (stale, unseen): (Vec<_>, Vec<_>) =
                unused.partition(|(function, _)| is_whole || checked.contains(*function));
            if is_written {
                replace_file(&file.path, found.entries().chain(unseen).collect::<Baseline>().into_text().as_bytes())?;
                let findings = count(found.entries().count(), "finding");
                listener.note(&format!("recorded {findings} in {}", display_path(&file.path)));
            } else {
                report.findings.extend(file.report_stale(&stale));
            }
        }
        Ok(())
    }
}

impl<'a> BaselineFile<'a> {
    fn read(path: PathBuf, scope: &'a Scope, must_exist: bool) -> Result<Self> {
        if !must_exist && !path.exists() {
            return Ok(Self { path, scope, recorded: Baseline::default(), text: String::new() });
        }
        let context = || format!("cannot read the baseline {}", display_path(&path));
        let text = read_text(&path).with_context(context)?;
        let is_in_conflict = text.lines().any(|line| line.starts_with("<<<<<<<"));
        let advice = "it has a merge conflict: settle that, or delete it and run `purity check --write-baseline`";
        anyhow::ensure!(!is_in_conflict, "{}: {advice}", context());
        let recorded = Baseline::parse(&text).with_context(context)?;
        Ok(Self { path, scope, recorded, text })
    }

    fn report_stale(&self, entries: &[(&str, &str)]) -> Vec<Finding> {
        let keys =
            (1..).zip(self.text.lines()).filter_map(|(number, line)| Some((line.trim().rsplit_once(':')?.0, number)));
        let (lines, file): (FxHashMap<_, _>, _) = (keys.collect(), Some(display_path(&self.path).into()));
        let report = |&(function, effect): &(&str, &str)| {
            let line = lines.get(&*serde_json::json!(function).to_string()).copied().unwrap_or(0);
            let message = format!("the baseline's entry `{effect}` for `{function}` is no longer needed");
            Finding::new(Code::StaleBaseline, Severity::Warning, function, Place { file, line }, message)
                .with_help("run `purity check --write-baseline` to drop it")
        };
        entries.iter().map(report).collect()
    }
}
