//! `purity observe`: runs a command whose Node processes load instrumented copies of the project's files.
//!
//! The copies, the runtime and the results live in a scratch folder. `NODE_OPTIONS` has each process preload the runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use purity_js::{JavaScript, Listed, source_type};
use rayon::prelude::*;
use serde::Serialize;

use crate::instrument::{self, Subject};
use crate::outcome::{Evidence, Location, Position, Report};
use crate::runtime;
use crate::syntax::{quoted, with_syntax};

pub struct Observation {
    pub status: ExitStatus,
    /// One for each chosen function.
    pub evidence: Vec<Evidence>,
}

/// What `runtime/observe/project.js` reads.
#[derive(Default, Serialize)]
struct Project {
    /// The number of each file's copies, by its real path.
    files: BTreeMap<PathBuf, usize>,
    functions: BTreeMap<usize, Site>,
}

#[derive(Serialize)]
struct Site {
    name: String,
    file: usize,
    lines: (usize, usize),
}

/// The text that Node is given in place of `path`.
pub fn observed_source(program: &JavaScript, path: &Path) -> Result<String> {
    let subjects = instrument::by_file(program).remove(path).unwrap_or_default();
    rewrite(&read(program, path)?, path, &subjects, 0)
}

fn read(program: &JavaScript, path: &Path) -> Result<String> {
    program.host().read(path).map_err(|reason| anyhow!("{}: {reason}", path.display()))
}

fn rewrite(source: &str, path: &Path, subjects: &[Subject<'_>], number: usize) -> Result<String> {
    with_syntax(source, source_type(path), |syntax| {
        instrument::for_node(syntax, &instrument::locate(syntax, subjects), number as u64)
    })
    .map_err(|reason| anyhow!("{}: {reason}", path.display()))
}

/// Runs `command`, and watches the files that hold `watched`. Functions are indexes into [`JavaScript::functions`].
pub fn observe(program: &JavaScript, watched: &[usize], chosen: &[usize], mut command: Command) -> Result<Observation> {
    let scratch = tempfile::Builder::new().prefix("purity-").tempdir().context("cannot make a scratch folder")?;
    let home = scratch.path();
    for (path, text) in runtime::FILES {
        write(&home.join(path), text)?;
    }
    // A scratch folder may lie inside a package of ES modules.
    write(&home.join("package.json"), r#"{ "type": "commonjs" }"#)?;
    let project = write_copies(program, watched, home)?;
    write(&home.join("project.json"), &serde_json::to_string(&project)?)?;
    fs::create_dir(home.join("results"))?;

    let mut options =
        OsString::from(format!("--require {} ", quoted(&home.join("observe/preload.js").to_string_lossy())));
    options.push(env::var_os("NODE_OPTIONS").unwrap_or_default());
    let status = command.env("NODE_OPTIONS", options).status();
    let status = status.with_context(|| format!("cannot run {}", command.get_program().display()))?;

    let mut reports = read_reports(&home.join("results"))?;
    let locate = |position: &Position| Some(Location { path: position.file.clone().into(), line: position.line });
    let evidence = chosen.iter().map(|id| match reports.remove(id) {
        Some(report) => report.into_evidence(locate),
        None => Evidence::untested("no call was seen"),
    });
    Ok(Observation { status, evidence: evidence.collect() })
}

fn write_copies(program: &JavaScript, watched: &[usize], home: &Path) -> Result<Project> {
    let wanted: BTreeSet<_> = watched.iter().map(|&id| program.functions()[id].path.as_path()).collect();
    let files: Vec<_> = instrument::by_file(program).into_iter().filter(|(path, _)| wanted.contains(path)).collect();
    let copy = |(number, (path, subjects)): (usize, &(&Path, Vec<Subject<'_>>))| {
        let source = read(program, path)?;
        write(&home.join(format!("sources/{number}.original")), &source)?;
        write(&home.join(format!("sources/{number}.observed")), &rewrite(&source, path, subjects, number)?)?;
        let breaks: Vec<_> = source.match_indices('\n').map(|(at, _)| at).collect();
        let line = |offset: u32| breaks.partition_point(|&at| at < offset as usize) + 1;
        let site = |&Subject { id, listed: Listed { entry, span, .. } }| {
            (id, Site { name: entry.name.clone(), file: number, lines: (line(span.start), line(span.end)) })
        };
        Ok((path.to_path_buf(), number, subjects.iter().map(site).collect::<Vec<_>>()))
    };
    let mut project = Project::default();
    for (path, number, sites) in files.par_iter().enumerate().map(copy).collect::<Result<Vec<_>>>()? {
        project.files.insert(path, number);
        project.functions.extend(sites);
    }
    Ok(project)
}

/// Each process and worker appends to a file of its own, one report to a line.
fn read_reports(folder: &Path) -> Result<BTreeMap<usize, Report>> {
    let mut totals = BTreeMap::new();
    for file in fs::read_dir(folder)? {
        let text = fs::read_to_string(file?.path())?;
        // A process that was killed may have left half a line.
        for line in text.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            let Report { id, calls, effects, .. } = serde_json::from_str(line).context("cannot read the results")?;
            let total = totals.entry(id).or_insert(Report { id, calls: 0, effects: Vec::new(), doubt: None });
            total.calls += calls;
            total.effects.extend(effects);
        }
    }
    Ok(totals)
}

fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
