//! Where a call goes.

use purity_ir::{Certainty, Dispatch, Field, Name, Receiver, Target};

use super::builtins::{hook, hooked, without_variant};
use super::methods::Lookup;
use super::{A_TRACE, Arity, COMPUTED_NAME, Filter, Glue, NOT_AN_OBJECT, Selector, Symbol};
use crate::link::{Foreign, In, Linker, Root, Type};
use crate::tree::{FunctionId, ShapeId, ShapeKind};

/// Methods of built-in types whose names the clients of databases and servers use too.
const CLIENTS_METHODS: [&str; 13] =
    ["add", "clear", "delete", "entries", "exec", "find", "get", "has", "keys", "next", "search", "set", "values"];

pub(crate) fn dispatch(linker: &Linker, receiver: Receiver, selector: Name) -> Dispatch {
    if let Some(Symbol::Original(_)) = linker.symbols.find(selector) {
        return Dispatch::open([Target::function(selector)]);
    }
    if let Some(hook) = hook(&selector) {
        return hooked(linker, receiver, hook);
    }
    let Some(selector) = Selector::parse(&selector) else { return Dispatch::callback([]) };
    let is_array = matches!(receiver, Receiver::Exact(ty) if &*ty == "Array");
    let selector = match selector {
        Selector::Method(name, arity) if &*name == COMPUTED_NAME && !is_array => {
            Selector::Method(Name::new("*"), arity)
        }
        Selector::Method(name, arity)
            if let (Some(plain), Receiver::Exact(ty) | Receiver::Declared(Some(ty))) =
                (without_variant(&name), receiver)
                && (&*ty == "Object" || linker.symbols.find(ty).is_some()) =>
        {
            Selector::Method(Name::new(plain), arity)
        }
        other => other,
    };
    let dispatcher = Dispatcher { linker, selector };
    match receiver {
        Receiver::Exact(ty) => dispatcher.exact(ty),
        Receiver::Declared(None) => dispatcher.untyped("any.renew"),
        Receiver::Declared(Some(ty)) if let Some(filter) = Filter::parse(&ty) => {
            dispatcher.untyped(if filter == Filter::Instance { "any.new" } else { "any.renew" })
        }
        Receiver::Declared(Some(ty)) => match linker.symbols.find(ty) {
            Some(Symbol::Shape(shape))
                if let Selector::Method(name, arity) = selector
                    && let Some(model) = linker.declared_method(shape, name, arity) =>
            {
                Dispatch::open([Target::method(model)])
            }
            Some(Symbol::Shape(shape)) => {
                let mut dispatch = dispatcher.declared_shape(shape);
                if let Selector::Method(name, _) = selector {
                    dispatch.targets.extend(linker.client_method(shape, name).map(Target::method));
                }
                dispatch
            }
            Some(Symbol::Foreign(foreign)) => dispatcher.foreign(foreign),
            _ => dispatcher.declared_builtin(ty),
        },
    }
}

struct Dispatcher<'a> {
    linker: &'a Linker,
    selector: Selector,
}

