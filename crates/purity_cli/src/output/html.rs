//! A self-contained page: the map of a project. `page/data.mjs` describes the data.

use std::hash::Hash;
use std::io::Write;

use anyhow::Result;
use purity_driver::{Function, chokepoints, prepare_witnesses};
use purity_engine::{Link, Verdict, Witness};
use purity_ir::{Name, Place};
use purity_project::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::excerpt::Sources;
use super::names::{Names, shelves};
use super::wording;

const PAGE: &str = include_str!("../../page/page.html");
const STYLE: &str = include_str!("../../page/page.css");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 7] = [
    include_str!("../../page/elements.mjs"),
    include_str!("../../page/data.mjs"),
    include_str!("../../page/view.mjs"),
    include_str!("../../page/search.mjs"),
    include_str!("../../page/map.mjs"),
    include_str!("../../page/list.mjs"),
    include_str!("../../page/page.mjs"),
];

const CHOKEPOINTS: usize = 50;

/// Module, member, short member, verdict, is public, file, line, conditions, assumptions, and effects.
#[derive(Serialize)]
struct Row<'a>(usize, &'a str, Option<String>, &'static str, bool, usize, u32, String, Vec<usize>, Vec<Effect>);

/// Class, phrase, origin, chain, and advice.
#[derive(Serialize)]
struct Effect(usize, usize, usize, Vec<usize>, usize);

pub fn write(out: &mut impl Write, functions: &[&Function], names: &Names, project: &Project) -> Result<()> {
    prepare_witnesses(functions);
    let mut tables = Tables::default();
    let mut rows = Vec::new();
    for batch in functions.chunks(4096) {
        let witnesses: Vec<_> =
            batch.par_iter().map(|function| [function.effects(), function.lost()].concat()).collect();
        rows.extend(batch.iter().zip(witnesses).map(|(function, witnesses)| tables.row(function, &witnesses, names)));
    }
    let chokepoints: Vec<_> =
        chokepoints(functions, CHOKEPOINTS).into_iter().map(|it| (tables.link(&it.link), it.frees)).collect();
    let (sources, modules) = (Sources::default(), functions.chunk_by(|a, b| a.entry.module == b.entry.module));
    let modules: Vec<_> =
        modules.map(|module| (tables.name(Some(module[0].entry.module)), shelves(&module[0].entry))).collect();
    let link = |(function, place): (&str, Place)| {
        let code = sources.line(place).map(|code| code.trim().to_owned());
        (
            tables.strings.index(Name::from(names.shorten(function)).as_str()),
            tables.strings.index(place.file.map_or("", Name::as_str)),
            place.line,
            code,
        )
    };
    let links: Vec<_> = tables.links.items.into_iter().map(link).collect();
    let data = serde_json::to_string(&(project.name(), tables.strings.items, links, modules, rows, chokepoints))?;

    let (head, tail) = PAGE.split_once("/*DATA*/").expect("the page has a place for its data");
    let (head, tail) = (head.replace("/*STYLE*/", STYLE), tail.replace("/*SCRIPT*/", &script()));
    Ok(write!(out, "{head}{}{tail}", data.replace('<', r"\u003c"))?)
}

/// The modules as one. No two of them declare the same name.
fn script() -> String {
    SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n')).filter(|line| !line.starts_with("import ")).collect()
}

/// Chains repeat each other a great deal, so strings and links are each written once.
#[derive(Default)]
struct Tables {
    strings: Table<&'static str>,
    links: Table<(&'static str, Place)>,
}

impl Tables {
    fn row<'a>(&mut self, function: &'a Function, witnesses: &[Witness], names: &Names) -> Row<'a> {
        let Function { entry, facts, .. } = function;
        let conditions =
            if facts.verdict == Verdict::Conditional { wording::conditions(function) } else { String::new() };
        let assumes = facts.assumes.iter().map(|&sentence| self.name(Some(sentence))).collect();
        let effects = witnesses.iter().map(|witness| self.effect(function, witness)).collect();
        let (module, file) = (self.name(Some(entry.module)), self.name(entry.file));
        let short = Some(names.member(entry)).filter(|short| short != entry.member());
        Row(
            module,
            entry.member(),
            short,
            facts.verdict.name(),
            entry.public,
            file,
            entry.line,
            conditions,
            assumes,
            effects,
        )
    }

    fn effect(&mut self, function: &Function, witness: &Witness) -> Effect {
        let advice = witness.class.is_lost_trail().then(|| purity_check::advice(function.frontend, witness).into());
        let (class, phrase) = (self.strings.index(witness.class.name()), self.strings.index(witness.class.phrase()));
        let chain = witness.chain.iter().chain(&witness.writer).map(|link| self.link(link)).collect();
        Effect(class, phrase, self.name(Some(witness.origin.as_str().into())), chain, self.name(advice))
    }

    fn link(&mut self, link: &Link) -> usize {
        self.links.index((link.function.as_str(), link.place()))
    }

    fn name(&mut self, name: Option<Name>) -> usize {
        self.strings.index(name.map_or("", Name::as_str))
    }
}

#[derive(Default)]
struct Table<T> {
    items: Vec<T>,
    indexes: FxHashMap<T, usize>,
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn index(&mut self, item: T) -> usize {
        *self.indexes.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}
