//! One function's tree to its IR.

mod arguments;
mod builtins;
mod calls;
mod casts;
mod conversions;
mod copies;
mod cycles;
mod dates;
mod decorators;
mod exits;
mod flow;
mod guards;
mod held;
mod hooks;
mod libraries;
mod literals;
mod loads;
mod methods;
mod originals;
mod repeats;
mod stand_ins;
mod stores;
mod variables;
mod variants;

use purity_ir::{Body, BodyKind, Builder, Class, Field, Mode, Name, Op, Role, Var};

use rustc_hash::FxHashSet;

pub(crate) use stand_ins::{bare_call, lone_call, offered, wrapped};

use crate::link::{In, Linker, Module, Value};
use crate::runtime::{self, A_TRACE, Symbol, emit};
use crate::tree::{FunctionId, Literal, Node, NodeId, ShapeKind, Tree};

/// How many arguments are told apart where a function passes on all that it gets.
const FORWARDED: u16 = 4;

/// The values of an expression. Numbers, booleans and `null` have none.
type Values = Option<Var>;

pub(crate) fn function(linker: &Linker, function: In<FunctionId>) -> Body {
    let (mut lowerer, module) = (Lowerer::new(linker, function), function.module);
    if function.id == FunctionId::TOP {
        let parts =
            module.tree().separable().filter(|wrapped| crate::wrappers::is_computed_function(linker, module, wrapped));
        lowerer.parts = parts.map(|wrapped| wrapped.value).collect();
        lowerer.first_export = cycles::first_export(module.tree());
    }
    lowerer.finish()
}

/// Works out one value of a module's top level, into a global of its own.
pub(crate) fn part(linker: &Linker, value: In<NodeId>) -> Body {
    let mut lowerer = Lowerer { purpose: Purpose::Part, ..Lowerer::new(linker, value.module.at(FunctionId::TOP)) };
    lowerer.builder.body.role = Role::Initialiser(linker.name(Symbol::Part(value)));
    let (global, result) = (lowerer.builder.global(linker.name(Symbol::Part(value))), lowerer.var(value.id));
    lowerer.builder.store(global, Field::named("value"), result);
    lowerer.builder.finish()
}

pub(crate) fn detached(linker: &Linker, function: In<FunctionId>) -> Body {
    Lowerer { purpose: Purpose::Detached, ..Lowerer::new(linker, function) }.finish()
}

pub(crate) fn for_rules(linker: &Linker, function: In<FunctionId>) -> Body {
    if function.id == FunctionId::TOP {
        return self::function(linker, function);
    }
    Lowerer { purpose: Purpose::Rules, ..Lowerer::new(linker, function) }.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// What callers see.
    Callers,
    /// See [`Symbol::Detached`].
    Detached,
    /// One of the `parts` of a top level, whose variables it finds in the module's global.
    Part,
    /// See [`Symbol::LoneCall`]. The calls that come between these nodes are left out.
    LoneCall(NodeId, NodeId),
    /// Hooks are as rules see them.
    Rules,
}

struct Lowerer<'a> {
    linker: &'a Linker,
    module: Module,
    tree: &'static Tree,
    function: FunctionId,
    builder: Builder,
    purpose: Purpose,
    /// It is lowering what is assigned to a `stack`, where a trace is only passed on.
    is_copying_trace: bool,
    /// It is lowering the message of an error that is thrown at once.
    is_wording_error: bool,
    parts: FxHashSet<NodeId>,
    /// At the top level of a `CommonJS` module, the first assignment that exports something.
    first_export: Option<NodeId>,
    /// The index of `this` among the parameters.
    this_index: u16,
    replaced_this: Option<Var>,
    nothing: Var,
    text: Var,
    /// What an async function resolves to, or a generator yields.
    outcome: Option<Var>,
    /// The promise or the iterator.
    result: Option<Var>,
    emitted: repeats::Emitted,
    variables: variables::Variables,
    originals: originals::Originals,
    flow: flow::Flow,
}

