//! Running decorators, and what they have put in the place of a member.
//!
//! One call serves both conventions: the legacy `(target, key, descriptor)` and the standard `(value, context)`.

use purity_ir::{Class, Field, Mode, Name, Party, Var};

use super::Lowerer;
use crate::link::Value;
use crate::runtime::{Selector, accessor_field, decorated_field, emit};
use crate::tree::{Decorator, FunctionId, Key, Node, NodeId, Slot};

impl Lowerer<'_> {
    pub(super) fn decorate(&mut self, constructor: FunctionId, class: NodeId) {
        let class = self.var(class);
        let altering = self.linker.altering(self.module.at(constructor));
        let mut installed = Vec::new();
        for decorator in &self.tree[constructor].decorators {
            let alters = altering.iter().any(|&it| std::ptr::eq(it, decorator));
            if !alters && self.function == FunctionId::TOP && self.is_from_package(decorator.value) {
                self.hand_to_framework(decorator, class);
            } else {
                let found = self.apply(constructor, decorator, class);
                installed.extend(found.into_iter().filter(|_| alters));
            }
        }
        if self.function != FunctionId::TOP || altering.is_empty() {
            return;
        }
        // A decorator may also have stored to the class itself.
        let members = self.members_of(constructor).map(|(_, slot)| slot);
        let fields = altering.iter().filter_map(|it| it.member).filter(|it| matches!(it.key, Key::Named(_)));
        let accessors = fields.flat_map(|slot| {
            slot.key
                .name()
                .into_iter()
                .flat_map(|it| [Key::Getter(it), Key::Setter(it)])
                .map(move |key| Slot { key, ..slot })
        });
        for slot in members.chain(accessors).filter(|&slot| slot != Slot::constructor()).collect::<Vec<_>>() {
            let holder = self.holder_of(class, slot);
            let computed = match slot.key {
                Key::Getter(_) => Some(accessor_field("get", Name::new("*"))),
                Key::Setter(_) => Some(accessor_field("set", Name::new("*"))),
                _ => None,
            };
            for field in std::iter::once(self.field(slot.key)).chain(computed) {
                installed.push((slot, self.load(holder, field)));
            }
        }
        let global = self.module_global();
        for (slot, values) in installed {
            self.builder.store(global, decorated_field(constructor, slot), values);
        }
    }

    fn members_of(&self, class: FunctionId) -> impl Iterator<Item = (FunctionId, Slot)> + use<> {
        let tree = self.tree;
        tree.function_ids()
            .skip(class.index())
            .filter_map(move |id| tree[id].decorated.filter(|it| it.0 == class).map(|it| (id, it.1)))
    }

    fn holder_of(&mut self, class: Var, slot: Slot) -> Var {
        if slot.is_static || slot == Slot::constructor() { class } else { self.load(class, Field::named("prototype")) }
    }

    fn is_from_package(&self, mut decorator: NodeId) -> bool {
        while let Node::Call { callee: inner, .. } | Node::Member(inner, _) = self.tree[decorator] {
            decorator = inner;
        }
        matches!(self.value(decorator), Value::Module { module, .. } if !module.is_project)
    }

    /// A framework notes the class and the decorator's arguments, and uses them when it likes.
    fn hand_to_framework(&mut self, decorator: &Decorator, class: Var) {
        self.at(decorator.value).effect(Class::MutableState, Mode::Changes, Some(decorator.spelling));
        let arguments =
            if let Node::Call { arguments, .. } = &self.tree[decorator.value] { &arguments[..] } else { &[] };
        let given: Vec<_> = arguments.iter().filter_map(|&argument| self.lower(argument)).collect();
        for value in given.into_iter().chain(decorator.member.is_none().then_some(class)) {
            self.builder.give(value, Party::Platform);
        }
    }

    /// Calls a decorator, and gives what it may have put in each slot.
    fn apply(&mut self, constructor: FunctionId, decorator: &Decorator, class: Var) -> Vec<(Slot, Var)> {
        let function = self.var(decorator.value);
        let (constructor_slot, slot) = (Slot::constructor(), decorator.member.unwrap_or_else(Slot::constructor));
        let holder = self.holder_of(class, slot);
        let is_method = self.members_of(constructor).any(|(_, it)| it == slot);
        let original = if is_method && slot != constructor_slot {
            let field = self.field(slot.key);
            self.load(holder, field)
        } else {
            self.nothing
        };
        let part = Field::named(match slot.key {
            Key::Getter(_) => "get",
            Key::Setter(_) => "set",
            _ => "value",
        });
        self.at(decorator.value);
        let descriptor = self.builder.new_object(Name::new("Object"), vec![(part, original)]);
        // A promise's `resolve` is a function that keeps what it is given.
        let initialisers = self.builder.new_object(Name::new("Promise"), Vec::new());
        let add = self.builder.new_frozen(Name::new("Resolver"), vec![(Field::Capture(0), initialisers)]);
        let metadata = self.builder.new_object(Name::new("Object"), Vec::new());
        let fields = [("addInitializer", add), ("metadata", metadata), ("name", self.text), ("kind", self.text)];
        let context =
            self.builder.new_object(Name::new("Object"), fields.map(|(name, it)| (Field::named(name), it)).into());
        let arguments =
            [self.nothing, self.builder.join([holder, original]), self.builder.join([self.text, context]), descriptor];
        let result = self.builder.send(Selector::Run.name(), function, arguments);

        let both = self.builder.join([result, descriptor]);
        let mut found = vec![(constructor_slot, self.load(initialisers, Field::hidden("resolved")))];
        match (decorator.member, slot.key) {
            (None, _) => {
                // What the replacement has, the class has too.
                let [prototype, heirs] = [class, result].map(|it| self.load(it, Field::named("prototype")));
                self.builder.store(class, Field::Prototype, result);
                self.builder.store(prototype, Field::Prototype, heirs);
                found.push((constructor_slot, result));
            }
            _ if is_method => found.extend([(slot, result), (slot, self.load(both, part))]),
            (_, key) => {
                if slot.is_static {
                    let field = self.field(key);
                    let arguments = [self.nothing, self.load(holder, field)];
                    let first = self.builder.send(Selector::Run.name(), result, arguments);
                    self.builder.store(holder, field, first);
                }
                found.extend([result, self.load(result, Field::named("init"))].map(|it| (constructor_slot, it)));
                for (key, part) in
                    key.name().into_iter().flat_map(|it| [(Key::Getter(it), "get"), (Key::Setter(it), "set")])
                {
                    found.push((Slot { key, ..slot }, self.load(both, Field::named(part))));
                }
            }
        }
        found
    }

    /// A decorator may have wrapped this function, so a call runs the wrapper too.
    pub(super) fn run_wrappers(&mut self) {
        let Some((class, slot)) = self.tree[self.function].decorated else { return };
        let (class, linker) = (self.module.at(class), self.linker);
        let altering = linker.altering(class);
        if altering.len() < class.get().decorators.len() {
            self.builder
                .assume(Name::new("a framework leaves a class as it is written, if its decorators only take notes"));
        }
        let bears = |it: &&&Decorator| {
            slot == Slot::constructor() || it.member.is_none_or(|member| member.key.name() == slot.key.name())
        };
        let Some(decorator) = altering.iter().find(bears) else { return };
        let result = emit::run_decorated(linker, &mut self.builder, class, (slot, decorator.spelling), self.this_index);
        self.builder.ret(result);
        // A standard decorator of a field gives an initialiser, whose result is the field's first value.
        if self.tree[self.function].is_in_field {
            let replaced = emit::forward(&mut self.builder, result, self.this_index);
            self.builder.ret(replaced);
        }
        let methods: Vec<_> = self.members_of(class.id).map(|(_, slot)| slot).collect();
        let members = altering.iter().filter_map(|it| it.member).filter(|_| slot == Slot::constructor());
        for field in members.filter(|it| !it.is_static && !methods.contains(it)) {
            let (this, field) = (self.builder.param(self.this_index), self.field(field.key));
            self.builder.store(this, field, result);
        }
    }
}
