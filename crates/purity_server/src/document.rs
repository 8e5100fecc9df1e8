//! An open file, and the latest that is known about it.

use std::path::PathBuf;
use std::rc::Rc;

use lsp_types::Uri;

use crate::exchange::{Basis, Call, Draft, Finding, Fix, News, Verdict};
use crate::text::Shift;

/// Their verdicts come from a build, which typing does not change.
const COMPILED: [&str; 6] = ["erl", "ex", "gleam", "hrl", "java", "kt"];

pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: String,
    pub version: i32,
    /// The analyst has not yet given its verdicts.
    pub is_awaited: bool,
    /// The last analysis was of an earlier text.
    pub is_behind: bool,
    pub verdicts: Known<Verdict>,
    pub calls: Known<Call>,
    pub findings: Known<Finding>,
    pub fixes: Known<Fix>,
}

/// Results, and the text that their lines refer to.
pub struct Known<T> {
    pub items: Vec<T>,
    pub basis: Option<Rc<str>>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { items: Vec::new(), basis: None }
    }
}

impl Document {
    pub fn new(uri: Uri, path: PathBuf, text: String, version: i32) -> Self {
        let (verdicts, calls, findings, fixes) = Default::default();
        Self { uri, path, text, version, is_awaited: false, is_behind: false, verdicts, calls, findings, fixes }
    }

    pub fn is_compiled(&self) -> bool {
        self.path.extension().is_some_and(|end| COMPILED.iter().any(|it| end == *it))
    }

    pub fn draft(&self) -> Draft {
        let fallback = self.verdicts.basis.as_deref().filter(|&basis| basis != self.text).map(str::to_owned);
        Draft { path: self.path.clone(), text: self.text.clone(), fallback }
    }

    pub fn learn(&mut self, news: News) {
        let basis = self.verdicts.basis.clone();
        match news {
            News::Verdicts { basis: new, verdicts } => {
                (self.is_awaited, self.is_behind) = (false, matches!(new, Basis::Earlier));
                let basis = if let Basis::Text(text) = new { Some(text.into()) } else { basis };
                self.verdicts = Known { items: verdicts, basis };
            }
            News::Calls(items) => self.calls = Known { items, basis },
            News::Findings(items) => self.findings = Known { items, basis },
            News::Fixes(items) => self.fixes = Known { items, basis },
        }
    }

    pub fn shift<'d, T>(&'d self, known: &'d Known<T>) -> Shift<'d> {
        Shift::new(known.basis.as_deref().unwrap_or(&self.text), &self.text)
    }

    pub fn is_out_of_date<T>(&self, known: &Known<T>) -> bool {
        self.is_behind || !self.shift(known).is_none()
    }
}
