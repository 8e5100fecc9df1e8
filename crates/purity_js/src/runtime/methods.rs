//! Looking a method up in a class, an object literal or an interface.

use purity_ir::{Certainty, Dispatch, Field, Name, Target};

use super::definitions::{Definition, UNNAMED, class_of, definitions, prototype_field, written};
use super::{Arity, Glue, PICKED, RECLASSED, Symbol};
use crate::link::{In, Linker, Root, Type, Value};
use crate::tree::{FunctionId, Node, NodeId, ShapeId, ShapeKind};

/// The functions that one name may stand for.
pub(super) struct Lookup<'a> {
    linker: &'a Linker,
    name: Name,
    arity: Arity,
    targets: Vec<Target>,
    /// The object itself may hold a function that is not among the targets.
    is_held: bool,
}

impl<'a> Lookup<'a> {
    pub fn new(linker: &'a Linker, name: Name, arity: Arity) -> Self {
        Self { linker, name, arity, targets: Vec::new(), is_held: false }
    }

    /// On an object that was seen being made.
    pub fn exact(mut self, shape: In<ShapeId>) -> Dispatch {
        // A literal holds its methods, so they need not be looked up.
        let is_found = shape.get().kind != ShapeKind::Literal && self.add_class(shape);
        if !is_found {
            self.add_unlisted(shape);
            self.add_builtin(shape);
        }
        // Any code that had the object, in a package too, may have given it a method of its own.
        self.add_glue(Glue::Property(self.field(), self.arity));
        Dispatch::settled(self.targets)
    }

    /// On an argument or `this` that has this type, or one that extends it.
    pub fn declared(mut self, shape: In<ShapeId>) -> Dispatch {
        let is_found = self.add_class(shape);

        self.add_own_values(shape);
        let descendants = self.linker.index.descendants(shape);
        if descendants.iter().chain([&shape]).any(|it| self.linker.index.extended_unseen.contains(it)) {
            self.add_glue(Glue::Lost(format!("{} of a class that cannot be followed", self.name).into()));
        }
        for descendant in descendants {
            // An implementation may get the method from a parent that has nothing to do with the interface.
            if !is_found || descendant.get().members.contains_key(&self.name) {
                self.add_class(descendant);
                self.add_own_values(descendant);
            }
        }
        let lineage = self.linker.lineage(shape);
        let is_property = lineage.members(self.name).next().is_some();
        // A function that the object itself holds may be replaced from outside.
        let is_own = shape.get().kind == ShapeKind::Literal
            || lineage.members(self.name).any(|(_, it)| !it.own_values.is_empty());
        self.is_held |= is_own && self.linker.is_assigned(shape, self.name);
        // Code that was given the prototype, as a compiled decorator is, may have put an accessor in the field's place.
        let is_written = || {
            lineage
                .members(self.name)
                .any(|(owner, it)| it.own_values.iter().any(|&value| owner.module.tree().function_at(value).is_some()))
        };
        if !is_found && is_written() && lineage.shapes.iter().any(|it| self.linker.index.exposed.contains(it)) {
            self.add_glue(Glue::Lost(format!("{} of a class whose prototype is changed", self.name).into()));
        }
        let is_inherited = !is_found && !is_property && self.add_builtin(shape);
        if !is_found && !is_inherited && !is_property && lineage.is_open {
            self.add_unlisted(shape);
            self.is_held = true;
        }

        let is_missing = self.targets.is_empty() || !is_found && !is_inherited && !self.is_implemented(shape);
        // It is never settled: a type that is inferred, or is in a comment, does not rule out other objects.
        let certainty = if self.is_held || is_missing { Certainty::Callback } else { Certainty::Open };
        if self.targets.is_empty() && !is_property {
            self.targets
                .extend(self.linker.builtins.untyped_methods(self.name, self.arity).into_iter().map(Target::method));
        }
        Dispatch { targets: self.targets, heirs: Vec::new(), certainty }
    }

    /// Whether something that implements the type does more than pass the call on to another of its kind.
    pub fn is_implemented(&self, shape: In<ShapeId>) -> bool {
        let does_work = |heir: In<ShapeId>| {
            self.linker.lineage(heir).members(self.name).any(|(owner, member)| {
                let mut values =
                    member.values.iter().chain(&member.own_values).map(|&it| self.linker.value(owner.module, it));
                member.getter.is_some()
                    || values.any(|value| !matches!(value, Value::Function(it) if self.forwards(it, shape)))
            })
        };
        std::iter::once(shape).chain(self.linker.index.descendants(shape)).any(does_work)
    }

    /// Whether a method calls something that its object holds, and that is declared with the type.
    fn forwards(&self, method: In<FunctionId>, ty: In<ShapeId>) -> bool {
        let (module, tree) = (method.module, method.module.tree());
        let is_parameter = |node| {
            matches!(tree[tree.origin(node)], Node::Param(_))
                && tree.owner(tree.origin(node)) == method.id
                && !tree[method.id].is_class
        };
        tree.nodes_in(method.id).any(|node| {
            let Node::Call { callee, .. } = tree[node] else { return false };
            tree.named_member(callee).is_some_and(|(object, name)| {
                name == self.name && !is_parameter(object) && self.linker.type_of(module, object) == Type::Shape(ty)
            })
        })
    }

