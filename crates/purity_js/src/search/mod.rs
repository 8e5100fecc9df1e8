//! Finding the functions that mention a variable, a property or another function, without lowering any.

mod index;
mod scopes;
mod unused;

use std::sync::Arc;

use purity_ir::{Access, Callers, Field, Memo, Mention, Name, Op, Receiver};
use rustc_hash::FxHashSet;

use self::index::{Index, Place, Topic};
use self::scopes::{Imported, Scope};
use crate::link::{In, Linker, Module, Type};
use crate::runtime::{Filter, Glue, Selector, Symbol, class_of_decorated_field, class_of_field};
use crate::tree::{BindingId, FunctionId, Node, ShapeId, ShapeKind};

/// The classes that have a function for a method, and under which names.
type Methods = Arc<[(In<ShapeId>, Name)]>;

#[derive(Default)]
pub(crate) struct Searches {
    indexes: Memo<Scope, Arc<Index>>,
    imports: Memo<Module, Vec<Imported>>,
    project_imports: Memo<(), Arc<Vec<Imported>>>,
    held_classes: Memo<(), Arc<[Module]>>,
    exported: Memo<Module, Arc<FxHashSet<BindingId>>>,
    methods: Memo<In<FunctionId>, Methods>,
    unused: Memo<(In<FunctionId>, u8), bool>,
}

/// What has the property that is looked for.
#[derive(Clone, Copy)]
enum Owner {
    Any,
    Function,
    Shape(In<ShapeId>),
    /// An object of a class that only users make. What code for other types does to it is their doing.
    UsersInstance(In<ShapeId>),
}

pub(crate) struct Search<'a> {
    linker: &'a Linker,
    searches: &'a Searches,
}

impl Searches {
    pub fn on<'a>(&'a self, linker: &'a Linker) -> Search<'a> {
        Search { linker, searches: self }
    }
}

