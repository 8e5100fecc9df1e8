//! A file of JavaScript or TypeScript, boiled down to the few constructs that matter for purity.
//!
//! Unlike the parser's tree, this one can be shared between threads. Classes, patterns, enums and
//! JSX are spelt out as assignments and calls, and a function that is called on the spot is inlined.

mod node;
mod public;
mod queries;
mod scopes;
mod shapes;
mod uses;

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut, Range};

use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use node::{Assignment, Key, List, Literal, Node, Operator, Property, regexp_type};
pub(crate) use shapes::{Member, Shape, ShapeKind};

use crate::{ListedKind, Style};

macro_rules! ids {
    ($($id:ident: $item:ident in $table:ident,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $id(pub u32);

        impl $id {
            pub fn new(index: usize) -> Self {
                Self(u32::try_from(index).expect("the size of a file is limited"))
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Tree {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

ids! {
    NodeId: Node in nodes,
    BindingId: Binding in bindings,
    FunctionId: Function in functions,
    ShapeId: Shape in shapes,
    ImportId: Import in imports,
}

impl Binding {
    /// Whether the code treats it as a number, and as nothing else.
    pub fn is_only_counted(&self) -> bool {
        self.is_counted && !self.is_examined && !self.is_receiver && self.writes.len() == 1
    }

    /// Whether only the module's top level assigns it.
    pub fn is_settled_on_loading(&self) -> bool {
        self.owner.is_none_or(|owner| owner == FunctionId::TOP) && !self.written_elsewhere
    }

    /// Whether a closure that reads it may see something else each time.
    pub fn is_unsteady(&self) -> bool {
        self.written_elsewhere || self.changed_elsewhere
    }
}

impl Function {
    /// Whether a call with no receiver hands it the global object, and it may use that.
    pub fn takes_global(&self) -> bool {
        self.is_sloppy && self.this.is_some() && !self.checks_new
    }
}

impl FunctionId {
    /// The code outside any function.
    pub const TOP: Self = Self(0);
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Tree {
    /// Children come before their parents, so a subtree is a range.
    pub nodes: Vec<Node>,
    /// For each node, its offset in the source and the function that it is part of.
    pub sites: Vec<(u32, FunctionId)>,
    pub bindings: Vec<Binding>,
    pub functions: Vec<Function>,
    pub shapes: Vec<Shape>,
    pub imports: Vec<Import>,
    /// What an ES module exports, types included.
    pub exports: FxHashMap<Name, NodeId>,
    /// The exports that are marked as types alone.
    pub exported_types: BTreeSet<Name>,
    /// Modules whose every export is passed on.
    pub stars: Vec<ImportId>,
    /// The binding that stands for `module.exports`, in a file that has one.
    pub common_exports: Option<BindingId>,
    pub is_es_module: bool,
    /// It was an ES module before a compiler turned it into `CommonJS`.
    pub was_es_module: bool,
    /// It stands for a bundle, each of whose exports is also a file beside it.
    pub is_facade: bool,
    pub is_typescript: bool,
    /// It is a `.d.ts` file, which has types and no code.
    pub is_declaration: bool,
    /// What each TypeScript namespace declares.
    pub namespaces: FxHashMap<(BindingId, Name), BindingId>,
    /// It is the scripts of a component or a page, and then what its template does.
    pub is_component: bool,
    pub wrapped: Vec<Wrapped>,

    /// For each function or literal, the node that it is written in, which may tell its type.
    pub contexts: FxHashMap<NodeId, NodeId>,
    /// The names of getters and setters that no shape has, with `*` for any that are computed.
    pub added_accessors: BTreeSet<Name>,
    /// The properties that the file may give a function, other than through `this`.
    pub replaced_methods: BTreeSet<Name>,
    /// Which boolean, or which of `null` and `undefined`, a node is.
    pub literals: FxHashMap<NodeId, Literal>,
    /// The props of each JSX element that may have a `ref`.
    pub props_with_ref: FxHashSet<NodeId>,
    /// The type that `as` gives a value.
    pub assertions: FxHashMap<NodeId, Annotation>,
    /// Each `==` and `!=` that may convert an operand.
    pub loose_comparisons: FxHashSet<NodeId>,
    /// The [`Node::Or`] of each default value.
    pub defaults: FxHashSet<NodeId>,
    /// Types that comments define.
    pub typedefs: FxHashMap<Name, Annotation>,
    pub markers: Vec<Marker>,
    /// Calls that stand as statements, outside any `try`.
    pub bare_calls: Vec<NodeId>,
    /// The calls that bundlers are told about, and those at the top level that they could be.
    pub bundled_calls: Vec<BundledCall>,
    /// The imports that are there only to run a file.
    pub bare_imports: Vec<ImportId>,
    /// The imports that only name types, and whether each says `import type`.
    pub type_imports: FxHashMap<ImportId, bool>,
    /// What the file calls each default export that it imports.
    pub default_names: FxHashMap<ImportId, Name>,
    pub comments: Vec<Range<usize>>,
    pub line_starts: Vec<u32>,
    /// Where each piece of a template starts in the code that was read, and where it stands in the file.
    pub moved: Vec<(u32, u32)>,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Binding {
    pub is_called: bool,
    /// It may be read before anything is assigned to it.
    pub may_be_unset: bool,
    /// Something asks what it is, or uses a property of it.
    pub is_examined: bool,
    /// Something asks, with `instanceof`, which class it is of.
    pub is_classified: bool,
    /// A method is called on it.
    pub is_receiver: bool,
    /// It is an operand of arithmetic or of `<`.
    pub is_counted: bool,
    pub owner: Option<FunctionId>,
    /// Each [`Node::Assign`] to it.
    pub writes: SmallVec<[NodeId; 2]>,
    pub name: Option<Name>,
    pub declared: Option<Annotation>,
    /// What the name means as a type.
    pub definition: Option<Annotation>,
    pub type_parameters: Box<[BindingId]>,
    pub storage: Storage,
    /// Its value goes somewhere, beyond being called, indexed or spread.
    pub escapes: bool,
    /// The first use after which other code may have its value.
    pub first_release: Option<NodeId>,
    /// Something assigns a property or an element of it.
    pub has_assigned_parts: bool,
    /// A closure assigns a property of its value, or calls a mutating method on it.
    pub changed_elsewhere: bool,
    /// A function other than its owner assigns it.
    pub written_elsewhere: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Storage {
    #[default]
    Local,
    /// Closures hold it in this slot: in a cell, if any of them assigns it.
    Captured(u16),
    /// A field of the module's global.
    Shared,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Function {
    pub parent: Option<FunctionId>,
    pub label: Option<Label>,
    pub span: Range<u32>,
    pub body: Option<NodeId>,
    /// The binding of each parameter that is a plain name.
    pub parameters: Vec<Option<BindingId>>,
    /// For each parameter, a node that has its type.
    pub typed_parameters: Vec<NodeId>,
    pub returns: Vec<NodeId>,
    pub result: Option<Annotation>,
    pub this: Option<BindingId>,
    pub arguments: Option<BindingId>,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_class: bool,
    /// It is the value that is written for a field of a class with decorators.
    pub is_in_field: bool,
    /// Declared with `function`, so that `new` works on it.
    pub is_plain: bool,
    /// It is outside strict mode, where a plain call makes `this` the global object and `arguments` follows the parameters.
    pub is_sloppy: bool,

    /// It asks whether it was called with `new`.
    pub checks_new: bool,

    pub is_public: bool,
    /// It has JSX of its own.
    pub has_markup: bool,
    /// It, or a function in it, mentions a `prototype`.
    pub uses_prototypes: bool,
    /// The variables of enclosing functions that it needs, sorted.
    pub captures: Vec<BindingId>,
    /// Its variables that are assigned more than once.
    pub reassigned: Vec<BindingId>,
    /// Where its closure is made.
    pub node: Option<NodeId>,
    /// The shape of `this`.
    pub home: Option<ShapeId>,
    pub instance: Option<ShapeId>,
    pub statics: Option<ShapeId>,
    /// For a class, those of the class, its members and their parameters.
    pub decorators: Vec<Decorator>,
    /// The decorated class that it is part of, and as what.
    pub decorated: Option<(FunctionId, Slot)>,
}

#[derive(Clone, Copy)]
pub(crate) struct BundledCall {
    pub node: NodeId,
    pub start: u32,
    /// It has `/*#__PURE__*/` in front.
    pub is_marked: bool,
}

pub(crate) struct Decorator {
    pub value: NodeId,
    /// As the source has it: `@Get`.
    pub spelling: Name,
    /// The member that it is on, unless it is on the class.
    pub member: Option<Slot>,
}

/// Where a class keeps a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub key: Key,
    pub is_static: bool,
}

impl Slot {
    pub fn constructor() -> Self {
        Self { key: Key::Named(Name::new("constructor")), is_static: false }
    }
}

/// The name that a function goes by.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub name: Name,
    /// With its class, object or enclosing function: `Cart.total`.
    pub qualified: Name,
    pub kind: ListedKind,
    /// Where its declaration starts. Comments about it come just before.
    pub anchor: u32,
    pub is_private: bool,
    /// The name is only for chains of calls to show, and the function has no entry.
    pub is_borrowed: bool,
}

/// A top-level value that is computed, and may turn out to be a function: `curry(add)`.
pub(crate) struct Wrapped {
    pub label: Label,
    pub span: Range<u32>,
    pub holder: BindingId,
    /// The first node of the subtree of `value`.
    pub first: NodeId,
    pub value: NodeId,
    pub is_public: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub specifier: Name,
    pub style: Style,
    /// It gives the module's namespace, and not `module.exports` itself.
    pub is_namespace: bool,
}

/// A type as it is written.
#[derive(Clone, Debug)]
pub(crate) enum Annotation {
    Unknown,
    Nullish,
    /// Booleans and big integers too.
    Number,
    Text,
    /// One string and no other.
    Word(Name),
    Array(Box<Self>),
    Named(NodeId, Box<[Self]>),
    /// `typeof value`.
    Of(NodeId),
    /// `Type['name']`, or with no name, `Type[number]`.
    Part(Box<Self>, Option<Name>),
    Union(Box<[Self]>),
    Shape(ShapeId),
    /// Its result, and then its parameters.
    Function(Box<[Self]>),
}

impl Annotation {
    /// What a `?` after the name adds. That matters only for objects and for certain strings.
    pub fn or_undefined_if(self, is_optional: bool) -> Self {
        let is_object = matches!(self, Self::Named(..) | Self::Union(_) | Self::Word(_));
        if is_optional && is_object { Self::Union([self, Self::Nullish].into()) } else { self }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Union(options) if options.iter().any(|option| matches!(option, Self::Nullish)))
    }
}

/// A comment that says something about purity.
pub(crate) struct Marker {
    pub kind: MarkerKind,
    pub except: Vec<String>,
    pub offset: u32,
    /// Where the code that follows it starts.
    pub target: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    Pure,
    PureModule,
    Impure,
    NoSideEffects,
    /// With the tag that was probably meant.
    NearMiss(&'static str),
}

impl Tree {
    /// Works out what can be told from this file alone.
    pub fn analyse(&mut self) {
        self.record_writes();
        self.record_changes();
        self.record_class_tests();
        self.record_contexts();
        self.collect_members();
        self.mark_public();
        self.place_bindings();
    }
}
