//! A decoded module, with what has been worked out about its tables so far.

use std::sync::OnceLock;

use purity_frontend::Language;
use purity_ir::Name;
use rustc_hash::FxHashMap;

use crate::format::{Function, Module, Operand};
use crate::library::{Library, Tier};
use crate::lower::{Callee, Literal};
use crate::names::{Mfa, is_generated};
use crate::source::Source;

#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Unit {
    pub module: Module,
    pub name: Name,
    pub beam: usize,
    pub tier: Tier,
    pub is_elixir: bool,
    /// Its line table counts the lines of the Erlang that Gleam wrote, from a point in the Gleam source.
    pub is_from_gleam: bool,
    pub is_from_yecc: bool,
    /// It loads native code and does not say for which functions, so any of them may be replaced.
    pub has_undeclared_nifs: bool,
    /// The IR's name for each function.
    pub function_names: Vec<Name>,
    pub callees: Lazy<Callee>,
    pub atom_types: Lazy<Name>,
    pub literals: Lazy<Box<Literal>>,
    by_name: FxHashMap<Name, usize>,
    atom_names: Lazy<Name>,
    sources: Lazy<Name>,
    callbacks: OnceLock<Vec<Callback>>,
    text: OnceLock<Option<(Name, Source)>>,
}

/// One answer for each row of a table.
pub(crate) struct Lazy<T>(Vec<OnceLock<T>>);

impl<T> Lazy<T> {
    fn new(rows: usize) -> Self {
        Self((0..rows).map(|_| OnceLock::new()).collect())
    }

    pub fn get(&self, row: u32, compute: impl FnOnce() -> T) -> &T {
        self.0[row as usize].get_or_init(compute)
    }
}

pub(crate) struct Callback {
    pub name: String,
    pub arity: u32,
    pub optional: bool,
}

impl Unit {
    pub fn new(module: Module, beam: usize, tier: Tier) -> Self {
        let name = Name::new(module.interface.name());
        let function_name = |function: &Function| {
            Mfa { module: &name, name: module.atom(function.name), arity: function.arity }.intern()
        };
        let function_names: Vec<_> = module.functions.iter().map(function_name).collect();
        let loads_nifs = module.interface.imports().any(|import| import.name == "load_nif");
        Self {
            name,
            beam,
            tier,
            is_elixir: module.interface.has_export("__info__", 1),
            is_from_gleam: module.lines.files.iter().any(|file| has_extension(file, "gleam")),
            is_from_yecc: module.functions.iter().any(|it| it.arity == 5 && module.atom(it.name) == "yeccpars1"),
            has_undeclared_nifs: loads_nifs && !module.functions.iter().any(|function| function.native),
            by_name: function_names.iter().copied().zip(0..).collect(),
            function_names,
            callees: Lazy::new(module.interface.imports().count()),
            atom_types: Lazy::new(module.interface.atom_count()),
            literals: Lazy::new(module.literal_count()),
            atom_names: Lazy::new(module.interface.atom_count()),
            sources: Lazy::new(module.lines.files.len() + 1),
            callbacks: OnceLock::new(),
            text: OnceLock::new(),
            module,
        }
    }

    pub fn language(&self) -> Language {
        let is_gleams = self.module.compiled_from.as_deref().is_some_and(|path| path.contains("_gleam_artefacts"));
        if self.is_elixir {
            Language::Elixir
        } else if self.is_from_gleam || is_gleams {
            Language::Gleam
        } else {
            Language::Erlang
        }
    }

    pub fn function(&self, name: Name) -> Option<&Function> {
        self.by_name.get(&name).map(|&index| &self.module.functions[index])
    }

