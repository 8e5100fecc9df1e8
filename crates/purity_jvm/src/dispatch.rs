//! Where calls go.

use noak::AccessFlags;
use purity_ir::{Certainty, Dispatch, Name, Receiver, Target};

use crate::Jvm;
use crate::classfile::{Class, Definition, Member, MethodRef, Nesting, Origin};
use crate::functions::{Function, full_name};
use crate::models::Trait;
use crate::names::OBJECT;
use crate::types::{Precision, Type, lambda_type};

const BY_CONTRACT: &str = "the JDK's classes, and the collections and `Object` methods of dependencies, keep the \
                           contracts of the types that they are called through";
const CLOSED_WORLD: &str = "no class outside the project and its dependencies overrides the methods that it calls";

/// The tag under which a model describes an object of which only the declared type is known.
const DECLARED: &str = "declared";

impl Jvm {
    pub(crate) fn send(&self, receiver: Receiver, method: MethodRef) -> Dispatch {
        let (name, seen) = match receiver {
            Receiver::Exact(name) => (name, true),
            Receiver::Declared(bound) => (bound.unwrap_or(*OBJECT), false),
        };
        let ty = self.ty(name);
        match &*method.member.name {
            "<call>" if ty.site.is_none() && ty.tag.is_none() => return self.call_function(receiver, ty),
            "<hash>" => return self.hash(receiver),
            _ if method.member.is_pseudo() && !seen && ty.site.is_none() => {
                return Dispatch::open(self.hook(ty.tagged(DECLARED), method).map(Target::method));
            }
            _ => {}
        }
        let fits = self.is_assignable(ty.class, method.class);
        let exact = ty.precision == Precision::Exactly || seen && ty.precision == Precision::Plain;
        if exact || method.member.is_pseudo() {
            let possible = fits || ty.site.is_some() || self.classes.ancestry(ty.class).missing.is_some();
            return Dispatch::settled(possible.then(|| self.implementation(ty, method)).flatten().map(Target::method));
        }
        let bound = if fits { ty } else { Type::of(method.class) };
        if seen && self.classes.is_platform(bound.class) {
            let rough = Type { precision: Precision::Roughly, ..bound };
            return Dispatch::settled(self.implementation(rough, method).map(Target::method));
        }
        self.send_to_any(bound.class, MethodRef { class: bound.class, ..method })
    }

    /// Calls the one abstract method of whichever functional interface the receiver has.
    fn call_function(&self, receiver: Receiver, ty: Type) -> Dispatch {
        let interfaces = self.classes.lineage(ty.class).filter(|class| self.is_functional(class));
        let sends = interfaces.filter_map(|class| self.functional_method(class.name));
        let dispatches: Vec<_> = sends.map(|method| self.send(receiver, method.reference())).collect();
        let is_callback = dispatches.iter().any(|dispatch| dispatch.certainty == Certainty::Callback);
        if is_callback || dispatches.is_empty() && matches!(receiver, Receiver::Declared(_)) {
            return Dispatch::callback([]);
        }
        let open = dispatches.iter().any(|dispatch| dispatch.certainty == Certainty::Open);
        let targets =
            distinct(dispatches.into_iter().flat_map(|dispatch| dispatch.targets).map(|target| target.function));
        if open { Dispatch::open(targets) } else { Dispatch::settled(targets) }
    }

    /// `hashCode` as a hash table calls it: there, an identity hash cannot be told from any other.
    fn hash(&self, receiver: Receiver) -> Dispatch {
        let hash_code = MethodRef { class: *OBJECT, member: Member::known("hashCode", "()I") };
        let identity = self.implementation(Type::of(*OBJECT), hash_code);
        let mut dispatch = self.send(receiver, hash_code);
        dispatch.targets.retain(|target| Some(target.function) != identity);
        dispatch
    }

    fn hook(&self, ty: Type, method: MethodRef) -> Option<Name> {
        self.inherited_model(ty, method.member, false)
    }

