//! The JSON forms of `docs/json.md`.

use std::io::Write;

use anyhow::Result;
use purity_check::{Finding, Severity};
use purity_driver::{Analysed, Files, Function, Report, prepare_witnesses};
use purity_engine::{Link, Witness};
use purity_ir::Name;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

pub const VERSION: u32 = 1;

/// Functions held in memory at once. With all their chains, a large project's come to gigabytes.
const BATCH: usize = 1024;

#[derive(Serialize)]
struct FunctionJson<'a> {
    id: &'a str,
    name: &'a str,
    language: &'a str,
    public: bool,
    file: Option<&'a str>,
    line: u32,
    verdict: &'a str,
    complete: bool,
    side_effect_free: Option<bool>,
    deterministic: Option<bool>,
    identical_result: Option<bool>,
    conditions: Vec<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    receiver_conditions: Vec<&'a str>,
    effects: Vec<WitnessJson>,
    lost: Vec<WitnessJson>,
    assumes: Vec<&'a str>,
}

#[derive(Serialize)]
struct WitnessJson {
    class: &'static str,
    origin: String,
    chain: Vec<LinkJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    written_at: Option<LinkJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    route: Vec<LinkJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
}

#[derive(Serialize)]
struct LinkJson {
    function: &'static str,
    file: Option<&'static str>,
    line: u32,
}

impl From<&Link> for LinkJson {
    fn from(link: &Link) -> Self {
        Self { function: link.function.as_str(), file: link.file.map(Name::as_str), line: link.line }
    }
}

/// One function to a line.
pub fn write_report(out: &mut impl Write, functions: &[&Function], analysed: &Analysed) -> Result<()> {
    prepare_witnesses(functions);
    write!(out, r#"{{"version":{VERSION},"functions":["#)?;
    let mut separator = "\n";
    for batch in functions.chunks(BATCH) {
        let lines: Result<Vec<_>, _> =
            batch.par_iter().map(|function| serde_json::to_string(&function_json(function))).collect();
        for line in lines? {
            write!(out, "{}{line}", std::mem::replace(&mut separator, ",\n"))?;
        }
    }
    let skipped: Vec<_> =
        analysed.skipped.iter().map(|skipped| json!({ "file": skipped.file, "reason": skipped.reason })).collect();
    writeln!(out, "\n],\"skipped\":{},\"summary\":{}}}", json!(skipped), serde_json::to_string(&analysed.counts())?)?;
    Ok(())
}

fn function_json(function: &Function) -> FunctionJson<'_> {
    let Function { entry, facts, .. } = function;
    let witnesses =
        |witnesses: Vec<Witness>| witnesses.into_iter().map(|witness| witness_json(function, witness)).collect();
    FunctionJson {
        id: &entry.id,
        name: &entry.name,
        language: entry.language.name(),
        public: entry.public,
        file: entry.file.map(Name::as_str),
        line: entry.line,
        verdict: facts.verdict.name(),
        complete: facts.is_complete,
        side_effect_free: facts.side_effect_free,
        deterministic: facts.deterministic,
        identical_result: if facts.fresh_result.is_some() { Some(false) } else { facts.deterministic },
        conditions: facts.conditions.iter().filter_map(|condition| condition.position.ok()).collect(),
        receiver_conditions: facts.conditions.iter().filter_map(|condition| condition.position.err()).collect(),
        effects: witnesses(function.effects()),
        lost: witnesses(function.lost()),
        assumes: facts.assumes.iter().map(|sentence| sentence.as_str()).collect(),
    }
}

fn witness_json(function: &Function, witness: Witness) -> WitnessJson {
    WitnessJson {
        class: witness.class.name(),
        chain: witness.chain.iter().map(LinkJson::from).collect(),
        omitted: (witness.omitted > 0).then_some(witness.omitted),
        written_at: witness.writer.as_ref().map(LinkJson::from),
        route: witness.route.iter().map(LinkJson::from).collect(),
        advice: witness.class.is_lost_trail().then(|| purity_check::advice(function.frontend, &witness)),
        origin: witness.origin,
    }
}

pub fn findings(report: &Report) -> Value {
    let findings: Vec<_> = report.findings.iter().map(finding_json).collect();
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let left_out = report
        .files
        .left_out
        .iter()
        .flat_map(|(reason, files)| files.iter().map(move |file| json!({ "file": file, "reason": reason })));
    let Files { checked, unchecked, .. } = report.files;
    let files = json!({ "checked": checked, "left_out": left_out.collect::<Vec<_>>(), "unchecked": unchecked });
    json!({
        "version": VERSION,
        "findings": findings,
        "files": files,
        "assumes": report.assumes.iter().map(|sentence| sentence.as_str()).collect::<Vec<_>>(),
        "summary": { "claims": report.claims, "errors": errors, "warnings": warnings, "baselined": report.baselined },
    })
}

fn finding_json(finding: &Finding) -> Value {
    let chain: Vec<_> = finding.witness.iter().flat_map(|witness| &witness.chain).map(LinkJson::from).collect();
    json!({
        "code": finding.code.name(),
        "severity": finding.severity.name(),
        "function": finding.function,
        "file": finding.place.file.map(Name::as_str),
        "line": finding.place.line,
        "rule": finding.rule,
        "message": finding.message,
        "help": finding.help,
        "class": finding.witness.as_ref().map(|witness| witness.class.name()),
        "chain": chain,
        "claim": finding.claim.map(|claim| json!({ "file": claim.file.map(Name::as_str), "line": claim.line })),
    })
}
