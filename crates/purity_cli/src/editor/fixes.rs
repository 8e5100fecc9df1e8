//! The changes that an editor offers.

use purity_check::{Code, Finding};
use purity_driver::Part;
use purity_driver::words::list;
use purity_frontend::{Promise, Suggestion};
use purity_server::exchange::Fix;

/// What `suggest --write` would do for one claim.
pub fn claim(part: &Part, suggestion: &Suggestion, text: &str) -> Option<Fix> {
    let [edit] = &purity_project::edits(suggestion.insertions.iter(), part.frontend)[..] else { return None };
    let new = String::from_utf8(edit.applied_to(text.as_bytes()).ok()?).ok()?;
    let offsets = || suggestion.insertions.iter().map(|insertion| insertion.offset);
    let replaced = offsets().min()?..offsets().max()?;
    let in_module = part.entries.iter().filter(|entry| *entry.module == suggestion.id);
    Some(Fix {
        lines: in_module.map(|entry| entry.line).chain([suggestion.place.line]).collect(),
        title: format!("Claim `{}`: {}", suggestion.id, suggestion.spelling),
        is_quick_fix: false,
        text: new.get(replaced.start..replaced.end + new.len() - text.len())?.to_owned(),
        replaced,
    })
}

/// Adds the waivers that a finding lacks, or removes the one that it calls needless.
pub fn waiver(part: &Part, finding: &Finding, text: &str) -> Option<Fix> {
    let claim = part
        .claims
        .iter()
        .find(|claim| Some(claim.place) == finding.claim && claim.place.file == finding.place.file)?;
    let Promise::Pure { except } = &claim.promise else { return None };
    let (classes, title): (Vec<_>, _) = match finding.code {
        Code::BrokenClaim | Code::LostTrail => {
            let added: Vec<_> = finding.witnesses().map(|witness| witness.class.to_string()).collect();
            ([except, &added[..]].concat(), format!("Waive {} in the claim", list(&added)))
        }
        Code::NeedlessWaiver => {
            let needless = finding.detail.as_ref()?;
            (
                except.iter().filter(|class| *class != needless).cloned().collect(),
                format!("Remove the waiver of {needless}"),
            )
        }
        _ => return None,
    };
    let start = text.split_inclusive('\n').take((claim.place.line as usize).checked_sub(1)?).map(str::len).sum();
    let (part, text) = part.frontend.set_waivers(&text[start..], &classes)?;
    Some(Fix {
        lines: vec![finding.place.line],
        title,
        is_quick_fix: true,
        replaced: start + part.start..start + part.end,
        text,
    })
}