    /// A send on an object of which only an upper bound is known.
    fn send_to_any(&self, bound: Name, method: MethodRef) -> Dispatch {
        let ty = Type::of(bound);
        let Some(class) = self.classes.get(bound) else {
            return Dispatch::open(self.implementation(ty, method).map(Target::method));
        };
        let definition = self.classes.resolve(bound, method.member);
        let sealed_off = class.flags.contains(AccessFlags::FINAL)
            || self.is_value(bound)
            || definition.is_some_and(|found| found.is(AccessFlags::FINAL) || !found.is_virtual());
        let described = if class.origin == Origin::Platform { None } else { self.described(method, false) };
        if sealed_off || described.is_some() {
            return Dispatch::settled(described.or_else(|| self.implementation(ty, method)).map(Target::method));
        }
        if self.is_functional(class) && self.functional_method(bound).is_some_and(|found| self.answers(found, method)) {
            return Dispatch::callback([]);
        }
        let by_contract = self.counts_by_contract(method);
        let mut functions = Vec::new();
        for name in self.classes.descendants(bound) {
            if by_contract && name != bound && self.classes.is_dependency(name) {
                continue;
            }
            functions.extend(self.own_implementations(name, method, by_contract));
        }
        let contracted = class.origin == Origin::Platform || class.origin == Origin::Dependency && by_contract;
        if class.origin == Origin::Platform || functions.is_empty() || contracted && class.is_abstract() {
            functions.extend(self.contract(class, method, functions.is_empty()));
        }
        let mut targets = distinct(functions);
        let settled = targets.len() == 1 && !contracted && !class.is_abstract();
        let sentence = if contracted { BY_CONTRACT } else { CLOSED_WORLD };
        targets.push(Target::function(self.functions.add(sentence, Function::Assume)));
        if settled { Dispatch::settled(targets) } else { Dispatch::open(targets) }
    }

    /// What runs for the instances of one type outside the JDK, and for the lambdas of that type.
    fn own_implementations(&self, name: Name, method: MethodRef, by_contract: bool) -> Vec<Name> {
        let mut functions = Vec::new();
        for &(owner, site) in self.classes.call_sites_of(name) {
            if !(by_contract && self.classes.is_dependency(owner)) && self.lambda_at(owner, site).is_some() {
                functions.extend(self.implementation(self.ty(lambda_type(owner, site)), method));
            }
        }
        if let Some(class) = self.classes.get(name).filter(|class| class.origin != Origin::Platform) {
            // Somebody else's subclass of an abstract class may well keep the methods that it has.
            let has_body =
                || self.classes.resolve(name, method.member).is_some_and(|found| !found.is(AccessFlags::ABSTRACT));
            if !class.is_abstract()
                || class.origin == Origin::Project && class.method(method.member).is_some() && has_body()
            {
                functions.extend(self.implementation(Type::of(name), method));
            }
        }
        functions
    }

    /// What stands for the implementations that are not followed one by one.
    fn contract(&self, class: &'static Class, method: MethodRef, alone: bool) -> Option<Name> {
        let declared = Type { precision: Precision::Roughly, ..Type::of(class.name).tagged(DECLARED) };
        if class.origin == Origin::Platform {
            return self.implementation(declared, method);
        }
        let model = self.inherited_model(declared, method.member, false);
        if model.is_some() || !alone {
            return model.or_else(|| self.implementation(Type::of(class.name), method));
        }
        self.implementation(Type::of(class.name), method)
    }

    /// Whether dependencies' implementations are left out: `Object`'s methods, and collections'.
    fn counts_by_contract(&self, method: MethodRef) -> bool {
        self.classes.lineage(method.class).any(|class| {
            class.origin == Origin::Platform
                && class.method(method.member).is_some()
                && (class.name == *OBJECT || self.inherits_trait(class.name, Trait::Container))
        })
    }

