//! A self-contained page: the map of a project. `page/page.js` describes the data.

use std::hash::Hash;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use purity_engine::{Chokepoint, Link, Verdict, Witness};
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::wording;
use crate::analysed::Function;

const PAGE: &str = include_str!("../../page/page.html");
const STYLE: &str = include_str!("../../page/page.css");
const SCRIPT: &str = include_str!("../../page/page.js");

const CHOKEPOINTS: usize = 50;
const CODE_CHARS: usize = 120;

type Indexes = (usize, usize, u32);

/// Module, member, verdict, is public, file, line, conditions, assumptions, and effects.
#[derive(Serialize)]
struct Row<'a>(usize, &'a str, &'static str, bool, usize, u32, String, Vec<usize>, Vec<Effect>);

/// Class, phrase, origin, chain, and advice.
#[derive(Serialize)]
struct Effect(usize, usize, usize, Vec<usize>, usize);

pub fn write(out: &mut impl Write, functions: &[&Function]) -> Result<()> {
    let mut tables = Tables::default();
    let mut rows = Vec::new();
    for batch in functions.chunks(4096) {
        let witnesses: Vec<_> =
            batch.par_iter().map(|function| [function.effects(), function.lost()].concat()).collect();
        rows.extend(batch.iter().zip(witnesses).map(|(function, witnesses)| tables.row(function, &witnesses)));
    }
    let chokepoints: Vec<_> =
        chokepoints(functions).iter().map(|point| (tables.link(&point.link), point.frees, code(&point.link))).collect();
    let data = serde_json::to_string(&(tables.strings.items, tables.links.items, rows, chokepoints))?;

    let (head, tail) = PAGE.split_once("/*DATA*/").expect("the page has a place for its data");
    let (head, tail) = (head.replace("/*STYLE*/", STYLE), tail.replace("/*SCRIPT*/", SCRIPT));
    Ok(write!(out, "{head}{}{tail}", data.replace('<', r"\u003c"))?)
}

/// Only lines of the project itself: nobody can remove a call from the standard library.
fn chokepoints(functions: &[&Function]) -> Vec<Chokepoint> {
    let files: FxHashSet<_> = functions.iter().filter_map(|function| function.entry.file).collect();
    let parts = functions.chunk_by(|a, b| std::ptr::eq(a.analysis, b.analysis));
    let found = parts.flat_map(|part| {
        part[0].analysis.chokepoints(&part.iter().map(|function| function.entry.function).collect::<Vec<_>>())
    });
    let mut chokepoints: Vec<_> =
        found.filter(|point| point.link.file.is_some_and(|file| files.contains(&file))).collect();
    chokepoints.sort_by_key(|point| std::cmp::Reverse(point.frees));
    chokepoints.truncate(CHOKEPOINTS);
    chokepoints
}

fn code(link: &Link) -> Option<String> {
    let text = purity_project::read_text(Path::new(link.file?.as_str())).ok()?;
    Some(text.lines().nth((link.line as usize).checked_sub(1)?)?.trim().chars().take(CODE_CHARS).collect())
}

/// Chains repeat each other a great deal, so strings and links are each written once.
#[derive(Default)]
struct Tables {
    strings: Table<&'static str>,
    links: Table<Indexes>,
}

impl Tables {
    fn row<'a>(&mut self, function: &'a Function, witnesses: &[Witness]) -> Row<'a> {
        let Function { entry, facts, .. } = function;
        let conditions =
            if facts.verdict == Verdict::Conditional { wording::conditions(function) } else { String::new() };
        let assumes = facts.assumes.iter().map(|&sentence| self.name(Some(sentence))).collect();
        let effects = witnesses.iter().map(|witness| self.effect(function, witness)).collect();
        let (module, file) = (self.name(Some(entry.module)), self.name(entry.file));
        Row(
            module,
            function.member(),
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
        let chain = witness.chain.iter().map(|link| self.link(link)).collect();
        Effect(class, phrase, self.name(Some(witness.origin.as_str().into())), chain, self.name(advice))
    }

    fn link(&mut self, link: &Link) -> usize {
        let indexes = (self.name(Some(link.function)), self.name(link.file), link.line);
        self.links.index(indexes)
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
