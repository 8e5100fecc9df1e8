//! What a method promises: by its own annotations, and by those of the methods that it overrides.

use noak::AccessFlags;

use purity_ir::{Name, ParameterPart};

use super::Annotations;
use crate::classfile::{Annotation, Class, Definition, Origin, Step, generic_method};
use crate::models::Trait;

/// The two facts are promised, trusted and checked apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    SideEffects,
    Determinism,
}

impl Fact {
    pub const BOTH: [Self; 2] = [Self::SideEffects, Self::Determinism];
}

#[derive(Clone)]
pub(crate) struct Promise {
    pub annotation: Annotation,
    /// The method that it is written on.
    pub source: Definition,
}

impl Annotation {
    pub(super) fn covers(&self, fact: Fact) -> bool {
        match self {
            Self::Pure => true,
            Self::Deterministic => fact == Fact::Determinism,
            Self::SideEffectFree | Self::SideEffectsOnly(_) | Self::PureContract | Self::JmlPure => {
                fact == Fact::SideEffects
            }
        }
    }

    /// Only the Checker Framework's also bind functional arguments, and bring in the JDK's promises.
    pub(super) fn is_checkers(&self) -> bool {
        !matches!(self, Self::PureContract | Self::JmlPure)
    }

    pub(super) fn spelling(&self) -> &'static str {
        match self {
            Self::Pure | Self::JmlPure => "@Pure",
            Self::SideEffectFree => "@SideEffectFree",
            Self::Deterministic => "@Deterministic",
            Self::SideEffectsOnly(_) => "@SideEffectsOnly",
            Self::PureContract => "@Contract(pure = true)",
        }
    }
}

impl Promise {
    /// What may change. An expression that is no chain of fields, such as a call, allows nothing.
    pub fn may_change(&self) -> Vec<ParameterPart> {
        let Annotation::SideEffectsOnly(expressions) = &self.annotation else { return Vec::new() };
        let is_static = self.source.is_static();
        let part = |expression: &String| {
            // An element stands for its whole array.
            let mut names = expression.split('[').next()?.split('.').map(str::trim).peekable();
            let parameter = if let Some(position) = names.next_if(|name| name.starts_with('#')) {
                position[1..].parse::<u16>().ok()?.checked_sub(u16::from(is_static))?
            } else {
                names.next_if(|&name| matches!(name, "this" | "super"));
                (!is_static).then_some(0)?
            };
            Some(ParameterPart { parameter, fields: names.map(Name::new).collect() })
        };
        expressions.iter().filter_map(part).collect()
    }

    /// Completes "`f` ...".
    pub fn wording(&self, subject: Definition) -> String {
        let (spelling, source) = (self.annotation.spelling(), self.source.reference());
        if source == subject.reference() {
            format!("is marked `{spelling}`")
        } else {
            format!("inherits `{spelling}` from `{}`", source.id())
        }
    }
}