impl Dispatcher<'_> {
    fn glue(&self, glue: Glue) -> Target {
        Target::method(self.linker.name(Symbol::Glue(glue)))
    }

    fn property(&self, name: Name, arity: Arity) -> Target {
        self.glue(Glue::Property(if &*name == "*" { Field::Any } else { Field::Named(name) }, arity))
    }

    fn exact(&self, ty: Name) -> Dispatch {
        Dispatch::settled(match (self.linker.symbols.find(ty), self.selector) {
            (Some(Symbol::Function(function) | Symbol::Method(function)), _) => self.function(function),
            (Some(Symbol::Shape(shape)), Selector::Method(name, arity)) if &*name == "*" => {
                let mut targets = Lookup::new(self.linker, name, arity).all(self.linker.lineage(shape).shapes.clone());
                targets.push(self.property(name, arity));
                targets
            }
            (Some(Symbol::Shape(shape)), Selector::Method(name, arity)) => {
                return Lookup::new(self.linker, name, arity).exact(shape);
            }
            (Some(Symbol::Shape(shape)), Selector::Renew(arity)) => self.renew([shape], arity),
            (Some(Symbol::AnyMethod(shape)), _) => self.any_method(shape),
            (Some(Symbol::BuiltinMethods(name)), _) => self.untyped_methods(name),
            (Some(Symbol::Namespace(_) | Symbol::Instance(_)), Selector::Method(name, arity)) => {
                vec![self.property(name, arity)]
            }
            (Some(Symbol::Namespace(module)), _) if !module.tree().is_es_module => {
                vec![self.glue(Glue::Lost(module.member(Name::new("default"))))]
            }
            (Some(Symbol::Prototype(_)), _) => self.builtin_object(Name::new("Object")),
            (Some(Symbol::Missing(origin)), _) => vec![self.glue(Glue::Lost(origin))],
            (Some(_), _) => Vec::new(),
            (None, _) => match ty.strip_prefix('&') {
                Some(path) if let Some(class) = path.strip_suffix(".*") => self.any_member(Name::new(class)),
                Some(path) => self.builtin_function(Name::new(path)),
                None => self.builtin_object(ty),
            },
        })
    }

    fn function(&self, function: In<FunctionId>) -> Vec<Target> {
        let body = self.linker.name(Symbol::Function(function));
        let direct = Target { function: body, takes_receiver: !function.get().captures.is_empty() };
        let has_own =
            |name| function.get().statics.is_some_and(|it| function.module.tree()[it].members.contains_key(&name));
        match self.selector {
            Selector::Run if function.get().takes_global() => vec![self.glue(Glue::OnGlobal(function))],
            Selector::Call | Selector::Run => vec![direct],
            Selector::New(arity) => vec![self.glue(Glue::Construct(function, arity))],
            Selector::Method(name, _) if &*name == "call" && !has_own(name) => vec![direct],
            Selector::Method(name, arity) if matches!(&*name, "apply" | "bind") && !has_own(name) => {
                self.function_method(name, arity).into_iter().collect()
            }
            Selector::Method(name, arity) => {
                self.function_method(name, arity).into_iter().chain([self.property(name, arity)]).collect()
            }
            Selector::Renew(_) => Vec::new(),
        }
    }

    fn function_method(&self, name: Name, arity: Arity) -> Option<Target> {
        let builtins = &self.linker.builtins;
        builtins.method("Function", name, arity).or_else(|| builtins.method("Object", name, arity)).map(Target::method)
    }

    fn any_method(&self, shape: In<ShapeId>) -> Vec<Target> {
        match self.selector {
            Selector::Call | Selector::Run => {
                let all = Lookup::new(self.linker, Name::new("*"), Arity { fixed: 2, spread: true })
                    .all(self.linker.family(shape).iter().copied());
                all.into_iter().map(|target| Target::function(target.function)).collect()
            }
            Selector::Method(name, arity) => self.function_method(name, arity).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn untyped_methods(&self, name: Name) -> Vec<Target> {
        match self.selector {
            Selector::Method(how, arity) if matches!(&*how, "apply" | "bind") => {
                self.function_method(how, arity).into_iter().collect()
            }
            Selector::Method(how, _) if &*how != "call" => Vec::new(),
            Selector::Call | Selector::Method(..) => {
                self.linker.builtins.untyped_methods(name, Arity::ANY).into_iter().map(Target::function).collect()
            }
            _ => Vec::new(),
        }
    }

    fn renew(&self, shapes: impl IntoIterator<Item = In<ShapeId>>, arity: Arity) -> Vec<Target> {
        let construct = |shape: In<ShapeId>| match shape.get().kind {
            ShapeKind::Instance(class) | ShapeKind::Statics(class) => {
                self.glue(Glue::Renew(shape.module.at(class), arity))
            }
            ShapeKind::Literal | ShapeKind::Interface => Target::method(Name::new("new:Object")),
        };
        shapes.into_iter().map(construct).collect()
    }

    /// The effect of using something that the project assigns.
    fn patch(&self, path: &str) -> Option<Target> {
        let path = Name::new(path);
        self.linker.index.patched.contains(&path).then(|| self.glue(Glue::Patched(path)))
    }

    fn any_member(&self, class: Name) -> Vec<Target> {
        match self.selector {
            Selector::Method(name, arity) if &*name != "call" => {
                self.function_method(name, arity).into_iter().collect()
            }
            _ => {
                self.linker.builtins.functions_in(class).into_iter().flat_map(|it| self.builtin_function(it)).collect()
            }
        }
    }

    fn builtin_function(&self, path: Name) -> Vec<Target> {
        let builtins = &self.linker.builtins;
        let or_lost = |model: Option<Name>, path: Name| model.unwrap_or_else(|| self.glue(Glue::Lost(path)).function);
        // A load by a computed name gives the namespace itself.
        let computed =
            || builtins.function(&format!("computed:{path}"), None).filter(|_| !self.linker.index.names_random);
        let own = || Target::function(or_lost(builtins.function(&path, None).or_else(computed), path));
        match self.selector {
            Selector::Call | Selector::Run => vec![own()],
            Selector::Method(name, arity)
                if &*name == "*"
                    && arity.fixed > 0
                    && let Some(model) = computed() =>
            {
                vec![Target::method(model)]
            }
            Selector::New(arity) => vec![Target::method(or_lost(builtins.constructor(&path, arity), path))],
            Selector::Method(name, arity) => {
                let full = builtins.member(path, name).unwrap_or_else(|| format!("{path}.{name}").into());
                let model = builtins.function(&full, Some(arity)).map(Target::method);
                let inherited = || if &*name == "call" { Some(own()) } else { self.function_method(name, arity) };
                let found = if builtins.is_callable(&path) { inherited().or(model) } else { model.or_else(inherited) };
                let effect = self.patch(full.trim_start_matches("globalThis."));
                let lost = || (effect.is_none() && !builtins.lacks(path, name)).then(|| self.glue(Glue::Lost(full)));
                found.or_else(lost).into_iter().chain(effect).collect()
            }
            Selector::Renew(_) => Vec::new(),
        }
    }

    /// The model of a method of a built-in type, and the effect of any patch.
    fn builtin_methods(&self, ty: &str, name: Name, arity: Arity) -> Vec<Target> {
        let builtins = &self.linker.builtins;
        let first_of =
            |types: &[&str]| types.iter().find_map(|ty| builtins.method(ty, name, arity)).into_iter().collect();
        let models = match ty {
            "Data" => builtins.untyped_methods(name, arity),
            _ if let Some(models) = builtins.plain_methods(ty, name, arity) => models,
            // A sum is taken for a string, although it may be a number.
            "String" | A_TRACE => first_of(&["String", "Number"]),
            _ => first_of(&[ty]),
        };
        let inherited = builtins.method("Object", name, arity).filter(|_| models.is_empty());
        let patch = self.patch(&format!("{ty}.prototype.{name}"));
        let lost = (patch.is_none() && self.is_unmodelled(ty, name) && models.is_empty())
            .then(|| self.glue(Glue::Lost(format!("{ty}.prototype.{name}").into())));
        models.into_iter().chain(inherited).map(Target::method).chain(patch).chain(lost).collect()
    }

    /// Generic code calls methods that most of its values lack. But one that the project never defines or tests for may
    /// be newer than the models, and what a subclass's `map` or `slice` makes has the methods of that subclass.
    fn is_unmodelled(&self, ty: &str, name: Name) -> bool {
        let index = &self.linker.index;
        let is_copied = matches!(ty, "Array" | "TypedArray" | "Promise")
            && index.extended.contains(&Root::Builtin(Name::new(ty)))
            && !name.contains(['@', '*']);
        (is_copied || index.only_called.contains(&name)) && self.linker.builtins.may_gain(ty, name)
    }

    fn builtin_object(&self, ty: Name) -> Vec<Target> {
        let builtins = &self.linker.builtins;
        match self.selector {
            Selector::Call | Selector::Run => builtins.own_call(ty).map(Target::method).into_iter().collect(),
            Selector::New(_) => {
                builtins.own_call(ty).map(|_| self.glue(Glue::Lost(Name::new("new")))).into_iter().collect()
            }
            Selector::Renew(arity) => {
                vec![Target::method(builtins.constructor(&ty, arity).unwrap_or_else(|| "any.new".into()))]
            }
            Selector::Method(name, _) if &*name == "*" && &*ty == "Date" => {
                vec![Target::method(Name::new("Date.prototype.setHours"))]
            }
            Selector::Method(name, arity) if &*name == "*" && &*ty == "Array" => {
                vec![Target::method(Name::new("Array.prototype.[index]")), self.property(name, arity)]
            }
            Selector::Method(name, arity)
                if &*name == "*"
                    && !matches!(&*ty, "Object" | "Data" | "String" | "Number" | "Error" | A_TRACE)
                    && builtins.method(&ty, name, arity).is_none() =>
            {
                vec![self.glue(Glue::Lost(format!("{ty}.prototype.*").into()))]
            }
            Selector::Method(name, arity) => {
                let is_function = builtins.own_call(ty).is_some();
                let mut targets = self.builtin_methods(&ty, name, arity);
                targets.extend(self.function_method(name, arity).filter(|_| is_function));
                let holds_functions =
                    targets.is_empty() && !matches!(&*ty, "String" | "Number" | A_TRACE) || &*ty == "Object";
                targets.extend(holds_functions.then(|| self.property(name, arity)));
                targets
            }
        }
    }

    /// `renewal` is the model for `new` on the receiver's `constructor`.
    fn untyped(&self, renewal: &str) -> Dispatch {
        let builtins = &self.linker.builtins;
        match self.selector {
            Selector::Call | Selector::Run => Dispatch::callback([]),
            Selector::New(_) => Dispatch::callback([Target::method(Name::new("any.new"))]),
            Selector::Renew(_) => Dispatch::callback([Target::method(Name::new(renewal))]),
            Selector::Method(name, _) if &*name == "call" => Dispatch::callback([]),
            Selector::Method(name, arity) => {
                let models = builtins.untyped_methods(name, arity).into_iter().map(Target::method);
                let patches = ["Array", "String", "Object"].map(|ty| self.patch(&format!("{ty}.prototype.{name}")));
                let targets: Vec<_> = models.chain(patches.into_iter().flatten()).collect();
                // Binding a function does not call it.
                if &*name == "bind" { Dispatch::open(targets) } else { Dispatch::callback(targets) }
            }
        }
    }

    fn declared_shape(&self, shape: In<ShapeId>) -> Dispatch {
        let with_descendants = || std::iter::once(shape).chain(self.linker.index.descendants(shape));
        match (self.selector, shape.get().kind) {
            (_, ShapeKind::Interface) if let Some(outside) = self.outside_interface(shape) => outside,
            (Selector::Method(name, arity), _) if &*name == "*" => {
                Dispatch::callback(Lookup::new(self.linker, name, arity).all(self.linker.family(shape).iter().copied()))
            }
            (Selector::Method(name, arity), _) => Lookup::new(self.linker, name, arity).declared(shape),
            (Selector::Renew(arity), ShapeKind::Instance(_)) | (Selector::New(arity), ShapeKind::Statics(_)) => {
                Dispatch::open(self.renew(with_descendants(), arity))
            }
            _ => self.untyped("any.new"),
        }
    }

    /// Where a send goes if the interface is a package's, or has the member from a type that is no interface of the project.
    fn outside_interface(&self, shape: In<ShapeId>) -> Option<Dispatch> {
        let (linker, name) =
            (self.linker, if let Selector::Method(name, _) = self.selector { Some(name) } else { None });
        let package = linker.package_of(shape);
        let is_from_package = package.is_some();
        if name.is_none() && (!is_from_package || shape.get().members.is_empty() && shape.get().implements.is_empty()) {
            return None;
        }
        let member = name.and_then(|name| linker.declaration_of(shape, name));
        if !is_from_package && name.is_some_and(|name| shape.get().members.contains_key(&name)) {
            return None;
        }
        let parents = linker.outside_parents(shape);
        let from_parent = |parent: &Type| match (parent, self.selector) {
            (&Type::Shape(class), Selector::Method(name, _)) if linker.declaration_of(class, name).is_some() => {
                Some(self.declared_shape(class))
            }
            (&Type::Builtin(ty, _), Selector::Method(name, arity))
                if linker.builtins.method(&ty, name, arity).is_some() =>
            {
                Some(self.declared_builtin(ty))
            }
            _ => None,
        };
        let foreign =
            parents.iter().find_map(|parent| if let Type::Foreign(foreign) = parent { Some(*foreign) } else { None });
        let own = package.map(|package| Foreign {
            origin: format!("{package}#").into(),
            may_be_data: name.is_some() && member.is_none(),
        });
        let unread = || Some(self.foreign(own.or(foreign.filter(|_| member.is_none()))?));
        let mut dispatch = parents.iter().find_map(from_parent).or_else(unread)?;
        if let Selector::Method(name, arity) = self.selector
            && !linker.index.descendants(shape).is_empty()
        {
            dispatch.targets.extend(Lookup::new(linker, name, arity).declared(shape).targets);
        }
        Some(dispatch)
    }

    fn is_builtin(&self, name: Name, arity: Arity) -> bool {
        !self.linker.builtins.untyped_methods(name, arity).is_empty()
    }

    fn foreign(&self, Foreign { origin, may_be_data }: Foreign) -> Dispatch {
        let lost = |origin: &str| Dispatch::open([self.glue(Glue::Lost(origin.into()))]);
        match self.selector {
            Selector::Method(name, arity) => {
                if may_be_data && self.is_builtin(name, arity) && !CLIENTS_METHODS.contains(&&*name) {
                    return self.untyped("any.renew");
                }
                let mut dispatch = lost(&format!("{origin}{}{name}", if origin.ends_with('#') { "" } else { "." }));
                let package = origin.split_once('#').map(|(package, _)| package);
                let client = package.and_then(|package| self.linker.builtins.client_method(package, None, name));
                let of_result = self.linker.builtins.method_of_result(origin, name);
                dispatch.targets.extend(client.or(of_result).map(Target::method));
                dispatch
            }
            Selector::New(_) => lost(&origin),
            _ if may_be_data => self.untyped("any.renew"),
            _ => lost(&origin),
        }
    }

    fn declared_builtin(&self, ty: Name) -> Dispatch {
        let targets = match self.selector {
            Selector::Method(name, arity) if &*ty == NOT_AN_OBJECT => self.builtin_methods("String", name, arity),
            Selector::Method(name, arity) if &*ty == "RegExp" => self.builtin_methods("Data", name, arity),
            Selector::Method(name, arity) => self.builtin_methods(&ty, name, arity),
            Selector::Renew(_) => self.builtin_object(ty),
            // To `typeof`, a function is no object.
            Selector::Call | Selector::Run | Selector::New(_) if &*ty == NOT_AN_OBJECT => Vec::new(),
            Selector::Call | Selector::Run | Selector::New(_) => return Dispatch::open([]),
        };
        if targets.is_empty() {
            // A string or a list may be a guess, and a function has properties of its own.
            let is_guess =
                matches!(&*ty, "String" | "Number" | "Array" | "Function" | "Date" | "Buffer" | NOT_AN_OBJECT);
            return match self.selector {
                Selector::Method(name, arity)
                    if !is_guess
                        && &*name != "*"
                        && !(self.linker.builtins.is_standard(ty) && self.is_builtin(name, arity)) =>
                {
                    Dispatch::open([self.glue(Glue::Lost(format!("{ty}.prototype.{name}").into()))])
                }
                _ => self.untyped("any.new"),
            };
        }
        // A class may extend the others, and an annotation may stand for anything that looks like them.
        let is_final = matches!(&*ty, "String" | "Number" | "Array" | "TypedArray" | "Buffer" | "Date" | NOT_AN_OBJECT)
            && !self.linker.index.extended.contains(&Root::Builtin(ty))
            && !matches!(self.selector, Selector::Method(name, _) if self.linker.builtins.is_overridden(ty, name));
        Dispatch { targets, heirs: Vec::new(), certainty: if is_final { Certainty::Settled } else { Certainty::Open } }
    }
}
