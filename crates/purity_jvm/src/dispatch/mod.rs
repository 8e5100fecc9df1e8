//! Where sends go.

mod collaborators;
mod functional;
mod overrides;
mod select;
mod unseen;

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{Certainty, Dispatch, Name, Receiver, Target};

pub(crate) use collaborators::Candidate;
pub(crate) use overrides::Overridden;

use crate::Jvm;
use crate::classfile::{Class, MethodRef, Origin};
use crate::functions::{Function, object_method, pseudo};
use crate::models::Trait;
use crate::names::{OBJECT, THROWABLE};
use crate::types::{Precision, Type, lambda_type};

const BY_CONTRACT: &str = "the JDK's classes, and the collections, comparisons, texts, exceptions and `Object` methods of \
                           dependencies, keep the contracts of the types that they are called through";
const CLOSED_WORLD: &str = "no class outside the project and its dependencies overrides the methods that it calls";

/// The tag under which a model describes an object of which only the declared type is known.
pub(crate) const DECLARED: &str = "declared";

/// Says where calls go.
pub(crate) struct Dispatcher<'a> {
    pub jvm: &'a Jvm,
}

impl Dispatcher<'_> {
    pub(crate) fn send(&self, receiver: Receiver, method: MethodRef) -> Dispatch {
        let mut dispatch = self.send_by_class(receiver, method);
        if let Receiver::Declared(Some(bound)) = receiver {
            dispatch.targets.extend(self.jvm.facts().reordering(bound, method.member).map(Target::method));
            let stored = self.stored_targets(self.jvm.types().ty(bound), method);
            dispatch
                .targets
                .extend(distinct(stored).into_iter().filter(|it| !dispatch.targets.contains(it)).collect::<Vec<_>>());
        }
        dispatch
    }

    fn send_by_class(&self, receiver: Receiver, method: MethodRef) -> Dispatch {
        let (name, seen) = match receiver {
            Receiver::Exact(name) => (name, true),
            Receiver::Declared(bound) => (bound.unwrap_or(*OBJECT), false),
        };
        let ty = self.jvm.types().ty(name);
        match &*method.member.name {
            _ if method.member.calls_a_function() && ty.site.is_none() && ty.tag.is_none() => {
                return self.call_function(receiver, ty);
            }
            "<hash>"
                if seen && self.jvm.classes.is_platform(ty.class) && self.jvm.modeller().hashes_by_identity(ty) =>
            {
                return Dispatch::settled([]);
            }
            "<hash>" => return self.hash(receiver),
            "<place>" | "<races>" if seen && !self.jvm.modeller().needs_hook(ty, method.member) => {
                return Dispatch::settled([]);
            }
            "<seen_text>" if seen => return self.send(receiver, object_method("toString", "()Ljava/lang/String;")),
            _ if method.member.is_pseudo() && !seen && ty.site.is_none() => {
                return Dispatch::open(self.hook(ty.tagged(DECLARED), method).map(Target::method));
            }
            _ => {}
        }
        let fits = self.jvm.types().is_assignable(ty.class, method.class);
        let exact = ty.precision == Precision::Exactly || seen && ty.precision == Precision::Plain;
        if exact || method.member.is_pseudo() {
            let possible = fits || ty.site.is_some() || self.jvm.classes.ancestry(ty.class).missing.is_some();
            return Dispatch::settled(possible.then(|| self.implementation(ty, method)).flatten().map(Target::method));
        }
        let bound = if fits { ty } else { Type::of(method.class) };
        if seen && self.jvm.classes.is_platform(bound.class) {
            let rough = Type { precision: Precision::Roughly, ..bound };
            return Dispatch::settled(self.implementation(rough, method).map(Target::method));
        }
        let method = MethodRef { class: bound.class, ..method };
        match (self.called_as_function(method), ty.holder) {
            (Some(interface), Some(holder)) => self.send_to_held(interface, holder, method),
            (Some(_), None) => Dispatch::callback([]),
            (None, _) => self.send_to_any(bound.class, method),
        }
    }

    /// The method's interface, if that stands for a function and this is how it is called.
    fn called_as_function(&self, method: MethodRef) -> Option<&'static Class> {
        self.jvm.classes.get(method.class).filter(|class| {
            self.is_functional(class)
                && self.functional_method(class.name).is_some_and(|found| self.answers(found, method))
                && (class.origin == Origin::Platform || self.described(method, false).is_none())
        })
    }

    /// Calls the one abstract method of whichever functional interface the receiver has.
    fn call_function(&self, receiver: Receiver, ty: Type) -> Dispatch {
        let interfaces = self.jvm.classes.lineage(ty.class).filter(|class| self.is_functional(class));
        let sends = interfaces.filter_map(|class| self.functional_method(class.name));
        let dispatches: Vec<_> = sends.map(|method| self.send(receiver, method.reference())).collect();
        let is_callback = dispatches.iter().any(|dispatch| dispatch.certainty == Certainty::Callback);
        if dispatches.is_empty() && matches!(receiver, Receiver::Declared(_)) {
            return Dispatch::callback([]);
        }
        let open = dispatches.iter().any(|dispatch| dispatch.certainty == Certainty::Open);
        let targets = distinct(
            dispatches
                .into_iter()
                .flat_map(|dispatch| [dispatch.targets, dispatch.heirs])
                .flatten()
                .map(|target| target.function),
        );
        match (is_callback, open) {
            (true, _) => Dispatch::callback(targets),
            (false, true) => Dispatch::open(targets),
            (false, false) => Dispatch::settled(targets),
        }
    }

    /// `hashCode` as a hash table calls it: there, an identity hash cannot be told from any other.
    fn hash(&self, receiver: Receiver) -> Dispatch {
        let hash_code = object_method("hashCode", "()I");
        let identity = self.implementation(Type::of(*OBJECT), hash_code);
        let mut dispatch = self.send(receiver, hash_code);
        for targets in [&mut dispatch.targets, &mut dispatch.heirs] {
            targets.retain(|target| Some(target.function) != identity);
        }
        dispatch
    }

    fn hook(&self, ty: Type, method: MethodRef) -> Option<Name> {
        let method = if method.member.calls_a_function() { pseudo("<call>") } else { method };
        self.jvm.modeller().inherited_model(
            if ty.is_array() && ty.tag.is_none() { ty.tagged("array") } else { ty },
            method.member,
            false,
        )
    }

    /// A send on an object of which only an upper bound is known.
    fn send_to_any(&self, bound: Name, method: MethodRef) -> Dispatch {
        let key = (bound, method.member.key);
        Dispatch::clone(&self.jvm.memos.open_sends.get(key, || Arc::new(self.find_implementations(bound, method))))
    }

    fn find_implementations(&self, bound: Name, method: MethodRef) -> Dispatch {
        let ty = Type::of(bound);
        let Some(class) = self.jvm.classes.get(bound) else {
            return Dispatch::open(self.implementation(ty, method).map(Target::method));
        };
        let definition = self.jvm.classes.resolve(bound, method.member);
        let sealed_off = class.flags.contains(AccessFlags::FINAL)
            || self.jvm.facts().is_value(bound)
            || definition.is_some_and(|found| found.is(AccessFlags::FINAL) || !found.is_virtual());
        let described = if class.origin == Origin::Platform { None } else { self.described(method, false) };
        if sealed_off || described.is_some() {
            return Dispatch::settled(described.or_else(|| self.implementation(ty, method)).map(Target::method));
        }
        let by_contract = self.counts_by_contract(method);
        let is_any_object = class.origin == Origin::Platform && (class.is_interface() || bound == *OBJECT);
        let (mut functions, mut heirs) = (Vec::new(), Vec::new());
        for name in self.jvm.classes.descendants(bound) {
            if by_contract && name != bound && self.jvm.classes.is_dependency(name) {
                continue;
            }
            let list = if is_any_object && !self.jvm.classes.is_dependency(name) { &mut heirs } else { &mut functions };
            list.extend(self.own_implementations(name, method, by_contract));
        }
        let contracted = class.origin == Origin::Platform || class.origin == Origin::Dependency && by_contract;
        if class.origin == Origin::Platform || functions.is_empty() || contracted && class.is_abstract() {
            functions.extend(self.contract(class, method));
        }
        if self.may_have_unseen_heirs(class) || !by_contract && self.only_forward(&functions, class, method) {
            functions.push(self.jvm.functions.unreadable(method));
        }
        let mut targets = distinct(functions);
        let settled = targets.len() == 1 && !contracted && !class.is_abstract();
        let sentence = if contracted { BY_CONTRACT } else { CLOSED_WORLD };
        targets.push(Target::function(self.jvm.functions.add(sentence, Function::Assume)));
        if settled {
            Dispatch::settled(targets)
        } else {
            Dispatch { heirs: distinct(heirs), ..Dispatch::open(targets) }
        }
    }

    /// What runs for the instances of one type outside the JDK, and for the lambdas of that type.
    fn own_implementations(&self, name: Name, method: MethodRef, by_contract: bool) -> Vec<Name> {
        let mut functions = Vec::new();
        for &(owner, site) in self.jvm.classes.call_sites_of(name) {
            if !(by_contract && self.jvm.classes.is_dependency(owner)) && self.jvm.lambda_at(owner, site).is_some() {
                functions.extend(self.implementation(self.jvm.types().ty(lambda_type(owner, site)), method));
            }
        }
        // Somebody else's subclass of the project's abstract class may well keep the methods that it has.
        let lends_its_method = |class: &'static Class| {
            class.origin == Origin::Project
                && (self.jvm.is_visible(class) || self.jvm.classes.has_heirs(name) || name == method.class)
                && !self.jvm.classes.is_platform(method.class)
                && class.method(method.member).is_some_and(|own| !own.is(AccessFlags::ABSTRACT))
        };
        let class = self.jvm.classes.get(name).filter(|class| class.origin != Origin::Platform);
        if let Some(interface) = class.filter(|_| !by_contract && !self.jvm.classes.is_platform(method.class)) {
            let unseen = || self.is_left_to_others(interface, method).then(|| self.jvm.functions.unreadable(method));
            functions.extend(self.generated_implementation(interface, method).or_else(unseen));
        }
        if class.is_some_and(|class| !class.is_abstract() || lends_its_method(class)) {
            // A method that it only inherits is one of the JDK's own, for which the contract stands.
            let is_covered =
                |&function: &Name| self.jvm.classes.is_platform(method.class) && self.is_bare_inheritance(function);
            functions.extend(self.implementation(Type::of(name), method).filter(|function| !is_covered(function)));
        }
        functions
    }

    /// What stands for the implementations that are not followed one by one.
    fn contract(&self, class: &'static Class, method: MethodRef) -> Option<Name> {
        let declared = Type { precision: Precision::Roughly, ..Type::of(class.name).tagged(DECLARED) };
        if class.origin == Origin::Platform {
            return self.implementation(declared, method);
        }
        // An iterator that is its own `Iterable` is used up by a loop, which that contract does not allow for.
        let is_used_up = || {
            self.jvm.classes.is_subtype(class.name, "java.util.Iterator".into())
                && self
                    .jvm
                    .classes
                    .get("java.lang.Iterable".into())
                    .is_some_and(|it| it.method(method.member).is_some())
        };
        let model = self.jvm.modeller().inherited_model(declared, method.member, false).filter(|_| !is_used_up());
        model.or_else(|| self.implementation(Type::of(class.name), method))
    }

    /// Whether a send on a declared type goes to this class's own methods.
    pub(crate) fn is_reached_by_any_send(&self, ty: Type) -> bool {
        let is_followed = |class: &Class| match class.origin {
            Origin::Project => true,
            Origin::Dependency => !self.jvm.facts().inherits_trait(class.name, Trait::Container),
            Origin::Platform => false,
        };
        ty.site.is_none()
            && self.jvm.classes.get(ty.class).is_some_and(is_followed)
            && !self.jvm.classes.lineage(ty.class).any(|class| self.is_functional(class))
    }

    /// Whether dependencies' implementations are left out: `Object`'s methods, and those of collections and the like.
    fn counts_by_contract(&self, method: MethodRef) -> bool {
        self.jvm.classes.lineage(method.class).any(|class| {
            class.origin == Origin::Platform
                && class.method(method.member).is_some()
                && ([*OBJECT, *THROWABLE].contains(&class.name)
                    || self.jvm.facts().inherits_trait(class.name, Trait::Container)
                    || self.jvm.library.has_trait(class.name, Trait::Contract))
        })
    }
}

fn distinct(functions: impl IntoIterator<Item = Name>) -> Vec<Target> {
    let mut functions: Vec<_> = functions.into_iter().collect();
    functions.sort();
    functions.dedup();
    functions.into_iter().map(Target::method).collect()
}
