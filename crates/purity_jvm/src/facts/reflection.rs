//! What the project may reach by reflection. That is whatever a class which uses reflection spells out, and whatever is
//! spelt out where a helper that uses it is called.

use std::sync::Arc;

use purity_ir::{BodyKind, Builder, Name, Party, Var};
use rustc_hash::FxHashSet;

use super::Facts;
use crate::classfile::{Class, Constant, Definition, MethodRef, Step};
use crate::functions::Function;
use crate::models::Trait;
use crate::names::{CLASS, STRING};

/// How many of a dependency's methods, one calling the next, a name may pass through.
const MAX_DEPTH: u32 = 4;

/// Each set holds the strings and the class literals of the classes that use reflection in one way.
pub(super) struct Reflection {
    written: FxHashSet<Name>,
    read: FxHashSet<Name>,
    proxied: FxHashSet<Name>,
    /// The classes whose fields, or methods, may be listed.
    all_fields: FxHashSet<Name>,
    all_methods: FxHashSet<Name>,
    deserialises: bool,
    is_used: bool,
}

impl Facts<'_> {
    fn reflection(&self) -> &Reflection {
        self.jvm.memos.facts.reflection.get_or_init(|| {
            let with =
                |wanted| self.spelt_by(|it| self.jvm.library.member_has_trait(it.class, &it.member.name, wanted));
            let listing =
                |names: [&str; 2]| self.listed_by(|it| names.iter().any(|name| it.is("java.lang.Class", name)));
            let deserialises =
                |it: MethodRef| it.class.starts_with("java.io.ObjectInput") && &*it.member.name == "readObject";
            let goes_by_name = |it: MethodRef| {
                let traits = [Trait::WritesByName, Trait::ReadsByName];
                traits.into_iter().any(|wanted| self.jvm.library.member_has_trait(it.class, &it.member.name, wanted))
            };
            let all_fields = listing(["getDeclaredFields", "getFields"]);
            Reflection {
                is_used: !all_fields.is_empty()
                    || self.own_classes().any(|class| class.pool.methods().any(goes_by_name)),
                written: with(Trait::WritesByName),
                read: with(Trait::ReadsByName),
                proxied: with(Trait::MakesProxies),
                all_fields,
                all_methods: listing(["getDeclaredMethods", "getMethods"]),
                deserialises: self.own_classes().any(|class| class.pool.methods().any(deserialises)),
            }
        })
    }

    /// Whether any class of the project gets at members by their names.
    pub(crate) fn uses_reflection(&self) -> bool {
        self.reflection().is_used
    }

    pub(super) fn is_written_by_reflection(&self, class: &Class, field: Name) -> bool {
        let written = &self.reflection().written;
        written.contains(&class.name) || written.contains(&field)
    }

    pub(crate) fn is_read_by_reflection(&self, class: &Class, field: Name) -> bool {
        let Reflection { read, all_fields, .. } = self.reflection();
        read.contains(&field) || all_fields.contains(&class.name)
    }

    pub(crate) fn may_be_proxy(&self, class: &Class) -> bool {
        let proxied = &self.reflection().proxied;
        class.is_interface()
            && !self.jvm.classes.is_platform(class.name)
            && !proxied.is_empty()
            && self.jvm.classes.descendants(class.name).any(|heir| proxied.contains(&heir))
    }

    /// A function that stands for reflection, if that may call a method.
    pub(crate) fn reflective_caller(&self, callee: Definition) -> Option<Name> {
        let (Reflection { read, all_methods, deserialises, .. }, name) = (self.reflection(), callee.member().name);
        let is_called = read.contains(&name)
            || read.contains(&callee.class.name) && all_methods.contains(&callee.class.name)
            || *deserialises && &*name == "readResolve";
        (is_called && !self.jvm.classes.is_platform(callee.class.name)).then(|| {
            let (function, mut builder) =
                (self.jvm.dispatcher().inherited(callee), Builder::new("reflection".into(), BodyKind::Glue));
            builder.body.is_open = true;
            let given: Vec<Var> = vec![builder.opaque(None); callee.member().params.len() + 1];
            let result = builder.call(function, given);
            builder.give(result, Party::Unknown);
            self.jvm.functions.add(format!("reflection on {function}"), Function::Made(Arc::new(builder.finish())))
        })
    }

    /// The classes whose members such a method may list, with those that they inherit from.
    fn listed_by(&self, lists: impl Fn(MethodRef) -> bool + Copy) -> FxHashSet<Name> {
        let leads_there =
            |it: MethodRef| lists(it) || it.member.params.contains(&CLASS) && self.leads_to(it, &lists, MAX_DEPTH);
        let (mut listed, mut takes_any_class) = (FxHashSet::default(), false);
        for class in self.own_classes().filter(|class| class.pool.methods().any(leads_there)) {
            let receivers = self.literal_receivers(class, leads_there);
            takes_any_class |= receivers.is_none();
            listed.extend(receivers.into_iter().flatten());
        }
        if takes_any_class {
            listed.extend(self.spelt_by(lists));
            let passed_on =
                self.own_classes().flat_map(Class::definitions).flat_map(|it| self.class_values(it, leads_there));
            listed.extend(
                passed_on
                    .filter_map(|name| self.jvm.classes.get(name))
                    .flat_map(|it| it.nest_members.iter().copied().chain([it.name])),
            );
        }
        listed.iter().flat_map(|&name| self.jvm.classes.lineage(name)).map(|class| class.name).collect()
    }

    /// The project's class literals that a method may keep or pass on, and does not just show to a logger or the like.
    fn class_values(&self, method: Definition, lists: impl Fn(MethodRef) -> bool) -> impl Iterator<Item = Name> {
        let only_looks = move |call: MethodRef| {
            let result = call.member.result;
            let is_library = self.jvm.classes.is_platform(call.class) || self.jvm.classes.is_dependency(call.class);
            let is_name = call.class == *CLASS && !self.can_change_through(result) && result != *CLASS;
            is_library && !lists(call) && (is_name || result.ends_with("Logger") || result.ends_with(".Log"))
        };
        method
            .steps()
            .windows(2)
            .filter_map(move |pair| match *pair {
                [Step::Constant(Constant::Class(_)), Step::Invoke(_, call)] if only_looks(call) => None,
                [Step::Constant(Constant::Class(literal)), _] => Some(literal),
                _ => None,
            })
            .filter(|&name| !self.jvm.classes.is_platform(name) && !self.jvm.classes.is_dependency(name))
    }

    /// The classes on which a class calls such a method, if it writes each out, as in `Cities.class.getFields()`.
    fn literal_receivers(&self, class: &'static Class, is_wanted: impl Fn(MethodRef) -> bool) -> Option<Vec<Name>> {
        let mut receivers = Vec::new();
        for code in class.definitions().filter_map(Definition::code) {
            let pairs = code.steps.windows(2).zip(code.jump_targets().into_iter().skip(1));
            receivers.extend(pairs.filter_map(|(pair, is_jumped_to)| match *pair {
                [Step::Constant(Constant::Class(it)), Step::Invoke(_, call)]
                    if is_wanted(call) && call.class == *CLASS && !is_jumped_to =>
                {
                    Some(it)
                }
                _ => None,
            }));
        }
        let calls = class.definitions().flat_map(|method| self.calls_in(method)).filter(|&(_, it)| is_wanted(it));
        (calls.count() == receivers.len()).then_some(receivers)
    }

    /// The strings and class literals in the project's classes that call such a method, or a helper that leads to one.
    fn spelt_by(&self, is_reflective: impl Fn(MethodRef) -> bool) -> FxHashSet<Name> {
        let takes_names = |it: MethodRef| it.member.params.contains(&CLASS) && it.member.params.contains(&STRING);
        let is_reflective = |it| is_reflective(it) || takes_names(it) && self.leads_to(it, &is_reflective, MAX_DEPTH);
        let mut users: Vec<_> = self.own_classes().filter(|class| class.pool.methods().any(is_reflective)).collect();
        let mut helpers = FxHashSet::default();
        let mut next = 0;
        while let Some(&class) = users.get(next) {
            let leads_there = |callee: MethodRef| is_reflective(callee) || helpers.contains(&callee.member.key);
            let found: Vec<_> = self.callers_within(class, leads_there).into_iter().filter(takes_a_name).collect();
            for helper in found.into_iter().filter(|helper| helpers.insert(helper.member().key)) {
                let owners = self.jvm.classes.family(class.name).map(|class| class.name);
                let callers = self.jvm.classes.users(owners, &helper.member().name);
                let callers = callers.into_iter().filter(|&name| !self.jvm.classes.is_dependency(name));
                users.extend(callers.filter_map(|name| self.jvm.classes.get(name)));
            }
            next += 1;
        }
        let mut names = FxHashSet::default();
        for class in users {
            names.extend(class.pool.strings().map(|text| Name::new(&text)));
            names.extend(class.definitions().flat_map(Definition::steps).filter_map(|step| match step {
                Step::Constant(Constant::Class(literal)) => Some(*literal),
                Step::Invoke(_, method) if &*method.member.name == "getClass" => Some(class.name),
                _ => None,
            }));
        }
        names
    }

    /// The methods of a class that make such a call, themselves or through each other.
    fn callers_within(&self, class: &'static Class, is_wanted: impl Fn(MethodRef) -> bool) -> Vec<Definition> {
        let mut found: Vec<Definition> = Vec::new();
        loop {
            let is_found = |callee: MethodRef| found.iter().any(|known| known.reference() == callee);
            let calls = |method: &Definition| self.calls_in(*method).any(|(_, it)| is_found(it) || is_wanted(it));
            let more: Vec<_> = class.definitions().filter(|it| !is_found(it.reference()) && calls(it)).collect();
            if more.is_empty() {
                return found;
            }
            found.extend(more);
        }
    }

    /// Whether it is a dependency's static method that makes such a call, itself or through others.
    fn leads_to(&self, callee: MethodRef, is_reflective: &dyn Fn(MethodRef) -> bool, depth: u32) -> bool {
        let may_lead = depth > 0 && self.jvm.classes.is_dependency(callee.class);
        let found = may_lead.then(|| self.jvm.classes.resolve(callee.class, callee.member)).flatten();
        let mut calls = found.filter(|found| found.is_static()).into_iter().flat_map(|found| self.calls_in(found));
        calls.any(|(_, it)| is_reflective(it) || self.leads_to(it, is_reflective, depth - 1))
    }
}

/// Whether callers can tell it what to reach.
fn takes_a_name(method: &Definition) -> bool {
    let is_name =
        |&ty: &Name| ty == *STRING || ty.starts_with("java.lang.Class") || ty.starts_with("java.lang.reflect.");
    method.member().params.iter().any(is_name)
}