    /// Every method of a class, for a call by a computed name.
    pub fn all(mut self, shapes: impl IntoIterator<Item = In<ShapeId>>) -> Vec<Target> {
        for shape in shapes {
            for (name, member) in shape.get().sorted_members() {
                self.name = name;
                let linker = self.linker;
                member
                    .values
                    .iter()
                    .filter_map(|&it| written(linker, shape, name, it))
                    .for_each(|it| self.add_definition(it));
                if self.linker.index.is_patched(shape, name) {
                    self.add_prototype(shape, self.field());
                }
            }
            if class_of(shape).is_some() && (shape.get().is_open || self.linker.index.exposed.contains(&shape)) {
                self.add_prototype(shape, Field::named(UNNAMED));
            }
            let is_class = matches!(shape.get().kind, ShapeKind::Instance(_));
            if is_class
                && (self.linker.is_altered(shape)
                    || self.linker.index.reclassed.contains(&shape)
                    || !matches!(self.linker.lineage(shape).root, Root::Builtin(_)))
            {
                self.add_glue(Glue::Lost(Name::new(PICKED)));
            }
        }
        self.targets
    }

    fn field(&self) -> Field {
        Field::Named(self.name)
    }

    fn add(&mut self, target: Target) {
        if !self.targets.contains(&target) {
            self.targets.push(target);
        }
    }

    fn add_glue(&mut self, glue: Glue) {
        self.add(Target::method(self.linker.name(Symbol::Glue(glue))));
    }

    /// Adds the nearest definition, and says whether there is one.
    fn add_class(&mut self, shape: In<ShapeId>) -> bool {
        let found = definitions(self.linker, shape, self.name);
        found.all.into_iter().for_each(|definition| self.add_definition(definition));
        found.is_written
    }

    fn add_definition(&mut self, definition: Definition) {
        match definition {
            Definition::Code(function) => self.add_function(function),
            Definition::OnPrototype(shape, field) => self.add_prototype(shape, field),
            Definition::Got => self.is_held = true,
            Definition::Decorated => self.add_glue(Glue::Property(self.field(), self.arity)),
            Definition::Reclassed => self.add_glue(Glue::Lost(Name::new(RECLASSED))),
        }
    }

    fn add_function(&mut self, function: In<FunctionId>) {
        if function.get().captures.is_empty() {
            self.add(Target::method(self.linker.name(Symbol::Function(function))));
        } else {
            self.add_glue(Glue::Closure(function, self.field(), self.arity));
        }
    }

    /// Adds what the class's methods assign to the property.
    fn add_own_values(&mut self, shape: In<ShapeId>) {
        for (ancestor, member) in self.linker.lineage(shape).members(self.name) {
            let tree = ancestor.module.tree();
            for &value in &member.own_values {
                match (self.linker.value(ancestor.module, value), &tree[value]) {
                    (Value::Function(function), _) => self.add_function(function),
                    (Value::Nullish, _) => self.is_held = true,
                    // `this.f = this.f.bind(this)` changes nothing.
                    (_, &Node::Call { callee, .. }) if self.binds_itself(ancestor, callee) => {}
                    _ => self.is_held = true,
                }
            }
        }
    }

    fn binds_itself(&self, shape: In<ShapeId>, callee: NodeId) -> bool {
        let tree = shape.module.tree();
        let bound = tree.named_member(callee).filter(|(_, name)| &**name == "bind");
        bound.and_then(|(method, _)| tree.named_member(method)).is_some_and(|(object, name)| {
            name == self.name && self.linker.type_of(shape.module, object) == Type::Shape(shape)
        })
    }

    /// Adds whatever the class's prototype holds when the program runs.
    fn add_prototype(&mut self, shape: In<ShapeId>, field: Field) {
        match class_of(shape) {
            Some(_) => self.add_glue(Glue::Inherited(shape, field, self.arity)),
            None => self.is_held = true,
        }
    }

    /// Adds what a class may have been given, beyond the methods that are written in it.
    fn add_unlisted(&mut self, shape: In<ShapeId>) {
        let (lineage, field) = (self.linker.lineage(shape), prototype_field(self.linker, shape, self.name));
        if let Some(class) = self.linker.extended_elsewhere(shape).and_then(class_of) {
            let is_own = lineage.members(self.name).next().is_some()
                || self.linker.builtins.method("Object", self.name, self.arity).is_some();
            let path = format!("{}.prototype", class.label().trim_end_matches(".constructor"));
            return if is_own { self.is_held = true } else { self.add_glue(Glue::Patched(path.into())) };
        }
        if field != Field::named(UNNAMED) {
            return self.add_prototype(shape, field);
        }
        let is_extensible = |ancestor: &&In<ShapeId>| match ancestor.get().kind {
            ShapeKind::Statics(_) => ancestor.get().is_open || !ancestor.module.is_project,
            _ => !self.linker.is_sealed(**ancestor),
        };
        if let Some(&ancestor) = lineage.shapes.iter().find(is_extensible) {
            self.add_prototype(ancestor, field);
        }
    }

    /// Adds what comes from a parent whose code is not read, and says whether anything does.
    fn add_builtin(&mut self, shape: In<ShapeId>) -> bool {
        let builtins = &self.linker.builtins;
        let method = |class: &str| builtins.method(class, self.name, self.arity);
        let found = match self.linker.lineage(shape).root {
            Root::Builtin(class) => method(&class).or_else(|| method("Object")),
            Root::Missing(parent) => {
                Some(self.linker.name(Symbol::Glue(Glue::Lost(format!("{parent}.{}", self.name).into()))))
            }
            Root::Dynamic => method("Object"),
        };
        found.map(|model| self.add(Target::method(model))).is_some()
    }
}