impl Annotations<'_> {
    /// The JDK's promises bind only a project that has taken up the Checker Framework's annotations.
    pub(super) fn uses_checker_annotations(&self) -> bool {
        *self.jvm.memos.uses_checker_annotations.get_or_init(|| self.project_annotations().any(Annotation::is_checkers))
    }

    pub(super) fn project_annotations(&self) -> impl Iterator<Item = &Annotation> {
        self.jvm.classes.project.iter().flat_map(|(_, class)| &class.methods).flat_map(|method| &method.annotations)
    }

    /// The strictest promise of a fact that binds a method.
    pub(super) fn promise(&self, method: Definition, fact: Fact) -> Option<Promise> {
        self.jvm.memos.promises.get((method.class.name, method.member().key, fact), || {
            self.promise_given(method, fact, self.uses_checker_annotations())
        })
    }

    pub(super) fn promise_given(&self, method: Definition, fact: Fact, with_platform: bool) -> Option<Promise> {
        self.promises(method, fact, with_platform).into_iter().min_by_key(|promise| promise.may_change().len())
    }

    /// Those that a body is held to. Two that name different things to change are both binding.
    pub(super) fn binding_promises(&self, method: Definition, fact: Fact) -> Vec<Promise> {
        let Some(strictest) = self.promise(method, fact) else { return Vec::new() };
        let allowed = strictest.may_change();
        let mut others = self.promises(method, fact, self.uses_checker_annotations());
        others.retain(|other| !allowed.iter().all(|part| other.may_change().contains(part)));
        [vec![strictest], others].concat()
    }

    fn promises(&self, method: Definition, fact: Fact, with_platform: bool) -> Vec<Promise> {
        let sources = std::iter::once(method).chain(self.overridden(method));
        let sources = sources.filter(|source| with_platform || source.class.origin != Origin::Platform);
        let promises = sources
            .flat_map(|source| self.written(source).into_iter().map(move |annotation| Promise { annotation, source }));
        promises.filter(|promise| promise.annotation.covers(fact)).collect()
    }

    fn written(&self, method: Definition) -> Vec<Annotation> {
        if method.class.origin != Origin::Platform {
            // On a type, JML's annotation is on each of its constructors and instance methods.
            let of_class = method.class.promises.iter().filter(|_| !method.is_static());
            return method.method.annotations.iter().chain(of_class).cloned().collect();
        }
        let listed = [
            (Trait::Pure, Annotation::Pure),
            (Trait::SideEffectFree, Annotation::SideEffectFree),
            (Trait::ChangesReceiver, Annotation::SideEffectsOnly(vec!["this".to_owned()])),
        ];
        let has = |(wanted, _): &(Trait, _)| {
            self.jvm.library.member_has_trait(method.class.name, &method.member().name, *wanted)
        };
        listed.into_iter().filter(has).map(|(_, annotation)| annotation).collect()
    }

    /// The methods of supertypes that this one overrides, itself or through a bridge.
    pub(super) fn overridden(&self, method: Definition) -> Vec<Definition> {
        if !method.is_virtual() {
            return Vec::new();
        }
        let member = method.member();
        let leads_here = |bridge: &Definition| {
            let calls_it = |step: &Step| matches!(step, Step::Invoke(_, callee) if callee.member == member);
            bridge.is(AccessFlags::BRIDGE) && bridge.member().name == member.name && bridge.steps().iter().any(calls_it)
        };
        let members: Vec<_> =
            method.class.definitions().filter(leads_here).map(Definition::member).chain([member]).collect();
        let supertypes = self.jvm.classes.lineage(method.class.name).skip(1);
        let found = supertypes.flat_map(|class| members.iter().filter_map(|member| class.method(member)));
        found.filter(|found| found.is_virtual() && !found.is(AccessFlags::BRIDGE)).collect()
    }

    /// The one abstract method of a type that the Checker Framework counts as a functional interface.
    pub(super) fn checked_function(&self, ty: Name) -> Option<Definition> {
        let class = self.jvm.classes.get(ty).filter(|class| Class::is_interface(class))?;
        self.jvm
            .dispatcher()
            .functional_method(ty)
            .filter(|method| class.marked_functional || method.class.marked_functional)
    }

    /// The parameters whose declared types are functional interfaces: each one's index in the IR, and
    /// its interface's method.
    pub(super) fn functional_parameters(&self, method: Definition) -> Vec<(u16, Definition)> {
        let params = &method.member().params;
        let generic = method.method.signature.and_then(generic_method).map(|(generic, _)| generic);
        let is_variable = |position: usize| {
            generic.as_ref().is_some_and(|generic| generic.len() == params.len() && generic[position] == "?")
        };
        let indexed = params.iter().enumerate().zip(u16::from(!method.is_static())..);
        let declared = indexed.filter(|((position, _), _)| !is_variable(*position));
        declared.filter_map(|((_, &ty), index)| Some((index, self.checked_function(ty)?))).collect()
    }

    /// The parameters whose arguments are checked for a fact at every call that can reach the method.
    pub(super) fn trusted_parameters(&self, method: Definition, fact: Fact) -> Vec<u16> {
        let checked = |method: Definition| -> Vec<u16> {
            let parameters = self.promise(method, fact).map(|_| self.functional_parameters(method));
            parameters.into_iter().flatten().map(|(index, _)| index).collect()
        };
        let mut trusted = checked(method);
        if !trusted.is_empty() {
            for overridden in self.overridden(method).into_iter().map(checked) {
                trusted.retain(|index| overridden.contains(index));
            }
        }
        trusted
    }
}