    /// The function that runs when an object of this type gets the call.
    pub(crate) fn implementation(&self, ty: Type, method: MethodRef) -> Option<Name> {
        let member = method.member;
        if let Some((owner, site)) = ty.site
            && (&*member.name == "<call>" || self.lambda_at(owner, site).is_some_and(|lambda| lambda.answers(member)))
        {
            return Some(self.functions.add(lambda_type(owner, site), Function::Lambda(owner, site)));
        }
        if member.is_pseudo() {
            return self.hook(ty, method);
        }
        let class = if ty.is_array() { *OBJECT } else { ty.class };
        let method = MethodRef { class, member };
        let definition = self.classes.resolve(class, member);
        if self.classes.is_platform(class) && ty.site.is_none() {
            return Some(self.platform_method(Type { class, ..ty }, member, definition, false));
        }
        let overridable = |found: &Definition| found.class.name == *OBJECT || found.class.is_interface();
        match (definition, self.classes.ancestry(class).missing) {
            (found, Some(missing)) if found.as_ref().is_none_or(overridable) => {
                let method = MethodRef { class: missing, member };
                self.described(method, false).or_else(|| Some(self.functions.missing(method, missing)))
            }
            (Some(found), _) => Some(self.inherited(found)),
            (None, _) => Some(self.described(method, false).unwrap_or_else(|| self.functions.unreadable(method))),
        }
    }

    /// The function for a call that does not depend on the receiver.
    pub(crate) fn direct(&self, method: MethodRef, is_static: bool) -> Name {
        let definition = self.classes.resolve(method.class, method.member);
        if let Some(described) = self.known(method, is_static) {
            return described;
        }
        match definition {
            Some(found) if !found.is_virtual() => self.inherited(found),
            _ if !is_static && let Some(function) = self.super_method(method, definition) => function,
            _ => {
                self.described(method, is_static).unwrap_or_else(|| match self.classes.ancestry(method.class).missing {
                    Some(missing) => self.functions.missing(method, missing),
                    None => self.functions.unreadable(method),
                })
            }
        }
    }

    fn super_method(&self, method: MethodRef, definition: Option<Definition>) -> Option<Name> {
        match definition {
            Some(found) if self.is_skeleton(found.class) => Some(self.inherited(found)),
            _ => self.implementation(Type::of(method.class), method),
        }
    }

    /// The function for a method as it is declared, when it runs on an object outside the JDK.
    pub(crate) fn inherited(&self, definition: Definition) -> Name {
        if definition.class.origin != Origin::Platform {
            let described = self.described(definition.reference(), definition.is_static());
            return described.unwrap_or_else(|| self.followed(definition));
        }
        let calls_back = !definition.is_static() && self.is_skeleton(definition.class);
        if definition.has_code() && (calls_back || definition.is(AccessFlags::PRIVATE)) {
            return self.followed(definition);
        }
        self.platform_method(
            Type::of(definition.class.name),
            definition.member(),
            Some(definition),
            definition.is_static(),
        )
    }

    /// The methods of these classes work by calling a subclass's, so no model can stand for them.
    pub(crate) fn is_skeleton(&self, class: &Class) -> bool {
        class.is_interface() || self.library.has_trait(class.name, Trait::Skeleton)
    }

    fn platform_method(&self, ty: Type, member: &'static Member, found: Option<Definition>, is_static: bool) -> Name {
        let method = MethodRef { class: ty.class, member };
        let real = ty.precision != Precision::Roughly;
        if let Some(known) = self.known(method, is_static) {
            return known;
        }
        if real && found.is_some_and(|found| found.class.name == *OBJECT) && !self.is_value(ty.class) {
            let own = self.inherited_model(Type::of(*OBJECT).tagged("own"), member, is_static);
            return own.unwrap_or_else(|| self.functions.unreadable(method));
        }
        let abstracted = self.is_modelled(ty.class)
            || found.is_none_or(|found| !found.has_code())
            || !real && self.classes.get(ty.class).is_some_and(Class::is_abstract)
            || !real && found.is_some_and(|found| found.class.name == *OBJECT);
        let model = if abstracted {
            self.inherited_model(ty, member, is_static)
        } else {
            self.own_model(ty, member, is_static)
        };
        match (model, found) {
            (Some(model), _) => model,
            (None, Some(found)) if found.class.name != ty.class => self.inherited(found),
            // A model's objects lack the fields that the real methods would use.
            (None, Some(found)) if is_static || !self.is_modelled(ty.class) => self.followed(found),
            _ => self.functions.unreadable(method),
        }
    }