impl<'a> Lowerer<'a> {
    fn new(linker: &'a Linker, function: In<FunctionId>) -> Self {
        let (code, tree) = (function.get(), function.module.tree());
        let mut builder = Builder::new(function.label(), BodyKind::Source);
        let this_index = u16::from(!code.captures.is_empty());
        builder.body.file = Some(function.module.name);
        builder.body.receivers = runtime::receivers(function);
        builder.body.is_own = function.module.is_project;
        // What goes on after its call has returned is no part of the initialiser that called it.
        builder.body.is_open = code.is_public || code.is_async || code.is_generator;
        let is_capitalised = code.label.as_ref().is_some_and(|label| label.name.starts_with(char::is_uppercase));
        builder.body.role = match code.instance {
            Some(shape) if code.is_class || is_capitalised => {
                Role::Constructor { this: this_index, ty: linker.name(Symbol::Shape(function.module.at(shape))) }
            }
            _ if function.id == FunctionId::TOP => Role::Initialiser(linker.name(Symbol::Global(function.module))),
            _ => Role::Ordinary,
        };
        builder.body.guards.omitted = Some(guards::name(Literal::Undefined));
        builder.line = tree.line_at(code.span.start);
        let (nothing, text) = (builder.variable(), builder.constant(Name::new("String")));
        Self {
            linker,
            module: function.module,
            tree,
            function: function.id,
            builder,
            purpose: Purpose::Callers,
            is_copying_trace: false,
            is_wording_error: false,
            parts: FxHashSet::default(),
            first_export: None,
            replaced_this: None,
            this_index,
            nothing,
            text,
            outcome: None,
            result: None,
            emitted: repeats::Emitted::default(),
            variables: variables::Variables::default(),
            originals: originals::Originals::default(),
            flow: flow::Flow::new(code.reassigned.len()),
        }
    }

    fn finish(mut self) -> Body {
        let code = &self.tree[self.function];
        if code.is_async || code.is_generator {
            let outcome = *self.outcome.insert(self.builder.variable());
            let (ty, fields) = if code.is_generator {
                ("Iterator", vec![(Field::Element, outcome)])
            } else {
                (
                    "Promise",
                    vec![(Field::hidden("resolved"), outcome), (Field::hidden("rejected"), self.builder.catch())],
                )
            };
            let result = *self.result.insert(self.builder.new_object(Name::new(ty), fields));
            self.builder.ret(result);
        }
        self.run_wrappers();
        if let Some(body) = code.body {
            self.lower(body);
        }
        self.finish_originals();
        if self.outcome.is_some() && self.function != FunctionId::TOP {
            self.go_on_later();
        }
        let mut body = self.builder.finish();
        body.drop_unused(|op| matches!(op, Op::Catch { .. }));
        body
    }

    fn value(&self, node: NodeId) -> Value {
        self.linker.value(self.module, node)
    }

    fn at(&mut self, node: NodeId) -> &mut Builder {
        self.builder.line = self.tree.line(node);
        &mut self.builder
    }

    fn load_at(&mut self, node: NodeId, object: Var, field: Field) -> Var {
        self.at(node);
        self.load(object, field)
    }

    fn var(&mut self, node: NodeId) -> Var {
        self.lower(node).unwrap_or(self.nothing)
    }

    fn join(&mut self, left: Values, right: Values) -> Values {
        match (left, right) {
            (Some(left), Some(right)) if left != right => Some(self.builder.join([left, right])),
            _ => left.or(right),
        }
    }