    pub fn mfa(&self, function: &Function) -> Mfa<'_> {
        Mfa { module: self.name.as_str(), name: self.module.atom(function.name), arity: function.arity }
    }

    /// What chains show for a function. In Erlang that is mostly its own name, which need not be interned again.
    pub fn label(&self, function: &Function) -> Name {
        let mfa = self.mfa(function);
        let own = self
            .module
            .functions
            .element_offset(function)
            .filter(|_| !self.name.starts_with("Elixir.") && mfa.owner() == mfa);
        own.map_or_else(|| mfa.label().into(), |index| self.function_names[index])
    }

    pub fn import(&self, index: u32) -> Option<Mfa<'_>> {
        self.module.interface.import(index)
    }

    /// The functions that somebody wrote, with their names in the IR.
    pub fn written(&self) -> impl Iterator<Item = (Name, &Function)> {
        let is_protocol = self.is_protocol();
        let functions = self.function_names.iter().copied().zip(&self.module.functions);
        functions.filter(move |(_, function)| {
            let name = self.module.atom(function.name);
            !(is_generated(name) || is_protocol && name.trim_end_matches('!').ends_with("impl_for"))
        })
    }

    pub fn atom_name(&self, atom: u32) -> Name {
        *self.atom_names.get(atom, || Name::new(self.module.atom(atom)))
    }

    /// The file that a function was written in.
    pub fn source_of(&self, function: &Function, library: &Library) -> Name {
        function.location.map_or_else(|| self.source(library), |location| self.file(location.file, library))
    }

    /// The file that the module was written in. Macros and headers may bring code from others.
    pub fn source(&self, library: &Library) -> Name {
        let files = &self.module.lines.files;
        let base = |path: &'_ str| path.rsplit(['/', '\\']).next().map(str::to_owned);
        let compiled = self.module.compiled_from.as_deref().and_then(base);
        let index = (files.iter().position(|file| has_extension(file, "gleam")))
            .or_else(|| files.iter().position(|file| base(file) == compiled))
            .or_else(|| files.iter().position(|file| self.is_elixir || has_extension(file, "erl")));
        self.file(index.and_then(|index| u32::try_from(index + 1).ok()).unwrap_or(0), library)
    }

    /// The line that a function starts on, or 0.
    pub fn line_of(&self, function: &Function, library: &Library) -> u32 {
        let in_source = || self.text_of(function, library)?.gleam_head(self.mfa(function).owner().name);
        (self.is_from_gleam.then(in_source).flatten()).or(function.location.map(|location| location.line)).unwrap_or(0)
    }

    /// The text that a function of the project was written in. Other code is not worth the reading.
    pub fn text_of(&self, function: &Function, library: &Library) -> Option<&Source> {
        let read = || {
            let file = (self.tier == Tier::Project).then(|| self.source(library))?;
            let own = self.written().map(|(_, head)| head).filter(|head| self.source_of(head, library) == file);
            let heads = own.filter_map(|head| Some(head.location?.line)).collect();
            Some((file, Source::new(library.files.read_source(&file)?, heads)))
        };
        let (file, text) = self.text.get_or_init(read).as_ref()?;
        (*file == self.source_of(function, library)).then_some(text)
    }

    fn file(&self, index: u32, library: &Library) -> Name {
        *self.sources.get(index, || {
            let compiled_from = self.module.compiled_from.as_deref();
            let recorded = match (index.checked_sub(1), compiled_from) {
                (Some(index), _) => self.module.lines.files[index as usize].clone(),
                (None, Some(path)) if self.is_elixir => path.to_owned(),
                (None, _) => format!("{}.erl", self.name),
            };
            library.files.locate_source(self.beam, &recorded, compiled_from).into()
        })
    }

    pub fn is_protocol(&self) -> bool {
        self.is_elixir && self.module.interface.has_export("__protocol__", 1)
    }

    /// What a behaviour or protocol asks of its implementations.
    pub fn callbacks(&self) -> &[Callback] {
        self.callbacks.get_or_init(|| {
            let mut callbacks: Vec<Callback> = Vec::new();
            let Some(info) = self.function(format!("{}:behaviour_info/1", self.name).into()) else { return callbacks };
            // It returns two lists: all the callbacks, and the optional ones again.
            self.module.scan(info, |_, operands| {
                let &[Operand::Literal(index), _] = operands else { return };
                let Some(list) = self.module.literal(index) else { return };
                for item in list.list() {
                    let [name, arity] = item.tuple() else { continue };
                    let (Some(name), Some(arity)) = (name.atom(), arity.unsigned()) else { continue };
                    match callbacks.iter_mut().find(|callback| callback.name == name && callback.arity == arity) {
                        Some(callback) => callback.optional = true,
                        None => callbacks.push(Callback { name: name.to_owned(), arity, optional: false }),
                    }
                }
            });
            callbacks
        })
    }
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit('.').next() == Some(extension)
}
