//! Finding the methods that mention a field or another method, without lowering any. Constant pools say which classes
//! to look at.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{Arguments, BodyKind, Builder, Callers, Field as IrField, Mention, Name, Op, Party, Receiver};

use crate::Jvm;
use crate::classfile::{Class, Definition, Field, FieldRef, MethodRef, Origin, Step};
use crate::functions::{Function, pseudo};
use crate::names::OBJECT;
use crate::types::{Type, lambda_type};

/// More classes than this are not worth reading for one search.
const MOST_CLASSES: usize = 400;

/// Finds the methods that may mention a field or call a method.
pub(crate) struct Search<'a> {
    pub jvm: &'a Jvm,
}

impl Search<'_> {
    pub(crate) fn mentions(&self, mention: Mention) -> Option<Vec<Name>> {
        match mention {
            Mention::Global(class, IrField::Named(name)) => {
                let class = self.jvm.classes.get(class);
                let Some((class, field)) = class.and_then(|class| Some((class, class.field(name)?))) else {
                    return Some(Vec::new());
                };
                Some(
                    self.accesses(class, field)?
                        .into_iter()
                        .chain(self.jvm.facts().injection(class, field))
                        .chain(self.export(class, field))
                        .collect(),
                )
            }
            Mention::Global(..) => Some(Vec::new()),
            Mention::Field { name, owner, .. } => {
                let owners = self
                    .jvm
                    .classes
                    .lineage(self.jvm.types().ty(owner?).class)
                    .filter(|class| !self.jvm.modeller().is_modelled(class.name));
                let accesses = owners.filter_map(|class| Some(self.accesses(class, class.field(name)?)));
                Some(accesses.collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }

    fn accesses(&self, class: &'static Class, field: &Field) -> Option<Vec<Name>> {
        let is_it = |named: &FieldRef| named.name == field.name && named.ty == field.ty;
        let uses = |step: &Step| match step {
            Step::GetField(it) | Step::PutField(it) | Step::GetStatic(it) | Step::PutStatic(it) => is_it(it),
            _ => false,
        };
        let methods = self.users_of(class, self.jvm.classes.descendants(class.name), field.name, field.flags)?;
        // What the compiler writes for a record names its fields in no instruction.
        let is_record = |method: &Definition| method.class.name == class.name && crate::entries::is_generated(*method);
        Some(
            methods
                .filter(|method| method.steps().iter().any(uses) || is_record(method))
                .map(|method| self.jvm.dispatcher().inherited(method))
                .collect(),
        )
    }

    /// The methods of the classes that may name a member of `class` as one of the `owners`'.
    pub(crate) fn users_of(
        &self,
        class: &'static Class,
        owners: impl Iterator<Item = Name>,
        member: Name,
        flags: AccessFlags,
    ) -> Option<impl Iterator<Item = Definition>> {
        let users = if flags.contains(AccessFlags::PRIVATE) {
            self.jvm.classes.nest(class).iter().map(|class| class.name).collect()
        } else if class.origin == Origin::Project && self.jvm.has_unread_code() {
            return None;
        } else if class.origin == Origin::Platform {
            [self.jvm.classes.neighbours(class.name, &member), self.jvm.classes.users(owners, &member)].concat()
        } else {
            self.jvm.classes.users(owners, &member)
        };
        let classes =
            (users.len() <= MOST_CLASSES).then_some(users)?.into_iter().filter_map(|user| self.jvm.classes.get(user));
        Some(classes.flat_map(Class::definitions).filter(|method| method.has_code()))
    }

    /// A function that hands a static's object to whoever can name it.
    fn export(&self, class: &'static Class, field: &Field) -> Option<Name> {
        let is_public =
            field.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED) && class.origin == Origin::Project;
        let is_lost = class.origin != Origin::Platform && self.jvm.facts().is_read_by_reflection(class, field.name);
        (is_public || is_lost || self.jvm.facts().has_only_static_instances(field.ty)).then(|| {
            let mut builder = Builder::new(format!("a user of {}", class.name).into(), BodyKind::Glue);
            (builder.body.is_own, builder.body.is_open) = (is_public, true);
            let statics = builder.global(class.name);
            let value = builder.load(statics, IrField::Named(field.name));
            builder.give(value, if is_lost { Party::Unknown } else { Party::Users });
            self.jvm
                .functions
                .add(format!("export of {}.{}", class.name, field.name), Function::Made(Arc::new(builder.finish())))
        })
    }

    pub(crate) fn callers_of(&self, function: Name) -> Option<Callers> {
        match self.jvm.functions.get(function) {
            Some(Function::Method(method)) if !method.member().is_initialiser() => self.callers_of_method(method),
            Some(Function::Lambda(class, site)) => {
                let makers = self
                    .jvm
                    .classes
                    .get(class)?
                    .definitions()
                    .filter(|it| it.steps().contains(&Step::InvokeDynamic(site)));
                Some(Callers {
                    has_users: false,
                    by_name: Vec::new(),
                    by_value: makers
                        .map(|maker| (lambda_type(class, site), self.jvm.dispatcher().inherited(maker)))
                        .collect(),
                })
            }
            _ => Some(Callers::default()),
        }
    }

    /// The JDK may call whatever overrides one of its methods, so the objects that do are followed instead.
    fn callers_of_method(&self, callee: Definition) -> Option<Callers> {
        let (class, member, mut callers) = (callee.class, callee.member(), Callers::default());
        let heirs: Vec<_> =
            if member.is_constructor() { vec![class.name] } else { self.jvm.classes.descendants(class.name).collect() };
        let mut owners = heirs.clone();
        if callee.is_virtual() {
            let declaring = heirs
                .iter()
                .flat_map(|&heir| self.jvm.classes.lineage(heir))
                .filter(|it| self.jvm.classes.resolve(it.name, member).is_some());
            let (platform, outside): (Vec<_>, Vec<_>) = declaring.partition(|it| it.origin == Origin::Platform);
            owners.extend(outside.iter().map(|it| it.name));
            if !platform.is_empty() {
                for &heir in &heirs {
                    callers.by_value.extend(self.makers(heir)?.into_iter().map(|maker| (heir, maker)));
                }
                // With no maker in sight, a framework makes it, and may hand it to any code.
                let is_injected =
                    callers.by_value.is_empty() && class.origin == Origin::Project && !class.is_abstract();
                owners.extend(platform.iter().map(|it| it.name).filter(|&it| is_injected && it != *OBJECT));
            }
            owners.sort();
            owners.dedup();
        }
        let is_it =
            |named: MethodRef| named.member == member || named.member.name == member.name && callee.is_virtual();
        for user in self.users_of(class, owners.into_iter(), member.name, callee.method.flags)? {
            for step in user.steps() {
                callers.by_name.extend(match *step {
                    Step::Invoke(_, named) if is_it(named) => Some(self.jvm.dispatcher().inherited(user)),
                    Step::InvokeDynamic(site)
                        if self.jvm.lambda_at(user.class.name, site).is_some_and(|it| is_it(it.target)) =>
                    {
                        Some(
                            self.jvm
                                .functions
                                .add(lambda_type(user.class.name, site), Function::Lambda(user.class.name, site)),
                        )
                    }
                    _ => None,
                });
            }
        }
        callers.by_name.extend(self.jvm.facts().reflective_caller(callee));
        callers.by_name.dedup();
        let is_seen = !callers.by_name.is_empty() || !callers.by_value.is_empty();
        let is_public = callee.is(AccessFlags::PUBLIC | AccessFlags::PROTECTED) && self.jvm.is_visible(class);
        callers.has_users = callee.is_open() && (is_public || !is_seen || class.is_annotated || callee.is_annotated());
        Some(callers)
    }

    fn makers(&self, class: Name) -> Option<Vec<Name>> {
        let Some(loaded) = self.jvm.classes.get(class).filter(|class| !class.is_abstract()) else {
            return Some(Vec::new());
        };
        let mut makers = Vec::new();
        for user in self.users_of(loaded, std::iter::once(class), "<init>".into(), AccessFlags::empty())? {
            for step in user.steps() {
                makers.extend(match *step {
                    Step::New(made) if made == class => Some(self.jvm.dispatcher().inherited(user)),
                    Step::InvokeDynamic(site)
                        if self
                            .jvm
                            .lambda_at(user.class.name, site)
                            .is_some_and(|it| it.target.is(&class, "<init>")) =>
                    {
                        Some(
                            self.jvm
                                .functions
                                .add(lambda_type(user.class.name, site), Function::Lambda(user.class.name, site)),
                        )
                    }
                    _ => None,
                });
            }
        }
        makers.dedup();
        Some(makers)
    }

    pub(crate) fn may_reach(&self, op: &Op, receiver: Receiver, function: Name) -> bool {
        let Some(Function::Method(callee)) = self.jvm.functions.get(function) else { return false };
        let own = callee.member();
        match *op {
            Op::Call { function: named, .. } => match self.jvm.functions.get(named) {
                Some(Function::Method(called)) => {
                    // A call of a bridge may be written as a call of what it leads to.
                    called.class.name == callee.class.name && called.member() == own
                        || callee.is(AccessFlags::BRIDGE)
                            && called.member().name == own.name
                            && self.jvm.classes.is_subtype(called.class.name, callee.class.name)
                }
                _ => false,
            },
            Op::Send { selector, .. } => {
                callee.is_virtual()
                    && self.jvm.functions.selected(selector).is_some_and(|named| named.member == own)
                    && self.jvm.types().narrow_type(receiver, callee.class.name).is_some()
            }
            _ => false,
        }
    }

    /// The platform calls the methods that it declares. Whoever has a closure calls that.
    pub(crate) fn calling_all(&self, ty: Type, name: Name, party: Party) -> Option<Name> {
        let class = self.jvm.classes.get(ty.class)?;
        let is_called_by_jdk =
            |method: &Definition| method.class.origin == Origin::Platform && method.class.name != *OBJECT;
        let methods =
            self.jvm.classes.lineage(ty.class).flat_map(Class::definitions).filter(|method| method.is_virtual());
        let methods: Vec<_> = match party {
            _ if ty.site.is_some() || ty.tag == Some("reaction") => vec![pseudo("<call>")],
            Party::Later | Party::Platform if class.origin == Origin::Platform => self.kept_task(ty)?,
            Party::Users | Party::Unknown if class.is_closure() => {
                methods.filter(|it| it.class.name == class.name).map(Definition::reference).collect()
            }
            Party::Users => return None,
            Party::Unknown if class.origin == Origin::Platform => return None,
            Party::Later | Party::Platform | Party::Unknown => {
                let is_overridden = |it: &Definition| {
                    it.member().key.starts_with("run()")
                        || self
                            .jvm
                            .classes
                            .resolve(ty.class, it.member())
                            .is_some_and(|own| own.class.origin != Origin::Platform)
                };
                methods.filter(is_called_by_jdk).filter(is_overridden).map(Definition::reference).collect()
            }
        };
        let mut builder = Builder::new(name, BodyKind::Glue);
        let (object, given) = (builder.param(0), builder.param(1));
        for method in methods {
            let result = builder.send(
                self.jvm.functions.selector(method),
                object,
                Arguments { spread: Some(given), ..Arguments::default() },
            );
            builder.ret(result);
        }
        let function = format!("all of {name} for {party:?}");
        Some(self.jvm.functions.add(function, Function::Made(Arc::new(builder.finish()))))
    }

    /// One of the JDK's own objects that it keeps, such as a thread, runs what it was given.
    fn kept_task(&self, ty: Type) -> Option<Vec<MethodRef>> {
        let run = self.jvm.classes.resolve(ty.class, crate::classfile::Member::known("run", "()V"))?;
        Some(vec![run.reference()])
    }
}