    fn lower(&mut self, node: NodeId) -> Values {
        match self.tree[node] {
            Node::Nullish | Node::Number | Node::TypeName(_) => None,
            Node::Text(_) => Some(self.text),
            Node::RegExp(ty) => Some(self.builder.new_object(Name::new(ty), Vec::new())),
            Node::Array(ref elements) => Some(self.array(elements)),
            Node::Object(shape, ref properties) => {
                let object = self.object(node, shape, properties.iter().copied());
                if self.tree.props_with_ref.contains(&node) {
                    self.builder.call("markup:ref".into(), [object]);
                }
                Some(object)
            }
            Node::Function(function) => Some(self.closure(function)),
            Node::Var(binding) => self.read(node, binding),
            Node::Global(name) => Some(self.global(node, name)),
            Node::Import(import) => {
                self.load_midway(node, import);
                let value = self.linker.import(self.module, import);
                Some(emit::constant(self.linker, self.at(node), value))
            }
            Node::ComputedImport(folder, is_namespace) => {
                let linker = self.linker;
                let modules = linker.modules_below(self.module, folder);
                let all: Vec<_> = modules
                    .into_iter()
                    .map(|module| emit::constant(linker, self.at(node), Value::Module { module, is_namespace }))
                    .collect();
                Some(self.builder.join(all))
            }
            Node::Decorate(constructor, class) => {
                self.decorate(constructor, class);
                None
            }
            Node::This => Some(self.this()),
            Node::Param(0) if self.purpose == Purpose::Detached => Some(self.first_parameter()),
            Node::Param(index) => Some(self.builder.param(self.this_index + 1 + index)),
            Node::Rest(index) => {
                let rest = self.builder.rest(self.this_index + 1 + index);
                Some(self.builder.new_object(Name::new("Array"), vec![(Field::Element, rest)]))
            }
            Node::Caught => {
                // Built-ins throw errors that their models do not mention.
                let fields =
                    vec![(Field::Any, self.text), (Field::named("stack"), self.builder.constant(A_TRACE.into()))];
                let caught = [self.builder.catch(), self.builder.new_object(Name::new("Error"), fields)];
                Some(self.builder.join(caught))
            }
            Node::Member(object, key) => self.member(node, object, key),
            Node::Elements(iterable) | Node::Spread(iterable) => self.elements(iterable),
            Node::Assign { target, value, how } => self.assign(node, target, value, how),
            Node::Call { .. } | Node::New { .. } if matches!(self.purpose, Purpose::LoneCall(after, before) if after < node && node < before) => {
                Some(self.builder.rest(self.this_index + 1))
            }
            Node::Call { callee, ref arguments, .. }
                if self.purpose == Purpose::Rules
                    && let Some(model) = self.hook_model(callee) =>
            {
                Some(self.call_hook(node, model, arguments))
            }
            Node::Call { .. } if self.parts.contains(&node) => {
                let part = self.builder.global(self.linker.name(Symbol::Part(self.module.at(node))));
                Some(self.load_at(node, part, Field::named("value")))
            }
            Node::Call { callee, this, ref arguments } => {
                let result = self.call(node, callee, this, arguments);
                (result != self.nothing).then_some(result)
            }
            Node::New { callee, ref arguments } => Some(self.construct(node, callee, arguments)),
            Node::Operation(operator, ref operands) => self.operation(node, operator, operands),
            Node::Typed(value, _) => self.lower(value),
            Node::Await(value) => self.awaited(node, value),
            Node::Promise(value) => {
                let value = self.var(value);
                Some(self.builder.new_object(Name::new("Promise"), vec![(Field::hidden("resolved"), value)]))
            }
            Node::Yield(value) => self.yielded(value),
            Node::Lost(class, origin) => Some(self.at(node).lose(class, Some(origin))),

            Node::Block(ref parts) => self.block(parts),
            Node::If { .. } | Node::Or(..) | Node::And(..) => self.choice(node),
            Node::Region { first, ref parts } => self.region(first..=node, parts),
            Node::Jump => self.leave(),
            Node::Return(value) => self.returned(node, value),
            Node::Throw(value) => self.thrown(node, value),
        }
    }

    /// In a static method, `this` is the class, or one that extends it.
    fn this(&mut self) -> Var {
        if self.tree[self.function].is_class && self.linker.replaces_instance(self.module.at(self.function)) {
            return self.replaced_this();
        }
        let this = self.builder.param(self.this_index);
        let Some(home) = self.tree[self.function].home.map(|shape| self.module.at(shape)) else { return this };
        let ShapeKind::Statics(class) = home.get().kind else { return this };
        if !self.module.at(class).is_top_level() || !self.tree[class].is_class {
            return this;
        }
        let class = emit::class(self.linker, &mut self.builder, self.module.at(class));
        let is_only = self.module.is_project && self.linker.index.descendants(home).is_empty();
        if is_only { class } else { self.builder.join([this, class]) }
    }

    /// After `super()`, `this` is whatever the parent's constructor has returned.
    fn replaced_this(&mut self) -> Var {
        *self.replaced_this.get_or_insert_with(|| self.builder.param(self.this_index))
    }

    fn global(&mut self, node: NodeId, name: Name) -> Var {
        let (linker, value) = (self.linker, self.value(node));
        let script_global = linker.index.script_global(name).filter(|_| self.module.is_project);
        match (value, linker.builtins.own_getter(name), script_global) {
            // The project's texts are all known beforehand, and a package's only file by file.
            (Value::Builtin(path), ..)
                if &*path == "Math" && !self.module.is_project && self.tree.has_text("random") =>
            {
                emit::missing(linker, self.at(node), Name::new("Math.*"))
            }
            (Value::Builtin(_), ..) | (_, None, None) => emit::constant(linker, self.at(node), value),
            (_, Some(getter), _) => self.at(node).call(getter, []),
            (_, None, Some(binding)) => {
                emit::mention(linker, self.at(node), name);
                emit::shared(linker, &mut self.builder, binding)
            }
        }
    }

    /// Whether it is a name, or a chain of properties on one.
    fn is_name(&self, node: NodeId) -> bool {
        match self.tree.named_member(node) {
            Some((object, _)) => self.is_name(object),
            None => matches!(self.tree[node], Node::Var(_) | Node::Global(_) | Node::Import(_)),
        }
    }

    fn change_state(&mut self, node: NodeId, name: Name) {
        self.at(node).effect(Class::MutableState, Mode::Changes, Some(name));
    }
}
