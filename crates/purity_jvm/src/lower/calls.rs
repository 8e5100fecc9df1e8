//! Calls, and the few that mean more than their target says.

use noak::AccessFlags;
use purity_ir::{Class as Effect, Field, Name, Var};

use super::{Call, Fidelity, Lowering, Value};
use crate::classfile::{Class, Constant, Decoded, Definition, Invoke, Member, MethodRef, Origin, Step, slots};
use crate::facts::{ATOMIC_REFERENCE, makes_map_in_order_of_insertion};
use crate::functions::pseudo;
use crate::names::{CLASS, ENUM, boxed};
use crate::types::Type;

impl Lowering<'_> {
    pub(super) fn invoke(&mut self, at: usize, kind: Invoke, method: MethodRef) -> Decoded<()> {
        let known_values = self.known_values_for(method.member, kind != Invoke::Static);
        let mut arguments = self.pop_arguments(method.member, kind != Invoke::Static)?;
        if self.stops_at == Some(at) {
            self.passed_on = arguments;
            self.push_slots(None, slots(&method.member.result));
            return Ok(());
        }
        self.doubt_twin(method.class);
        self.recent_stores.clear();
        self.finish_clone_among(&arguments);
        if matches!(self.emitter.fidelity, Fidelity::Identity | Fidelity::Listed) {
            let is_on_this = kind != Invoke::Static && self.this.is_some() && arguments[0] == self.this;
            let (line, arguments) = (self.code.lines[at], arguments.clone());
            self.calls.push(Call { line, method, arguments, kind, is_on_this });
        }
        let special =
            self.model_for_format(kind, method, &arguments).or_else(|| self.model_without_default(at, kind, method));
        let special = special.or_else(|| self.model_for_message(at, kind, method));
        let special = special.filter(|_| self.emitter.fidelity != Fidelity::Listed);
        let result = if let Some(model) =
            special.or_else(|| self.emitter.jvm.modeller().parallel_model(method, &known_values))
        {
            let vars: Vec<_> = arguments.iter().map(|&value| self.emitter.or_nothing(value)).collect();
            let result = self.emitter.call(model, &vars, &[]);
            self.emitter.typed(result, method.member.result)
        } else if let (Some(recipe), [Some(lazy)]) = (self.recipe_behind(method), &arguments[..]) {
            self.lazy_value(*lazy, recipe, method)
        } else if self.emitter.jvm.classes.is_platform(method.class) {
            self.invoke_platform(at, kind, method, &mut arguments)?
        } else {
            self.emitter.invoke_knowing(kind, method, &arguments, &known_values)
        };
        if kind == Invoke::Special && self.emitter.is_shallow_clone(kind, method) {
            self.begin_clone(result, arguments[0]);
        }

        let result = self.follow_causes(method, &arguments, result);
        self.push_slots(result, slots(&method.member.result));
        Ok(())
    }

    fn recipe_behind(&self, method: MethodRef) -> Option<Name> {
        let applies = method.is("kotlin.Lazy", "getValue")
            && matches!(self.emitter.fidelity, Fidelity::Lean | Fidelity::Identity);
        applies.then(|| self.emitter.jvm.facts().lazy_recipe(self.definition))?
    }

    /// What the recipe gives now, or what it gave before.
    fn lazy_value(&mut self, lazy: Var, recipe: Name, method: MethodRef) -> Value {
        let function = self.emitter.builder.load(lazy, Field::named("initializer"));
        let function = self.emitter.cast(function, recipe);
        let invoke = MethodRef { class: "kotlin.jvm.functions.Function0".into(), ..pseudo("invoke") };
        let made = self.emitter.invoke(Invoke::Virtual, invoke, &[function]);
        let kept = self.emitter.builder.load(lazy, Field::hidden("value"));
        let value = self.emitter.builder.join(made.into_iter().chain([kept]));
        self.emitter.typed(value, method.member.result)
    }

    pub(super) fn doubt_twin(&mut self, named: Name) {
        if self.emitter.jvm.classes.may_mean_a_twin(self.definition.class.name, named) {
            self.emitter.builder.lose(Effect::Unknown, Some(format!("{named}, which the project has twice").into()));
        }
    }

    /// What a framework does round a method because of an annotation such as `@Cacheable`: on the method, on its class,
    /// or on what they inherit from.
    pub(super) fn call_interceptors(&mut self) {
        let (classes, definition) = (&self.emitter.jvm.classes, self.definition);
        let is_proxied =
            definition.class.origin == Origin::Project && definition.is_virtual() && !definition.is_lambda();
        let owners = is_proxied.then(|| classes.lineage(definition.class.name)).into_iter().flatten();
        // A method that overrides a generic one does so through a bridge.
        let is_bridge = |it: &Definition| {
            it.is(AccessFlags::BRIDGE)
                && it.steps().iter().any(|step| matches!(step, Step::Invoke(_, to) if to.member == definition.member()))
        };
        let bridges = is_proxied.then(|| definition.class.definitions().filter(is_bridge)).into_iter().flatten();
        let members: Vec<_> = bridges.chain([definition]).map(Definition::member).collect();
        let inherited = owners.filter(|class| class.origin != Origin::Platform).flat_map(|class| {
            let declared = members.iter().filter_map(|member| class.method(member)).flat_map(|it| &it.method.markers);
            declared.chain(&class.markers)
        });
        let mut markers: Vec<_> =
            inherited.chain(definition.method.markers.iter().filter(|_| !is_proxied)).copied().collect();
        for next in 0.. {
            let Some(&marker) = markers.get(next) else { break };
            match self.emitter.jvm.modeller().own_model(Type::of(marker), pseudo("<around>").member, true) {
                Some(model) => _ = self.emitter.builder.call(model, []),
                // An annotation stands for those that it carries.
                None if is_proxied && !marker.starts_with("java.") => {
                    let carried = classes.get(marker).into_iter().flat_map(|it| &it.markers);
                    markers.extend(carried.filter(|it| !markers.contains(it)).collect::<Vec<_>>());
                }
                None => {}
            }
        }
    }

    fn invoke_platform(
        &mut self,
        at: usize,
        kind: Invoke,
        mut method: MethodRef,
        arguments: &mut Vec<Value>,
    ) -> Decoded<Value> {
        if let Some(last @ None) = arguments.last_mut()
            && method.member.params.last().is_some_and(|ty| &**ty == "java.util.Comparator")
        {
            *last = Some(self.emitter.constant("~java.util.Comparator:natural".into()));
        }
        match &*method.member.name {
            "addSuppressed" if arguments.iter().all(|&argument| self.is_caught(argument)) => {
                if let Some(model) = self.emitter.jvm.modeller().tagged_model(method, "bookkeeping", false) {
                    let arguments: Vec<_> = arguments.iter().map(|&it| self.emitter.or_nothing(it)).collect();
                    self.emitter.builder.call(model, arguments);
                }
                return Ok(None);
            }
            "set"
                if &*method.class == ATOMIC_REFERENCE
                    && matches!(self.emitter.fidelity, Fidelity::Lean | Fidelity::Identity)
                    && self.emitter.jvm.facts().fills_atomic_cache(self.definition) =>
            {
                return Ok(None);
            }
            // A generic interface leaves a lambda no choice but to box.
            "valueOf" if self.definition.is_lambda() && is_boxing(method) => {
                return Ok(Some(self.emitter.constant(method.class)));
            }
            "format" | "formatted" | "printf" => self.convert_values(method, arguments),
            "valueOf" | "allOf" | "getEnumConstants" => {
                if let Some(result) = self.enum_constants(method, arguments)? {
                    return Ok(result);
                }
            }
            "<init>" if makes_map_in_order_of_insertion(&self.code.steps[..=at]) => {
                method.member = Member::known("<init>", "(IF)V");
                arguments.pop();
            }
            _ => {}
        }
        Ok(self.emitter.invoke(kind, method, arguments))
    }

    /// The result of a method that finds an enum's constants by reflection, when the class is a literal.
    fn enum_constants(&mut self, method: MethodRef, arguments: &[Value]) -> Decoded<Option<Value>> {
        let Some(Constant::Class(class)) = arguments.first().and_then(|&first| self.literal_in(first)) else {
            return Ok(None);
        };
        let is_reflective = method.class == *ENUM || method.class == *CLASS || &*method.class == "java.util.EnumSet";
        if !is_reflective || !self.emitter.jvm.classes.get(class).is_some_and(Class::is_enum) {
            return Ok(None);
        }
        let values = Member::new("values", &format!("()[L{};", class.replace('.', "/")))?;
        let all = self.emitter.invoke(Invoke::Static, MethodRef { class, member: values }, &[]);
        Ok(Some(match &*method.member.name {
            "valueOf" => all.map(|all| self.emitter.builder.load(all, Field::Element)),
            "allOf" => {
                let of = Member::known("of", "(Ljava/lang/Enum;[Ljava/lang/Enum;)Ljava/util/EnumSet;");
                self.emitter.invoke(Invoke::Static, MethodRef { member: of, ..method }, &[None, all])
            }
            _ => all,
        }))
    }
}

fn is_boxing(method: MethodRef) -> bool {
    matches!(method.member.params[..], [only] if boxed(&only) == Some(method.class))
}
