//! Findings as a SARIF 2.1.0 log.

use std::fmt::Write;
use std::path::Path;

use purity_check::{Code, Finding};
use purity_driver::Report;
use purity_engine::Witness;
use purity_ir::Name;
use serde_json::{Value, json};

pub fn log(report: &Report) -> Value {
    let rules: Vec<_> = Code::ALL
        .iter()
        .map(|code| json!({ "id": code.name(), "shortDescription": { "text": code.summary() } }))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "purity", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": report.findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let text = finding.help.iter().fold(finding.message.clone(), |message, help| format!("{message}\nhelp: {help}"));
    // Code scanning refuses a whole log for one result with no file.
    let file = finding.place.file.or_else(|| finding.claim?.file).unwrap_or_else(|| Name::new("."));
    let mut result = json!({
        "ruleId": finding.code.name(),
        "level": finding.severity.name(),
        "message": message(&text),
        "locations": [location(Some(file), finding.place.line, &finding.function)],
    });
    if let Some(witness) = &finding.witness {
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps(witness) }] }]);
    }
    result
}

fn steps(witness: &Witness) -> Vec<Value> {
    let callees = witness.chain.iter().skip(1).map(|link| link.function.as_str()).chain([witness.origin.as_str()]);
    let steps = witness.chain.iter().zip(callees).map(|(link, callee)| {
        let mut location = location(link.file, link.line, &link.function);
        location["message"] = message(&format!("{} → {callee}", link.function));
        json!({ "location": location })
    });
    steps.collect()
}

fn location(file: Option<Name>, line: u32, function: &str) -> Value {
    let mut location = json!({ "logicalLocations": [{ "fullyQualifiedName": function }] });
    if let Some(file) = file {
        location["physicalLocation"] =
            json!({ "artifactLocation": { "uri": uri(&file) }, "region": { "startLine": line.max(1) } });
    }
    location
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}") })
}

fn uri(file: &str) -> String {
    let is_absolute = Path::new(file).is_absolute();
    let scheme = if is_absolute { "file:///" } else { "" };
    file.trim_start_matches('/').bytes().fold(scheme.to_owned(), |mut uri, byte| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) || byte == b':' && is_absolute {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
        uri
    })
}