impl Search<'_> {
    pub fn mentions(&self, mention: Mention) -> Vec<Name> {
        let symbols = &self.linker.symbols;
        self.names(match mention {
            Mention::Global(global, field) => match symbols.find(global) {
                Some(Symbol::Global(module)) => match (module.binding(field), class_of_field(field)) {
                    (Some(binding), _) => self.of_variable(module.at(binding)),
                    (_, Some(class)) => of_class(module.at(class)),
                    _ => {
                        class_of_decorated_field(field).map(|class| of_decorated(module.at(class))).unwrap_or_default()
                    }
                },
                Some(Symbol::Part(value)) => {
                    vec![Symbol::Function(value.module.at(FunctionId::TOP)), Symbol::PartInitialiser(value)]
                }
                _ => Vec::new(),
            },
            Mention::Field { name, owner, near } => {
                let near = symbols.find(near).and_then(Symbol::module).or(self.linker.project.first().copied());
                near.map(|near| self.of_property(name, self.owner(owner), near)).unwrap_or_default()
            }
        })
    }

    fn names(&self, symbols: Vec<Symbol>) -> Vec<Name> {
        let mut seen = FxHashSet::default();
        symbols.into_iter().filter(|&symbol| seen.insert(symbol)).map(|symbol| self.linker.name(symbol)).collect()
    }

    fn find(&self, topic: Topic, module: Module, is_shared: bool, fits: impl Fn(&Place) -> bool) -> Vec<Symbol> {
        let indexes = self.indexes(module, is_shared);
        let places = indexes.iter().flat_map(|index| index.places(topic)).filter(|place| fits(place));
        places.flat_map(|place| place.bodies(self.linker)).collect()
    }

    fn is_exported(&self, In { module, id }: In<BindingId>) -> bool {
        self.searches.exported.get(module, || Arc::new(module.tree().exported_bindings())).contains(&id)
    }

    fn of_variable(&self, binding: In<BindingId>) -> Vec<Symbol> {
        let is_exported = self.is_exported(binding);
        // Finding who names a function may take a search of its package, which only a writer is worth.
        let is_written = !binding.module.is_project && binding.module.tree()[binding.id].is_unsteady();
        let may_run = |&place: &Place| !(is_written && self.never_runs(place));
        let mut found = self.find(Topic::Variable(binding), binding.module, is_exported, may_run);
        let has_users = is_exported && binding.module.is_project || self.linker.index.given_away.contains_key(&binding);
        found.extend(has_users.then_some(Symbol::Exported(binding)));
        found
    }

    fn owner(&self, ty: Option<Name>) -> Owner {
        match (ty.and_then(|ty| self.linker.symbols.find(ty)), ty.and_then(|ty| self.class(ty))) {
            (Some(Symbol::Function(_)), _) => Owner::Function,
            (Some(Symbol::Instance(constructor)), Some(class)) if self.calls(constructor).is_empty() => {
                Owner::UsersInstance(class)
            }
            (_, class) => class.map_or(Owner::Any, Owner::Shape),
        }
    }

    fn of_property(&self, name: Name, owner: Owner, near: Module) -> Vec<Symbol> {
        let fits = |place: &Place| {
            let &Place::Node(In { module, id }) = place else { return true };
            let Node::Member(object, _) = module.tree()[id] else { return true };
            self.linker.type_of(module, object).options().iter().any(|ty| match (ty, owner) {
                (&Type::Shape(shape), Owner::Shape(class) | Owner::UsersInstance(class)) => {
                    self.may_overlap(class, shape)
                }
                (Type::Shape(shape), Owner::Function) => !matches!(shape.get().kind, ShapeKind::Instance(_)),
                (Type::Number | Type::Text, _) | (_, Owner::UsersInstance(_)) => false,
                _ => !ty.is("Array"),
            })
        };
        self.find(Topic::Property(name), near, true, fits)
    }

    /// The classes that extend one, however indirectly.
    pub fn heirs(&self, class: In<ShapeId>) -> Vec<In<ShapeId>> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(&parent) = found.get(next) {
            for index in self.indexes(class.module, true) {
                let new: Vec<_> = index.heirs(parent).iter().filter(|heir| !found.contains(heir)).collect();
                found.extend(new);
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// The shape of the objects of a type.
    fn class(&self, ty: Name) -> Option<In<ShapeId>> {
        match self.linker.symbols.find(ty)? {
            Symbol::Shape(shape) => Some(shape),
            Symbol::Instance(class) => Some(class.module.at(class.get().instance?)),
            _ => None,
        }
    }

    /// Whether one object can be of both types. Only classes rule each other out.
    fn may_overlap(&self, one: In<ShapeId>, other: In<ShapeId>) -> bool {
        let extends = |heir, parent| {
            let lineage = self.linker.lineage(heir);
            lineage.root == crate::link::Root::Dynamic || lineage.shapes.contains(&parent)
        };
        let is_class = |shape: In<ShapeId>| matches!(shape.get().kind, ShapeKind::Instance(_));
        !is_class(one) || !is_class(other) || extends(one, other) || extends(other, one)
    }

    pub fn callers(&self, function: Name) -> Callers {
        let (by_name, by_value) = match self.linker.symbols.find(function) {
            Some(Symbol::Function(function)) => self.callers_of(function),
            Some(Symbol::Original(function)) => (vec![Symbol::Function(function)], Vec::new()),
            Some(Symbol::Glue(Glue::Method(method))) => (self.users_of_method(method), Vec::new()),
            Some(Symbol::Glue(Glue::Export(module, _))) => (
                Vec::new(),
                vec![(Symbol::Namespace(module), self.find(Topic::Namespace(module), module, true, |_| true))],
            ),
            _ => Default::default(),
        };
        let made = |(ty, makers)| self.names(makers).into_iter().map(move |maker| (self.linker.name(ty), maker));
        let has_users = match self.linker.symbols.find(function) {
            Some(Symbol::Function(it)) => it.get().is_public && (it.module.is_project || it.get().home.is_some()),
            _ => false,
        };
        Callers { has_users, by_name: self.names(by_name), by_value: by_value.into_iter().flat_map(made).collect() }
    }

    /// Those that name it, and the types that lead to it with those that make them.
    fn callers_of(&self, function: In<FunctionId>) -> (Vec<Symbol>, Vec<(Symbol, Vec<Symbol>)>) {
        let (by_method, mut by_name) = (self.users_of_method(function), self.calls(function));
        by_name.extend(&by_method);
        let made_at =
            function.get().node.into_iter().flat_map(|node| Place::Node(function.module.at(node)).bodies(self.linker));
        let mut by_value = vec![(Symbol::Function(function), made_at.chain(by_method.iter().copied()).collect())];
        let mut classes: Vec<_> = self.methods(function).iter().map(|&(class, _)| class).collect();
        if !classes.is_empty() {
            by_value.push((Symbol::Method(function), [by_method, vec![Symbol::Glue(Glue::Method(function))]].concat()));
        }
        let mut seen = FxHashSet::default();
        while let Some(class) = classes.pop() {
            if let (ShapeKind::Instance(constructor), true) = (class.get().kind, seen.insert(class)) {
                by_value.push((Symbol::Shape(class), self.calls(class.module.at(constructor))));
                self.indexes(class.module, true).iter().for_each(|index| classes.extend(index.heirs(class)));
            }
        }
        (by_name, by_value)
    }

    fn calls(&self, function: In<FunctionId>) -> Vec<Symbol> {
        self.find(Topic::Function(function), function.module, self.can_be_named_elsewhere(function), |_| true)
    }

    /// False for a callback, and for a function that its own module only ever calls.
    fn can_be_named_elsewhere(&self, function: In<FunctionId>) -> bool {
        let (code, tree) = (function.get(), function.module.tree());
        match code.node.and_then(|node| tree.contexts.get(&node)).map(|&context| &tree[context]) {
            _ if code.is_public || code.home.is_some() => true,
            Some(Node::Call { .. }) => false,
            Some(&Node::Assign { target, .. }) if let Node::Var(binding) = tree[target] => {
                tree[binding].escapes
                    || self.is_exported(function.module.at(binding))
                    || tree[binding].writes.iter().any(|&write| tree.is_assigned_on(write))
            }
            _ => function.id != FunctionId::TOP,
        }
    }

    fn methods(&self, function: In<FunctionId>) -> Methods {
        self.searches.methods.get(function, || {
            let indexes = self.indexes(function.module, self.can_be_named_elsewhere(function));
            indexes.iter().flat_map(|index| index.methods(function)).copied().collect()
        })
    }

    fn users_of_method(&self, function: In<FunctionId>) -> Vec<Symbol> {
        self.methods(function)
            .iter()
            .flat_map(|&(class, name)| self.of_property(name, Owner::Shape(class), class.module))
            .collect()
    }

    pub fn may_call(&self, op: &Op, receiver: Receiver, callee: Name) -> bool {
        if let Op::Call { function: named, .. } | Op::Send { selector: named, .. } = *op
            && named == callee
        {
            return true;
        }
        let (function, name, is_use) = match (op, self.linker.symbols.find(callee)) {
            (&Op::Send { selector, .. }, Some(Symbol::Function(function)))
                if let Some(Selector::Method(name, _)) = Selector::parse(&selector) =>
            {
                (function, name, false)
            }
            (
                &(Op::Load { field: Field::Named(name), .. } | Op::Store { field: Field::Named(name), .. }),
                Some(Symbol::Function(function)),
            ) => (function, name, true),
            (&Op::Load { field: Field::Named(name), .. }, Some(Symbol::Glue(Glue::Method(function)))) => {
                (function, name, false)
            }
            _ => return false,
        };
        self.methods(function).iter().any(|&(class, own)| {
            let member = &class.get().members[&own];
            let accessor = if matches!(op, Op::Store { .. }) { member.setter } else { member.getter };
            own == name
                && is_use == (accessor == Some(function.id))
                && match receiver {
                    Receiver::Exact(ty) | Receiver::Declared(Some(ty)) if Filter::parse(&ty).is_none() => {
                        self.class(ty).is_some_and(|it| self.may_overlap(class, it))
                    }
                    _ => true,
                }
        })
    }
}

/// Those that run what a class's decorators have left.
fn of_decorated(class: In<FunctionId>) -> Vec<Symbol> {
    let (module, tree) = (class.module, class.module.tree());
    let members = tree.function_ids().filter(|&id| tree[id].decorated.is_some_and(|(owner, _)| owner == class.id));
    let slots = class.get().decorators.iter().filter_map(|decorator| decorator.member);
    let fields =
        slots.flat_map(|slot| [Access::Get, Access::Set].map(|it| Symbol::Glue(Glue::Decorated(class, slot, it))));
    members.chain([FunctionId::TOP]).map(|id| Symbol::Function(module.at(id))).chain(fields).collect()
}

/// Those that mention the place where a module keeps a class.
fn of_class(class: In<FunctionId>) -> Vec<Symbol> {
    let (module, tree) = (class.module, class.module.tree());
    let statics = tree.function_ids().filter(|&id| tree[id].home.is_some() && tree[id].home == class.get().statics);
    let functions = statics.chain([FunctionId::TOP]).map(|id| Symbol::Function(module.at(id)));
    functions.chain(class.get().instance.map(|_| Symbol::Instance(class))).collect()
}
