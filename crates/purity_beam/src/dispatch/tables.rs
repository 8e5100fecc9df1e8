//! Bodies that stand for many modules at once, for the models of libraries that call back into a project.

use purity_ir::{Arguments, Body, BodyKind, Builder, Class, Dispatch, Field, Name, Receiver, Target};

use super::index::Exporter;
use crate::Beam;
use crate::names::Mfa;

impl Beam {
    /// `entry.TABLE` goes to a key. It gives what the modules that have a function `TABLE/0` keep under that key.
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
            ("entry", subject) => self.load_entries(subject.split_once(':')?, &mut builder),
            ("every", callback) => self.call_implementations(Mfa::parse(callback)?, &mut builder),
            _ => return None,
        }
        Some(builder.finish())
    }

    fn load_entries(&self, (table, key): (&str, &str), builder: &mut Builder) {
        let index = self.index();
        let units = index.exporters(table, Some(0)).filter_map(|(_, at)| self.library.unit(&index.modules[at].name));
        for unit in units {
            let mut has_key = key == "*";
            unit.module.for_each_literal_part(|term| has_key |= term.atom() == Some(key));
            if has_key {
                let whole = builder.call(Mfa { module: &unit.name, name: table, arity: 0 }.intern(), []);
                let entry = builder.load(whole, if key == "*" { Field::Any } else { Field::named(key) });
                builder.ret(entry);
            }
        }
        if builder.body.instructions.is_empty() {
            let entry = builder.lose(Class::DynamicCall, Some(format!("<module>:{table}/0").into()));
            builder.ret(entry);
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
