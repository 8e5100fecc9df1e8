//! A project on one screen.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use purity_driver::words::count;
use purity_driver::{Counts, Function, chokepoints};
use purity_engine::{Chokepoint, Verdict};

use super::excerpt::Sources;
use super::names::{Names, shelves};
use super::{BOLD, Plain, hang, paint, verdict_style};

const MOST_GROUPS: usize = 12;
/// The length of each short list.
const FEW: usize = 3;
const BAR_WIDTH: usize = 20;
const NAME_WIDTH: usize = 60;

pub struct Overview {
    /// Folders or packages, by name.
    pub groups: Vec<Group>,
    pub purest: Vec<Group>,
    pub most_impure: Vec<Group>,
    pub chokepoints: Vec<Chokepoint>,
}

#[derive(Clone)]
pub struct Group {
    pub name: String,
    pub counts: Counts,
}

impl Overview {
    pub fn new(functions: &[&Function]) -> Self {
        let module = |functions: &[&Function]| Group {
            name: functions[0].entry.module.to_string(),
            counts: functions.iter().copied().collect(),
        };
        let modules: Vec<_> = functions.chunk_by(|a, b| a.entry.module == b.entry.module).map(module).collect();
        // A large module with one blemish is a better place to start than a tiny one with none.
        let first = |weight: fn(&Counts) -> usize| {
            let score = |group: &Group| {
                weight(&group.counts).saturating_sub(4 * (group.counts.total() - weight(&group.counts)))
            };
            let mut ranked: Vec<_> = modules.iter().filter(|group| score(group) > 0).collect();
            ranked.sort_by_key(|group| Reverse(score(group)));
            ranked.into_iter().take(FEW).cloned().collect()
        };
        Self {
            groups: groups(functions),
            purest: first(Counts::in_core),
            most_impure: first(|counts| counts.impure),
            chokepoints: chokepoints(functions, FEW),
        }
    }

    pub fn write_text(&self, out: &mut impl Write, names: &Names) -> io::Result<()> {
        let width = self.groups.iter().map(|group| group.name.chars().count()).max().unwrap_or(0).min(NAME_WIDTH);
        writeln!(out, "{}", paint(BOLD, format!("{:width$}  functions  pure or conditional", "")))?;
        for Group { name, counts } in &self.groups {
            writeln!(
                out,
                "{:width$}  {:9}  {} {:3}%",
                Plain(name),
                counts.total(),
                bar(counts),
                counts.core_percent()
            )?;
        }
        writeln!(out)?;
        for (title, modules) in self.rankings(names) {
            writeln!(
                out,
                "{} {}",
                paint(BOLD, format!("{:15}", format!("{title}:"))),
                hang(&Plain(&modules.join(", ")).to_string(), 16)
            )?;
        }
        let sources = Sources::default();
        if !self.chokepoints.is_empty() {
            writeln!(out, "\n{}", paint(BOLD, "The lines that alone keep the most functions from being pure:"))?;
        }
        for Chokepoint { link, frees } in &self.chokepoints {
            writeln!(out, "{:>16}  {}", count(frees.len(), "function"), Plain(&link.place().to_string()))?;
            let code = sources.line(link.place()).unwrap_or_else(|| names.shorten(&link.function));
            writeln!(out, "{:18}{:.100}", "", Plain(code.trim()))?;
        }
        writeln!(out, "\n{}", paint(BOLD, "Next:"))?;
        self.next_commands().iter().try_for_each(|(command, job)| writeln!(out, "  {job:16}{}", Plain(command)))?;
        writeln!(out)
    }

    /// Titles, and the modules under each.
    pub fn rankings(&self, names: &Names) -> Vec<(&'static str, Vec<String>)> {
        let ranking = |title, modules: &[Group], weight: fn(&Counts) -> usize| {
            let text = |Group { name, counts }: &Group| {
                format!("{} ({} of {})", names.shorten(name), weight(counts), counts.total())
            };
            (!modules.is_empty()).then(|| (title, modules.iter().map(text).collect()))
        };
        let both = [
            ranking("Purest", &self.purest, Counts::in_core),
            ranking("Most impure", &self.most_impure, |counts| counts.impure),
        ];
        both.into_iter().flatten().collect()
    }

    fn next_commands(&self) -> Vec<(String, &'static str)> {
        let explain = self
            .chokepoints
            .first()
            .map(|first| (format!("purity explain {}", quoted(&first.link.function)), "see why"));
        let only = self.purest.first().map(|first| (format!("purity --only {}", quoted(&first.name)), "list a module"));
        let always = [("purity suggest", "find claims"), ("purity --format html > map.html", "draw a map")];
        explain.into_iter().chain(only).chain(always.map(|(command, job)| (command.to_owned(), job))).collect()
    }
}

/// The largest folders at any depth. Each function counts in the deepest of them that holds it.
fn groups(functions: &[&Function]) -> Vec<Group> {
    let mut folders = BTreeMap::<Vec<&str>, Counts>::new();
    for module in functions.chunk_by(|a, b| a.entry.module == b.entry.module) {
        let (path, counts) = (shelves(&module[0].entry), module.iter().copied().collect());
        (0..=path.len()).for_each(|depth| *folders.entry(path[..depth].to_vec()).or_default() += counts);
    }
    let mut largest: Vec<_> = folders.into_iter().collect();
    // A module gets a row of its own only if it is much larger than the folders that are left.
    let divisor = |path: &[&str]| if path.last().is_none_or(|last| last.ends_with(['.', '/'])) { 1 } else { 5 };
    largest.sort_by_key(|(path, counts)| (Reverse(counts.total() / divisor(path)), path.len()));
    // With whether a folder has been taken out of it.
    let mut chosen = BTreeMap::<Vec<&str>, (Counts, bool)>::new();
    for (path, counts) in largest {
        if chosen.values().filter(|(counts, _)| counts.total() > 0).count() == MOST_GROUPS {
            break;
        }
        if let Some((parent, is_split)) = path.split_last().and_then(|(_, parent)| chosen.get_mut(parent)) {
            *parent -= counts;
            *is_split = true;
        }
        chosen.insert(path, (counts, false));
    }
    let group = |(path, (counts, is_split)): (Vec<&str>, (Counts, bool))| {
        let name = path.concat();
        let name = name.trim_end_matches(['.', '/']);
        Group {
            name: if is_split { format!("{name} (the rest)").trim_start().to_owned() } else { name.to_owned() },
            counts,
        }
    };
    let root = chosen.remove(&Vec::new()).map(|root| (Vec::new(), root));
    chosen.into_iter().chain(root).map(group).filter(|group| group.counts.total() > 0).collect()
}

fn bar(counts: &Counts) -> String {
    let filled = (counts.in_core() * BAR_WIDTH + counts.total() / 2) / counts.total();
    paint(verdict_style(Verdict::Pure), "█".repeat(filled))
        + &paint(verdict_style(Verdict::Impure), "░".repeat(BAR_WIDTH - filled))
}

/// As a shell needs it.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_./#:@-".contains(c)) && !word.starts_with('#');
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
