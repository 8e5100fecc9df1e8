//! Bodies that stand for many modules at once, for the models of libraries that call back into a project.

use purity_ir::{Arguments, Body, BodyKind, Builder, Dispatch, Name, Receiver, Target, Var};

use super::index::Exporter;
use crate::Beam;
use crate::format::Term;
use crate::names::Mfa;
use crate::types::{COMMON, atom_type, function_name_type};

impl Beam {
    /// `entry.TABLE.FIELD` goes to a key, under which the modules that have a function `TABLE/0` may keep `{tag, struct}`.
    /// It gives that field of the struct.
    pub(super) fn entry(key: Receiver, table: &str) -> Dispatch {
        let body = |key| Target::function(format!("entry~{table}:{key}").into());
        match key {
            Receiver::Exact(ty) if let Some(key) = ty.strip_prefix(":/") => Dispatch::settled([body(key)]),
            _ => Dispatch::open([body("*")]),
        }
    }

    pub(crate) fn table_body(&self, name: Name) -> Option<Body> {
        let mut builder = Builder::new(name, BodyKind::Glue);
        match name.split_once('~')? {
            ("entry", subject) => {
                let (column, key) = subject.split_once(':')?;
                self.load_entries(column.split_once('.')?, key, &mut builder);
            }
            ("every", callback) => self.call_implementations(Mfa::parse(callback)?, &mut builder),
            _ => return None,
        }
        Some(builder.finish())
    }

    /// It reads literals, since a large table is too intricate for the engine to keep its keys apart.
    fn load_entries(&self, (table, field): (&str, &str), key: &str, builder: &mut Builder) {
        let (index, mut has_key) = (self.index(), false);
        for unit in index.exporters(table, Some(0)).filter_map(|(_, at)| self.library.unit(&index.modules[at].name)) {
            unit.module.for_each_literal_part(|term| {
                let Term::Map(pairs) = term else { return };
                let entries = pairs.iter().filter(|pair| key == "*" || pair.0.atom() == Some(key));
                for value in entries.flat_map(|pair| pair.1.tuple()).filter_map(|part| part.get(field)) {
                    has_key = true;
                    code_named_by(value, builder).inspect(|&code| builder.ret(code));
                }
            });
        }
        if !has_key {
            let anything = builder.constant(COMMON.unseen);
            builder.ret(anything);
        }
    }

    /// `every~BEHAVIOUR:NAME/N` calls each implementation that does not come with the behaviour.
    fn call_implementations(&self, callback: Mfa, builder: &mut Builder) {
        let (index, behaviour) = (self.index(), Name::new(callback.module));
        let home = self.library.listing(callback.module).map(|listing| listing.folder);
        let is_foreign = |module: &str| self.library.listing(module).is_some_and(|it| Some(it.folder) != home);
        let implements = |&at: &usize| {
            let fits = || self.library.unit(&behaviour).is_some_and(|unit| index.fits(at, unit.callbacks()));
            let Exporter { name, ref declares, .. } = index.modules[at];
            is_foreign(&name) && (declares.contains(&behaviour) || fits() || self.may_stand_in(name, &behaviour))
        };
        let exporters = index.exporters(callback.name, Some(callback.arity)).map(|(_, at)| at);
        for module in exporters.filter(implements).map(|at| &index.modules[at]) {
            let fixed = (0..).take(callback.arity as usize).map(|position| builder.param(position)).collect();
            let function = Mfa { module: &module.name, ..callback }.intern();
            let result = builder.call(function, Arguments { fixed, spread: None });
            builder.ret(result);
        }
    }
}

/// A module, or `{Module, name, arguments}`.
fn code_named_by(term: &Term, builder: &mut Builder) -> Option<Var> {
    let [module, name, _] = term.tuple() else { return Some(builder.constant(atom_type(term.atom()?))) };
    let parts = [atom_type(module.atom()?), function_name_type(name.atom()?)];
    let fields = (1..).zip(parts).map(|(at, ty)| (COMMON.position(at), builder.constant(ty))).collect();
    Some(builder.new_frozen(COMMON.tuple, fields))
}
