//! Calls on what no caller passed in: the functions and objects that a field holds, or that other code hands out.
//!
//! The engine sees only that such a function is some part of an argument. So its declared type says where it was found,
//! as `types` describes, and that picks the implementations.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{BodyKind, Builder, Dispatch, Field as IrField, Name, Target};

use super::Dispatcher;
use super::distinct;
use crate::classfile::{Class, Definition, Field, Invoke, Member, MethodRef, Origin, Step};
use crate::facts::Stored;
use crate::functions::{Function, pseudo};
use crate::models::Trait;
use crate::names::OBJECT;
use crate::types::{Holder, Type, lambda_type};

/// How many functions a dependency's field may hold, and still be followed to each.
const MOST_IN_A_DEPENDENCY: usize = 8;

/// One of the project's lambdas or classes of a function type.
pub(crate) struct Candidate {
    ty: Name,
    /// What it takes and gives where its interface has type variables.
    type_arguments: Vec<Name>,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// It goes straight to one of the JDK's methods, such as `forEach`.
    Used,
    /// It may end up in any field that the project's own code can fill.
    Kept,
    /// A framework can get it: it is a named class, or what a method returns.
    Injectable,
}

impl Dispatcher<'_> {
    /// A call of the one abstract method of `interface`.
    pub(super) fn send_to_held(&self, interface: &'static Class, holder: Holder, method: MethodRef) -> Dispatch {
        let owner = self.jvm.classes.get(holder.class).filter(|owner| owner.origin != Origin::Platform);
        let field = owner.zip(holder.field).and_then(|(owner, name)| Some((owner, owner.field(name)?)));
        let stored = field.map_or_else(Stored::untraced, |(owner, field)| self.jvm.facts().stored_in(owner, field));
        let is_in_dependency = owner.is_some_and(|owner| owner.origin == Origin::Dependency);
        // What a library's collection keeps, such as a comparator, counts by the collection's contract.
        if is_in_dependency && stored.is_open && self.jvm.facts().inherits_trait(holder.class, Trait::Container) {
            return Dispatch::callback([]);
        }
        let is_generic = self.functional_method(interface.name).is_some_and(|it| it.method.signature.is_some());
        if is_in_dependency
            && (stored.is_lost || stored.types.len() > MOST_IN_A_DEPENDENCY)
            && (is_generic || self.is_plain_function(interface))
        {
            // It may be any function of any library, which are too many to try.
            return Dispatch::open([Target::method(self.jvm.functions.unreadable(method))]);
        }
        let call = |ty: Name| {
            let ty = self.jvm.types().ty(ty);
            self.implementation(ty, if ty.site.is_some() { pseudo("<call>") } else { self.own_call(ty, method) })
        };
        let mut functions: Vec<_> = stored.types.iter().filter_map(|&ty| call(ty)).collect();
        if stored.is_complete() && !functions.is_empty() {
            return Dispatch::open(distinct(functions));
        }
        if !self.is_plain_function(interface) {
            return self.send_to_any(interface.name, method);
        }
        let field = field.map(|(_, field)| field);
        let least = match field {
            _ if stored.is_lost => Some(Fate::Kept),
            Some(field) if is_in_dependency || is_for_any_type(field) => None,
            _ => Some(Fate::Injectable),
        };
        let arguments = field.and_then(|field| type_arguments(field, interface.name));
        let fits = |candidate: &&Candidate| {
            let is_given = |&own: &Name| {
                arguments.as_ref().is_none_or(|all| all.iter().any(|&it| self.jvm.types().may_be(own, it)))
            };
            least.is_some_and(|least| candidate.fate >= least) && candidate.type_arguments.iter().all(is_given)
        };
        functions.extend(self.candidates(interface.name).iter().filter(fits).filter_map(|it| call(it.ty)));
        functions.extend((!functions.is_empty()).then(|| self.users_function()));
        Dispatch::callback(distinct(functions))
    }

    /// What a call runs besides its contract, on a field that its class fills with objects of the project's own.
    pub(super) fn stored_targets(&self, bound: Type, method: MethodRef) -> Vec<Name> {
        let field = bound.holder.and_then(|holder| {
            let owner = self.jvm.classes.get(holder.class)?;
            Some((owner, owner.field(holder.field?)?)).filter(|(_, field)| !self.jvm.types().holds_functions(field.ty))
        });
        // The mark of a container is on the functions in it too.
        let is_content = |field: &Field| self.jvm.types().holds_functions(bound.class) && field.ty != *OBJECT;
        let Some((owner, field)) = field.filter(|(_, field)| !is_content(field)) else { return Vec::new() };
        let target = |name: Name| {
            let ty = self.jvm.types().ty(name);
            if self.jvm.types().is_assignable(ty.class, field.ty) {
                let is_possible = self.jvm.types().is_assignable(ty.class, bound.class)
                    && self.jvm.types().is_assignable(ty.class, method.class);
                is_possible.then(|| self.implementation(ty, method))?
            } else if ty.site.is_some() {
                self.implementation(ty, pseudo("<call>"))
            } else {
                let call = self.own_call(ty, MethodRef { class: field.ty, ..method });
                self.implementation(ty, call).filter(|_| call.member != method.member)
            }
        };
        self.jvm.facts().stored_in(owner, field).types.into_iter().filter_map(target).collect()
    }

    /// `Function` and its kin, whose names say nothing of what they are for. A library may have its own, as Guava does.
    fn is_plain_function(&self, interface: &Class) -> bool {
        let is_general = |class: &Class| {
            class.origin == Origin::Platform && class.marked_functional
                || self.jvm.library.has_trait(class.name, Trait::Function)
        };
        let is_synonym = self.jvm.classes.has_heirs(interface.name)
            && self.functional_method(interface.name).is_some_and(|method| method.method.signature.is_some())
            && interface.marked_functional;
        (interface.origin != Origin::Project || is_synonym) && self.jvm.classes.lineage(interface.name).any(is_general)
    }

    /// A function that the JDK has composed runs its parts, which may be of other types than the whole.
    fn own_call(&self, ty: Type, method: MethodRef) -> MethodRef {
        let interfaces = self.jvm.classes.lineage(ty.class).filter(|class| self.is_functional(class));
        let mut methods = interfaces.filter_map(|class| self.functional_method(class.name));
        methods
            .next()
            .filter(|_| !self.jvm.types().is_assignable(ty.class, method.class))
            .map_or(method, Definition::reference)
    }

    /// Stands beside the project's functions for one that a user supplies, whose result may be anything that it holds.
    fn users_function(&self) -> Name {
        let name = "a user's function".into();
        let mut builder = Builder::new(name, BodyKind::Glue);
        let function = builder.param(0);
        let result = builder.load(function, IrField::hidden("result"));
        builder.ret(result);
        self.jvm.functions.add(name, Function::Made(Arc::new(builder.finish())))
    }

    fn candidates(&self, interface: Name) -> Arc<Vec<Candidate>> {
        self.jvm.memos.candidates.get(interface, || {
            let mut found = Vec::new();
            for name in self.jvm.classes.descendants(interface) {
                let sites =
                    self.jvm.classes.call_sites_of(name).iter().filter(|site| !self.jvm.classes.is_dependency(site.0));
                found.extend(sites.filter_map(|&(owner, site)| self.lambda_candidate(owner, site)));
                if !self.jvm.classes.is_dependency(name) {
                    found.extend(self.class_candidate(name, interface));
                }
            }
            Arc::new(found)
        })
    }

    fn lambda_candidate(&self, owner: Name, site: u16) -> Option<Candidate> {
        let lambda = self.jvm.lambda_at(owner, site)?;
        Some(Candidate {
            ty: lambda_type(owner, site),
            type_arguments: differences(lambda.erased, lambda.specific),
            fate: self.fate(self.jvm.classes.get(owner)?, |step| *step == Step::InvokeDynamic(site)),
        })
    }

    fn class_candidate(&self, name: Name, interface: Name) -> Option<Candidate> {
        let class =
            self.jvm.classes.get(name).filter(|class| class.origin == Origin::Project && !class.is_abstract())?;
        let erased = self.functional_method(interface)?.member();
        let bridge = self.jvm.classes.resolve(name, erased).filter(|found| found.is(AccessFlags::BRIDGE));
        let real = bridge
            .and_then(|bridge| self.jvm.facts().calls_in(bridge).find(|(_, real)| real.member.name == erased.name));
        let makes_it = |step: &Step| matches!(step, Step::Invoke(Invoke::Special, it) if it.is(&name, "<init>"));
        let fate = if class.is_closure() || class.flags.contains(AccessFlags::PRIVATE) {
            let outer = name.rsplit_once('$').and_then(|(outer, _)| self.jvm.classes.get(outer.into()));
            outer.map_or(Fate::Kept, |outer| self.fate(outer, makes_it))
        } else {
            Fate::Injectable
        };
        let type_arguments = real.map(|(_, real)| differences(erased, real.member)).unwrap_or_default();
        Some(Candidate { ty: name, type_arguments, fate })
    }

    /// Goes by what comes straight after each step that makes the function.
    fn fate(&self, maker: &'static Class, makes_it: impl Fn(&Step) -> bool) -> Fate {
        let is_function = |ty: Name| self.jvm.types().holds_functions(ty);
        let only_uses = |method: MethodRef| {
            self.jvm.classes.is_platform(method.class)
                && !method.member.is_constructor()
                && method.member.params.last().is_some_and(|&last| is_function(last))
                && !is_function(method.member.result)
        };
        let pairs = maker.definitions().flat_map(|method| method.steps().windows(2));
        let fates = pairs.filter(|pair| makes_it(&pair[0])).map(|pair| match pair[1] {
            Step::Return { .. } => Fate::Injectable,
            Step::Invoke(_, method) if only_uses(method) => Fate::Used,
            _ => Fate::Kept,
        });
        fates.max().unwrap_or(Fate::Kept)
    }
}

/// The types in which a method is narrower than the one that it implements.
fn differences(erased: &Member, specific: &Member) -> Vec<Name> {
    let types = |member: &Member| [&member.params[..], &[member.result]].concat();
    types(erased).into_iter().zip(types(specific)).filter(|(erased, own)| erased != own).map(|(_, own)| own).collect()
}

/// The classes that a field's declaration names after `interface`, unless it leaves one open.
fn type_arguments(field: &Field, interface: Name) -> Option<Vec<Name>> {
    let (_, arguments) = field.signature?.split_once(&format!("{}<", interface.replace('.', "/")))?;
    let class = |part: &str| {
        let name = part.trim_start_matches(['+', '-']).strip_prefix('L')?;
        Some(name.replace('.', "$").replace('/', ".").into())
    };
    arguments.split(['<', '>', ';']).filter(|part| !part.is_empty()).map(class).collect()
}

/// A framework picks what to inject by its type, which a field such as `Supplier<T>` leaves to the class's users.
fn is_for_any_type(field: &Field) -> bool {
    field
        .signature
        .is_some_and(|signature| ["<T", ";T", "+T", "-T"].iter().any(|variable| signature.contains(variable)))
}