    fn followed(&self, definition: Definition) -> Name {
        let internal = definition.class.origin == Origin::Platform && !definition.class.name.starts_with("java");
        if definition.has_code() && !internal
            || definition.class.origin != Origin::Platform && definition.is(AccessFlags::NATIVE)
        {
            self.functions.method(definition)
        } else if definition.class.flags.contains(AccessFlags::ANNOTATION) {
            let element = Type::of("java.lang.annotation.Annotation".into());
            self.own_model(element, definition.member(), false)
                .unwrap_or_else(|| self.functions.unreadable(definition.reference()))
        } else {
            self.functions.unreadable(definition.reference())
        }
    }

    /// What the configuration or a bundled model says about a method outside the JDK.
    fn described(&self, method: MethodRef, is_static: bool) -> Option<Name> {
        self.known(method, is_static).or_else(|| self.own_model(Type::of(method.class), method.member, is_static))
    }

    fn known(&self, method: MethodRef, is_static: bool) -> Option<Name> {
        if self.known.is_empty() {
            return None;
        }
        let keys = [method.id(), format!("{}.{}", method.class, method.member.name), format!("{}.*", method.class)];
        let known = keys.iter().find_map(|key| self.known.get(key))?.clone();
        Some(self.functions.add(format!("known {}", full_name(method)), Function::Known { method, is_static, known }))
    }

    /// Whether calling this type's one abstract method on an argument makes a condition.
    pub(crate) fn is_functional(&self, class: &'static Class) -> bool {
        if !class.is_interface() || class.flags.contains(AccessFlags::ANNOTATION) {
            return false;
        }
        self.memos.functional.get(class.name, || {
            let Some(method) = self.functional_method(class.name) else { return false };
            if class.marked_functional || method.class.marked_functional {
                return true;
            }
            if class.origin == Origin::Platform {
                return false;
            }
            let types = self.classes.descendants(class.name);
            let classes: Vec<_> =
                types.iter().filter_map(|&name| self.classes.get(name)).filter(|class| !class.is_interface()).collect();
            self.library.has_trait(class.name, Trait::Function)
                || !self.counts_by_contract(method.reference())
                    && (classes.is_empty()
                        || classes.iter().any(|class| class.nesting == Nesting::Anonymous)
                        || types.iter().any(|&name| !self.classes.call_sites_of(name).is_empty()))
        })
    }

    /// The one abstract method of an interface.
    pub(crate) fn functional_method(&self, interface: Name) -> Option<Definition> {
        self.memos.functional_methods.get(interface, || {
            let object = self.classes.get(*OBJECT);
            let is_open = |found: &Definition| {
                found.is(AccessFlags::ABSTRACT)
                    && object
                        .and_then(|object| object.method(found.member()))
                        .is_none_or(|own| !own.is(AccessFlags::PUBLIC))
                    && self.classes.resolve(interface, found.member()).is_none_or(|nearest| !nearest.has_code())
            };
            let mut open = self.classes.lineage(interface).flat_map(Class::definitions).filter(is_open);
            let first = open.next()?;
            open.all(|other| self.answers(first, other.reference())).then_some(first)
        })
    }

    /// Generic interfaces declare one method under several descriptors.
    fn answers(&self, functional: Definition, method: MethodRef) -> bool {
        let (own, other) = (functional.member(), method.member);
        own == other
            || own.name == other.name
                && own.params.len() == other.params.len()
                && own.params.iter().zip(&other.params).all(|(&own, &other)| self.is_assignable(own, other))
    }
}

fn distinct(functions: impl IntoIterator<Item = Name>) -> Vec<Target> {
    let mut functions: Vec<_> = functions.into_iter().collect();
    functions.sort();
    functions.dedup();
    functions.into_iter().map(Target::method).collect()
}
