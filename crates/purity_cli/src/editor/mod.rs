//! Answering the language server, with the same calls that the other commands make.

mod fixes;
mod notes;

use std::io::Write;

use anyhow::Result;
use purity_driver::{Checking, Driver, Function, Report, Selection};
use purity_engine::Detail;
use purity_frontend::{Entry, Trust};
use purity_ir::Name;
use purity_project::{Options, Part, Project, display_path, is_script, read_text};
use purity_server::exchange::{Answer, Basis, Draft, News, Question};

use crate::input::Input;
use crate::output::names::Names;
use crate::terminal::Terminal;

/// An open document.
struct Open {
    index: usize,
    file: Option<Name>,
    /// What the analysis has of it, unless that is an earlier text.
    text: Option<String>,
}

pub fn answer(input: &Input, Question { documents }: Question) -> Result<()> {
    let mut options = input.options();
    let mut open: Vec<_> =
        documents.into_iter().enumerate().map(|(index, draft)| Open::new(index, draft, &mut options)).collect();
    let driver = Driver::open(&options, &Terminal)?;
    if open.iter().any(|it| it.file.is_some_and(|file| !is_script(file.as_str().as_ref()))) {
        forget_outdated(driver.project, &mut open);
    }
    let entries: Vec<_> = driver.project.parts.iter().map(Part::entries).collect();
    let names = Names::new(entries.iter().flatten());

    // The document that is being typed in does not wait for the others.
    let (first, others) = open.split_at(open.len().min(1));
    let mut functions = Vec::new();
    for documents in [first, others] {
        let is_open = |entry: &&Entry| !entry.is_initialiser() && documents.iter().any(|it| it.file == entry.file);
        functions.extend(
            driver.judge(
                entries.iter().map(|all| all.iter().filter(is_open).cloned().collect()).collect(),
                Detail::Verdict,
            ),
        );
        for document in documents {
            let basis = document.text.clone().map_or(Basis::Earlier, Basis::Text);
            let verdicts = document.among(&functions).map(|function| notes::verdict(function, &names)).collect();
            document.tell(News::Verdicts { basis, verdicts })?;
        }
    }
    for document in &open {
        document.tell(News::Calls(
            document.among(&functions).flat_map(|function| notes::calls(function, &names)).collect(),
        ))?;
    }

    let selection = Selection::in_files(open.iter().filter_map(|it| it.file));
    let (Report { findings, .. }, claimed) = driver.check(&selection, &Checking::default())?;
    let in_file =
        |document: &Open| findings.iter().filter(|finding| finding.place.file == document.file).collect::<Vec<_>>();
    for document in &open {
        document.tell(News::Findings(
            in_file(document).into_iter().map(|finding| notes::finding(finding, &names)).collect(),
        ))?;
    }

    let suggestions: Vec<_> = claimed.parts.iter().map(|part| driver.unwritten(part, &selection)).collect();
    for document @ Open { file, text, .. } in &open {
        let mut all = Vec::new();
        for ((part, suggestions), text) in claimed.parts.iter().zip(&suggestions).zip(text.iter().cycle()) {
            all.extend(in_file(document).into_iter().filter_map(|finding| fixes::waiver(part, finding, text)));
            all.extend(
                suggestions.iter().filter(|it| it.place.file == *file).filter_map(|it| fixes::claim(part, it, text)),
            );
        }
        document.tell(News::Fixes(all))?;
    }
    Ok(())
}

fn forget_outdated(project: &Project, open: &mut [Open]) {
    let unchecked = project.parts.iter().flat_map(|part| part.frontend.claims(Trust::default()).unchecked);
    for fault in unchecked
        .filter(|fault| !fault.advisory && fault.place.file.is_some_and(|file| !is_script(file.as_str().as_ref())))
    {
        open.iter_mut().filter(|it| it.file == fault.place.file).for_each(|it| it.text = None);
    }
}

impl Open {
    fn new(index: usize, Draft { path, text, fallback }: Draft, options: &mut Options) -> Self {
        let file = Some(display_path(&path).into());
        if !is_script(&path) {
            return Self { index, file, text: read_text(&path).ok() };
        }
        let text = text.strip_prefix('\u{feff}').map_or_else(|| text.clone(), str::to_owned);
        let fallback = fallback.filter(|_| !purity_js::is_readable(&path, &text));
        let current = fallback.is_none().then(|| text.clone());
        options.drafts.insert(path, fallback.unwrap_or(text));
        Self { index, file, text: current }
    }

    fn among<'f>(&self, functions: &'f [Function]) -> impl Iterator<Item = &'f Function> {
        functions.iter().filter(|function| function.entry.file == self.file)
    }

    fn tell(&self, news: News) -> Result<()> {
        Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(&Answer { document: self.index, news })?)?)
    }
}
