//! What goes into calls, and what comes out.

use purity_ir::Name;

use super::{Flows, Subject};
use crate::link::collaborators::Step;
use crate::link::stores::{Place, Store};
use crate::link::{Foreign, Held, In, Module, Type, Value};
use crate::runtime::Arity;
use crate::tree::{FunctionId, Node, NodeId};

impl Flows<'_> {
    /// What the project's calls of a function pass at a position.
    pub(super) fn arguments(&mut self, function: In<FunctionId>, position: usize, path: &[Step]) {
        self.callback_arguments(function, position, path);
        let (linker, code) = (self.linker, function.get());
        let calls = linker.flows.calls.get((function, self.is_aside), || {
            let method = code.home.zip(code.label.as_ref()).filter(|_| !code.is_class);
            let by_name = method.map(|(home, label)| {
                let calls = self.by_owner(Place::CallOfMethod(label.name));
                calls.of_family(&linker.family(function.module.at(home))).into_iter().chain(calls.untraced.clone())
            });
            self.stores.at(Place::CallOf(function)).iter().copied().chain(by_name.into_iter().flatten()).collect()
        });
        for &Store { module, value, .. } in calls.iter() {
            let tree = module.tree();
            let (Node::Call { arguments, .. } | Node::New { arguments, .. }) = &tree[value] else { continue };
            match arguments.iter().take(position + 1).position(|&it| matches!(tree[it], Node::Spread(_))) {
                // A constructor that is not written passes its arguments on as they are.
                Some(0)
                    if tree[tree.owner(value)].is_class
                        && tree[tree.owner(value)].parameters.is_empty()
                        && module.at(tree.owner(value)) != function =>
                {
                    self.arguments(module.at(tree.owner(value)), position, path);
                }
                Some(spread) => arguments[spread..].iter().for_each(|&argument| self.follow(module, argument, path)),
                None => arguments.get(position).into_iter().for_each(|&argument| self.follow(module, argument, path)),
            }
        }
    }

    /// What a function gets from the call that it is written in.
    fn callback_arguments(&mut self, function: In<FunctionId>, position: usize, path: &[Step]) {
        let (module, tree) = (function.module, function.module.tree());
        let Some(&Node::Call { callee, .. }) =
            function.get().node.and_then(|node| tree.contexts.get(&node)).map(|&call| &tree[call])
        else {
            return;
        };
        match tree.named_member(callee) {
            Some((promise, name)) if &*name == "then" => self.follow(module, promise, path),
            Some((items, name)) if !self.linker.builtins.untyped_methods(name, Arity::ANY).is_empty() => {
                self.follow_part(module, items, Step::Item, path);
            }
            // Its type, if it has one, has been taken into account.
            _ if function
                .get()
                .typed_parameters
                .get(position)
                .is_some_and(|&it| self.type_of(module, it) != Type::Unknown) => {}
            _ => self.lose_track(),
        }
    }

    pub(super) fn made(&mut self, module: Module, class: NodeId, arguments: &[NodeId], path: &[Step]) {
        match self.linker.value(module, class) {
            Value::Builtin(origin) if &*origin == "Proxy" => {
                self.find(Held::Foreign(Foreign { origin, may_be_data: false }));
            }
            Value::Function(class) => {
                if !class.module.is_project && self.linker.replaces_instance(class) {
                    return self.find(Held::Foreign(Foreign { origin: class.label(), may_be_data: false }));
                }
                class
                    .get()
                    .returns
                    .iter()
                    .filter(|_| class.module.is_project)
                    .for_each(|&it| self.follow(class.module, it, path));
                class.get().instance.into_iter().for_each(|it| self.ask(Subject::Object(class.module.at(it)), path));
            }
            Value::Builtin(class)
                if &*class == "WeakRef"
                    && let [Step::Item, rest @ ..] = path =>
            {
                for &target in arguments {
                    self.follow(module, target, rest);
                }
            }
            Value::Builtin(class) if path.is_empty() => {
                self.find(Held::Instance(self.linker.builtins.instance_type(class)));
            }
            Value::Builtin(class) => {
                let pairs = if class.ends_with("Map") && path[0] != Step::Deep { &[Step::Item][..] } else { &[] };
                for &source in arguments {
                    self.follow(module, source, &[pairs, path].concat());
                }
            }
            _ => self.follow_part(module, class, Step::Result, path),
        }
    }

    pub(super) fn result(&mut self, call: In<NodeId>, callee: NodeId, arguments: &[NodeId], path: &[Step]) {
        let (module, ty) = (call.module, self.type_of(call.module, call.id));
        self.of_type(&ty, path);
        let method = module.tree().named_member(callee).map(|(object, name)| (object, name.as_str()));
        match (self.named_value(module, callee), method, arguments, path) {
            (Value::Builtin(name), _, [pairs], [_, rest @ ..]) if &*name == "Object.fromEntries" => {
                self.follow(module, *pairs, &[&[Step::Item; 2], rest].concat());
            }
            (Value::Builtin(name), _, [base, descriptors], [step, rest @ ..])
                if matches!(&*name, "Object.create" | "Object.defineProperties") =>
            {
                self.follow(module, *base, path);
                self.follow(module, *descriptors, &[&[*step, Step::Named(Name::new("value"))], rest].concat());
            }
            // A built-in may give back an argument, or a part of one.
            (Value::Builtin(name), ..)
                if self.linker.builtins.is_standard(name) && !matches!(ty, Type::Number | Type::Text) =>
            {
                for &argument in arguments {
                    self.follow(module, argument, path);
                    if &*name == "Object.getOwnPropertyDescriptors"
                        && let [step, Step::Named(_), rest @ ..] = path
                    {
                        self.follow(module, argument, &[&[*step], rest].concat());
                    }
                    if name.starts_with("Reflect.") {
                        self.follow_part(module, argument, Step::Item, path);
                        self.follow_part(module, argument, Step::Result, path);
                    }
                }
            }
            (Value::Unknown, Some((object, name)), ..) => {
                match (name, arguments, path) {
                    // What a method goes on to do with another object than the field's owner is not followed.
                    ("bind", [this, ..], [])
                        if !matches!(module.tree()[module.tree().origin(*this)], Node::This | Node::Nullish)
                            && !matches!(self.named_value(module, object), Value::Builtin(_)) =>
                    {
                        self.follow(module, object, path);
                        self.find(Held::Foreign(Foreign { origin: Name::new("a bound method"), may_be_data: false }));
                    }
                    (
                        "concat" | "flat" | "flatMap" | "reduce" | "reverse" | "splice" | "toReversed" | "toSorted",
                        ..,
                    ) => {
                        self.follow(module, object, path);
                        self.follow_part(module, object, Step::Item, path);
                        for &argument in arguments {
                            self.follow(module, argument, path);
                            self.follow_part(module, argument, Step::Result, path);
                        }
                    }
                    ("bind" | "filter" | "slice" | "sort" | "values", ..) => {
                        self.follow(module, object, path);
                    }
                    ("at" | "deref" | "find" | "findLast" | "get" | "pop" | "shift", ..) => {
                        self.follow_part(module, object, Step::Item, path);
                    }
                    ("call" | "apply", ..) => self.follow_part(module, object, Step::Result, path),
                    ("map", [step, ..], [Step::Item, rest @ ..]) => self.follow_part(module, *step, Step::Result, rest),
                    ("then", [step, ..], _) => self.follow_part(module, *step, Step::Result, path),
                    _ => {}
                }
                self.follow_part(module, callee, Step::Result, path);
            }
            _ => self.follow_part(module, callee, Step::Result, path),
        }
    }
}
