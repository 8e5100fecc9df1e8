//! Looking a method up in a class, an object literal or an interface.

use purity_ir::{Certainty, Dispatch, Field, Name, Target};

use super::{Arity, Glue, PICKED, RECLASSED, Symbol};
use crate::link::{In, Linker, Root, Type, Value};
use crate::tree::{FunctionId, Member, Node, NodeId, ShapeId, ShapeKind};

/// A property that nothing defines by name. Reading it gives what was stored under computed names.
const UNNAMED: &str = "?";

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
        let lineage = self.linker.lineage(shape);
        // A literal holds its methods, so they need not be looked up.
        let is_found = shape.get().kind != ShapeKind::Literal && self.add_class(shape);
        let has_own = lineage.members(self.name).any(|(_, member)| !member.own_values.is_empty());
        if !is_found {
            self.add_unlisted(shape);
            self.add_builtin(shape);
        }
        if !is_found || has_own || self.is_held || lineage.is_open || self.linker.is_assigned(shape, self.name) {
            self.add_glue(Glue::Property(self.field(), self.arity));
        }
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
        let is_inherited = !is_found && !is_property && self.add_builtin(shape);
        if !is_found && !is_inherited && !is_property && lineage.is_open {
            self.add_unlisted(shape);
            self.is_held = true;
        }

        let is_missing = self.targets.is_empty() || !is_found && !is_inherited && !self.is_implemented(Some(shape));
        // It is never settled: a type that is inferred, or is in a comment, does not rule out other objects.
        let certainty = if self.is_held || is_missing { Certainty::Callback } else { Certainty::Open };
        if self.targets.is_empty() && !is_property {
            self.targets
                .extend(self.linker.builtins.untyped_methods(self.name, self.arity).into_iter().map(Target::method));
        }
        Dispatch { targets: self.targets, heirs: Vec::new(), certainty }
    }

    /// Whether something that implements the type does more than pass the call on to another of its kind.
    pub fn is_implemented(&self, shape: Option<In<ShapeId>>) -> bool {
        let Some(shape) = shape else { return false };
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
                member.values.iter().for_each(|&value| self.add_value(shape, value));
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
        for &ancestor in &self.linker.lineage(shape).shapes {
            let member = ancestor.get().members.get(&self.name);
            if self.linker.index.reclassed.contains(&ancestor) {
                self.add_glue(Glue::Lost(Name::new(RECLASSED)));
            }
            if member.is_some_and(|member| member.is_patched)
                || self.linker.index.is_patched(ancestor, self.name)
                // A method that the class writes runs its decorators itself.
                || member.is_none() && self.linker.is_replaced(ancestor)
            {
                self.add_prototype(ancestor, self.field());
            }
            self.is_held |= member.is_some_and(|member| member.getter.is_some());
            if self.linker.decorated_field(ancestor, self.name).is_some() {
                self.add_glue(Glue::Property(self.field(), self.arity));
            }
            if let Some(Member { values, .. }) = member.filter(|member| !member.values.is_empty()) {
                values.iter().for_each(|&value| self.add_value(ancestor, value));
                if let Some(field) = exposed_field(self.linker, ancestor, self.name) {
                    self.add_prototype(ancestor, field);
                }
                return true;
            }
        }
        false
    }

    fn add_value(&mut self, shape: In<ShapeId>, value: NodeId) {
        match self.linker.value(shape.module, value) {
            Value::Function(function) => self.add_function(function),
            Value::Nullish | Value::Number | Value::Text(_) => {}
            _ if class_of(shape).is_some() => self.add_prototype(shape, self.field()),
            _ => self.is_held = true,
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

/// The class that a shape belongs to, if its module keeps that class.
pub(super) fn class_of(shape: In<ShapeId>) -> Option<In<FunctionId>> {
    match shape.get().kind {
        ShapeKind::Instance(class) | ShapeKind::Statics(class) => {
            Some(shape.module.at(class)).filter(|it| it.is_top_level())
        }
        ShapeKind::Literal | ShapeKind::Interface => None,
    }
}

/// Where a method's replacement would be, if other code can reach the prototype that defines it.
fn exposed_field(linker: &Linker, shape: In<ShapeId>, name: Name) -> Option<Field> {
    let is_exposed = shape.get().is_open || linker.index.exposed.contains(&shape);
    (is_exposed && linker.extended_elsewhere(shape).is_none())
        .then(|| if linker.index.assigned.contains(&name) { Field::Named(name) } else { Field::named(UNNAMED) })
}

/// The classes whose prototype may have been given another method of this name, and the field to find it in.
pub(super) fn patches(linker: &Linker, shape: In<ShapeId>, name: Name) -> Vec<(In<FunctionId>, Field)> {
    let patch = |&ancestor: &In<ShapeId>| {
        let member = ancestor.get().members.get(&name).filter(|it| !it.values.is_empty());
        let is_patched =
            member.is_some_and(|it| it.is_patched || it.values.len() > 1) || linker.index.is_patched(ancestor, name);
        let field =
            if is_patched { Field::Named(name) } else { member.and_then(|_| exposed_field(linker, ancestor, name))? };
        Some((class_of(ancestor)?, field))
    };
    linker.lineage(shape).shapes.iter().filter_map(patch).collect()
}

/// The field to look for on a prototype. All the names that nothing defines there share one answer.
pub(super) fn prototype_field(linker: &Linker, shape: In<ShapeId>, name: Name) -> Field {
    let lineage = linker.lineage(shape);
    let is_named = |&ancestor: &In<ShapeId>| {
        ancestor.get().members.get(&name).is_some_and(|member| !member.values.is_empty())
            || linker.index.is_patched(ancestor, name)
            || !ancestor.module.is_project
    };
    let is_listed =
        lineage.root == Root::Dynamic || lineage.shapes.iter().any(is_named) || linker.index.assigned.contains(&name);
    if is_listed { Field::Named(name) } else { Field::named(UNNAMED) }
}
