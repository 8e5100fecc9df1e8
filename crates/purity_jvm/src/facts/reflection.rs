//! What the project may reach by reflection. That is whatever a class which uses reflection spells out.

use std::sync::Arc;

use purity_ir::{BodyKind, Builder, Name, Party, Var};
use rustc_hash::FxHashSet;

use crate::Jvm;
use crate::classfile::{Class, Constant, Definition, MethodRef, Step};
use crate::functions::Function;
use crate::models::Trait;

/// Each set holds the strings and the class literals of the classes that use reflection in one way.
pub(super) struct Reflection {
    pub written: FxHashSet<Name>,
    read: FxHashSet<Name>,
    proxied: FxHashSet<Name>,
    /// The classes that are spelt out where fields, or methods, are listed.
    all_fields: FxHashSet<Name>,
    all_methods: FxHashSet<Name>,
    deserialises: bool,
}

impl Jvm {
    pub(super) fn reflection(&self) -> &Reflection {
        self.memos.facts.reflection.get_or_init(|| {
            let with = |wanted| self.spelt_by(|it| self.library.member_has_trait(it.class, &it.member.name, wanted));
            let listing =
                |names: [&str; 2]| self.spelt_by(|it| names.iter().any(|name| it.is("java.lang.Class", name)));
            let deserialises =
                |it: MethodRef| it.class.starts_with("java.io.ObjectInput") && &*it.member.name == "readObject";
            Reflection {
                written: with(Trait::WritesByName),
                read: with(Trait::ReadsByName),
                proxied: with(Trait::MakesProxies),
                all_fields: listing(["getDeclaredFields", "getFields"]),
                all_methods: listing(["getDeclaredMethods", "getMethods"]),
                deserialises: self.own_classes().any(|class| class.pool.methods().any(deserialises)),
            }
        })
    }

    /// Whether any class of the project writes fields by their names.
    pub(crate) fn uses_reflection(&self) -> bool {
        !self.reflection().written.is_empty()
    }

    pub(crate) fn is_read_by_reflection(&self, class: &Class, field: Name) -> bool {
        let Reflection { read, all_fields, .. } = self.reflection();
        read.contains(&field) || read.contains(&class.name) && all_fields.contains(&class.name)
    }

    pub(crate) fn may_be_proxy(&self, class: &Class) -> bool {
        let proxied = &self.reflection().proxied;
        class.is_interface()
            && !self.classes.is_platform(class.name)
            && !proxied.is_empty()
            && self.classes.descendants(class.name).any(|heir| proxied.contains(&heir))
    }

    /// A function that stands for reflection, if that may call a method.
    pub(crate) fn reflective_caller(&self, callee: Definition) -> Option<Name> {
        let (Reflection { read, all_methods, deserialises, .. }, name) = (self.reflection(), callee.member().name);
        let is_called = read.contains(&name)
            || read.contains(&callee.class.name) && all_methods.contains(&callee.class.name)
            || *deserialises && &*name == "readResolve";
        (is_called && !self.classes.is_platform(callee.class.name)).then(|| {
            let (function, mut builder) = (self.inherited(callee), Builder::new("reflection".into(), BodyKind::Glue));
            builder.body.is_open = true;
            let given: Vec<Var> = vec![builder.opaque(None); callee.member().params.len() + 1];
            let result = builder.call(function, given);
            builder.give(result, Party::Unknown);
            self.functions.add(format!("reflection on {function}"), Function::Made(Arc::new(builder.finish())))
        })
    }

    fn own_classes(&self) -> impl Iterator<Item = &'static Class> {
        self.classes.project.iter().map(|&(_, class)| class).chain(self.classes.siblings.iter().copied())
    }

    /// The strings and class literals in the project's classes that call such a method.
    fn spelt_by(&self, is_reflective: impl Fn(MethodRef) -> bool) -> FxHashSet<Name> {
        let mut names = FxHashSet::default();
        for class in self.own_classes().filter(|class| class.pool.methods().any(&is_reflective)) {
            names.extend(class.pool.strings().map(|text| Name::new(&text)));
            names.extend(class.definitions().flat_map(Definition::steps).filter_map(|step| match step {
                Step::Constant(Constant::Class(literal)) => Some(*literal),
                Step::Invoke(_, method) if &*method.member.name == "getClass" => Some(class.name),
                _ => None,
            }));
        }
        names
    }
}
