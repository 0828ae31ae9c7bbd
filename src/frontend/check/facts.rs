//! The side tables that the checker leaves for `effects` and `lower`.

use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::builtins::Builtin;
use crate::frontend::constant::Const;
use crate::frontend::effects::Trace;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, InstanceId, Table, VarId};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::types::{Scalar, Ty, Types};
use crate::passes::CallGraph;
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

pub struct Checked<'a> {
    pub types: Types<'a>,
    pub vars: Table<VarId, Var<'a>>,
    pub globals: Table<GlobalId, Global<'a>>,
    pub instances: Table<InstanceId, Instance<'a>>,
    /// Its nodes are numbered as `instances` are.
    pub calls: CallGraph,
    pub entries: Vec<Entry>,
    /// The functions that stay in the module although nothing calls them, and their names.
    pub exports: Vec<(InstanceId, Atom)>,
    pub exported_types: Vec<Ty<'a>>,
    /// Every instance checked for its own sake, in source order.
    pub roots: Vec<InstanceId>,
    /// How to report a derivative in non-uniform control flow, if the source says.
    pub derivative_uniformity: Option<(naga::diagnostic_filter::Severity, Span)>,
    pub report: Report,
    /// What could stand at the word that an editor asks about.
    pub sighted: Option<Vec<crate::frontend::Name>>,
}

/// What uses have shown of a name that an integer literal initialises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inference {
    /// Nothing yet, so `f32`.
    Open,
    /// That it is an integer, so `i32`.
    Integer,
    Decided(Scalar),
}

impl Inference {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Open => Scalar::F32,
            Self::Integer => Scalar::I32,
            Self::Decided(scalar) => scalar,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VarKind {
    Let,
    /// `built`: a constructor made its vector or matrix right there, so its lanes are writable.
    Const {
        built: bool,
    },
    /// A `for` counter while its header is checked, when any typed peer decides its type.
    Counter,
    Parameter,
    Inout,
    Out,
    This,
}

pub struct Var<'a> {
    pub name: Atom,
    pub span: Span,
    pub ty: Ty<'a>,
    pub kind: VarKind,
    pub owner: InstanceId,
    pub constant: Option<Const>,
    /// `Some` if nothing but literals gave it its type.
    pub inference: Option<Inference>,
    /// Whether it starts as another name of an object that lives elsewhere.
    pub is_name: bool,
    /// Whether it has stopped being one, because it is assigned.
    pub is_rebound: bool,
    /// The global that its object lies in, if it is a name of one.
    pub memory: Option<GlobalId>,
    /// Whether its type is written `readonly`.
    pub frozen: bool,
    /// How many statements assign it, or a lane of it.
    pub assignments: u32,
    /// How many statements are open around its declaration.
    pub depth: u32,
}

impl Var<'_> {
    pub fn is_reference(&self) -> bool {
        matches!(self.kind, VarKind::Inout | VarKind::Out)
    }
}

pub struct Global<'a> {
    pub name: String,
    pub span: Span,
    pub ty: Ty<'a>,
    pub kind: GlobalKind,
    pub inference: Option<Inference>,
    /// Whether it is one literal that nothing has used yet, so that its type can still change at no cost.
    pub is_fresh: bool,
    /// A static field is a constant until something writes it.
    pub is_static: bool,
}

#[derive(Clone)]
pub enum GlobalKind {
    Constant(Const),
    Private(Const),
    Workgroup,
    Override(Const),
    Resource(naga::AddressSpace, Option<naga::ResourceBinding>),
}

impl Global<'_> {
    pub fn is_writable(&self) -> bool {
        match self.kind {
            GlobalKind::Private(_) | GlobalKind::Workgroup => true,
            GlobalKind::Resource(space, _) => space.access().contains(naga::StorageAccess::STORE),
            _ => false,
        }
    }

    /// Whether other invocations see its writes.
    pub fn is_shared(&self) -> bool {
        self.is_writable() && !matches!(self.kind, GlobalKind::Private(_))
    }

    /// The error for a write to this global, which is not writable.
    pub fn refuse_write(&self, span: Span) -> Diagnostic {
        let kind = match self.kind {
            GlobalKind::Constant(_) => errors::ReadOnlyGlobal::Constant,
            GlobalKind::Override(_) => errors::ReadOnlyGlobal::Override,
            GlobalKind::Resource(naga::AddressSpace::Storage { .. }, _) => errors::ReadOnlyGlobal::Storage,
            GlobalKind::Resource(naga::AddressSpace::Uniform, _) => errors::ReadOnlyGlobal::Uniform,
            _ => errors::ReadOnlyGlobal::OtherResource,
        };
        errors::write_to_read_only_global(span, &self.name, kind, self.span)
    }
}

/// One copy of a function.
pub struct Instance<'a> {
    /// The name in the module: `Ray_at`.
    pub name: String,
    /// Whether that is just what the author called it.
    pub is_authors_name: bool,
    pub syntax: Rc<FunctionSyntax<'a>>,
    /// `this` first. Parameters that are functions have no variable.
    pub parameters: Vec<VarId>,
    /// The variables of enclosing functions that it or its callees use, and whether it assigns each.
    pub captures: IndexMap<VarId, bool, FxBuildHasher>,
    /// `None` until its body has shown it.
    pub result: Option<Ty<'a>>,
    /// Whether a call is another name of its receiver. Then nothing is returned.
    pub returns_this: bool,
    pub construction: Option<Construction<'a>>,
    pub facts: Facts<'a>,
    /// The variable declared at each position.
    pub declared: FxHashMap<(u32, Context), VarId>,
    /// The names that get storage of their own before the statement at each position.
    pub detached: FxHashMap<u32, Vec<VarId>>,
    /// The statements that never run.
    pub unreachable: FxHashSet<u32>,
    /// The `switch` clauses that run on into the next.
    pub open_clauses: FxHashSet<u32>,
    pub trace: Trace,
    pub traits: Traits,
    /// The optional fields and elements that it or its callees assign.
    pub assigned_optionals: Vec<Ty<'a>>,
    /// The longest chain of calls below it.
    pub height: u32,
    pub report: Report,
    /// An error that counts only if the module needs this instance.
    pub if_emitted: Option<Box<Diagnostic>>,
}

impl<'a> Instance<'a> {
    pub fn new(syntax: Rc<FunctionSyntax<'a>>) -> Self {
        Self {
            name: String::new(),
            is_authors_name: false,
            syntax,
            parameters: Vec::new(),
            captures: IndexMap::default(),
            result: None,
            returns_this: false,
            construction: None,
            facts: Facts::default(),
            declared: FxHashMap::default(),
            detached: FxHashMap::default(),
            unreachable: FxHashSet::default(),
            open_clauses: FxHashSet::default(),
            trace: Trace::default(),
            traits: Traits::default(),
            assigned_optionals: Vec::new(),
            height: 0,
            report: Report::default(),
            if_emitted: None,
        }
    }
}

/// The fact of each expression. They are most of a program's memory, so they lie close together,
/// and only their indices have the gaps of a hash table.
#[derive(Default)]
pub struct Facts<'a> {
    indices: FxHashMap<(Span, Context), u32>,
    list: Vec<Fact<'a>>,
}

impl<'a> Facts<'a> {
    pub fn reserve(&mut self, count: usize) {
        self.indices.reserve(count);
        self.list.reserve(count);
    }

    pub fn shrink_to_fit(&mut self) {
        self.list.shrink_to_fit();
    }

    pub fn insert(&mut self, span: Span, context: Context, fact: Fact<'a>) {
        self.indices.insert((span, context), self.list.len() as u32);
        self.list.push(fact);
    }

    pub fn types(&self) -> impl Iterator<Item = Ty<'a>> {
        self.list.iter().map(|fact| fact.ty)
    }

    pub fn get(&self, span: Span, context: Context) -> Option<&Fact<'a>> {
        Some(&self.list[*self.indices.get(&(span, context))? as usize])
    }

    pub fn get_mut(&mut self, span: Span, context: Context) -> Option<&mut Fact<'a>> {
        Some(&mut self.list[*self.indices.get(&(span, context))? as usize])
    }
}

/// A default argument is checked once for each call that omits it, each time in a new context.
pub type Context = u32;

/// What evaluating some code may involve.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Traits(u8);

impl Traits {
    /// A write that outlives the function, a barrier or a `discard`.
    pub const EFFECT: Self = Self(1);
    pub const LOCAL_WRITE: Self = Self(2);
    /// Assigning an object whole.
    pub const REPLACEMENT: Self = Self(4);
    pub const DERIVATIVE: Self = Self(8);
    /// A call, or a read of memory that a condition may be guarding.
    pub const WORK: Self = Self(16);
    pub const ANY_WRITE: Self = Self(1 | 2);

    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// What a call of a function with these traits involves.
    pub fn of_call(self) -> Self {
        Self(self.0 & !Self::LOCAL_WRITE.0 | Self::WORK.0)
    }
}

/// What a constructor does before the rest of its body.
pub struct Construction<'a> {
    pub this: VarId,
    /// Whether it makes the object, or is a base's constructor working on it.
    pub allocates: bool,
    /// The call that an unwritten constructor makes with its own arguments.
    pub inherited: Option<Call<'a>>,
    pub fields: Vec<(usize, FieldSource<'a>)>,
    /// Whether all this waits for a `super(...)` in the body.
    pub waits_for_super: bool,
}

#[derive(Clone, Copy)]
pub enum FieldSource<'a> {
    Parameter(VarId),
    Initializer(&'a ast::Expr),
}

pub struct Fact<'a> {
    pub ty: Ty<'a>,
    pub meaning: Meaning<'a>,
    pub constant: Option<Const>,
    /// Whether it is an optional that is known to be present here.
    pub narrowed: bool,
    /// The name under which its object waits while later operands are evaluated.
    pub held: Option<VarId>,
    /// For the end of a chain that `?.` may cut short: the type of the whole.
    pub chain: Option<&'a Ty<'a>>,
}

impl<'a> Fact<'a> {
    /// The type of the expression, which for a `?.` chain includes its absence.
    pub fn whole_ty(&self) -> Ty<'a> {
        *self.chain.unwrap_or(&self.ty)
    }
}

#[derive(Clone, Default)]
pub enum Meaning<'a> {
    /// The syntax says it all.
    #[default]
    Plain,
    Var(VarId),
    Global(GlobalId),
    /// A field, or an element at a constant index.
    Part(usize),
    Swizzle(Swizzle),
    Length,
    Call(Box<Call<'a>>),
    /// The getter and the setter, as far as they are used.
    Accessor(Option<Box<Call<'a>>>, Option<Box<Call<'a>>>),
    Builtin(&'static Builtin),
    /// A scalar, vector, matrix or array constructor.
    Construct,
    Fill,
    /// `xs.slice()`, or with no receiver `structuredClone(x)`.
    Copy {
        of_receiver: bool,
    },
    /// An object literal, with what gives each field.
    Fields(Box<[Option<FieldEntry>]>),
    /// Both operands of `&&` or `||`, or both arms of `?:`, are evaluated.
    Eager,
    Discard,
    /// `_ = f()`
    Dropped,
}

/// An entry of an object literal and, if that is a spread, one of its parts.
pub type FieldEntry = (usize, Option<usize>);

#[derive(Clone, Copy)]
pub struct Swizzle {
    lanes: [u8; 4],
    count: u8,
}

impl Swizzle {
    /// The lanes that `letters` name in a vector of `width`.
    pub fn parse(letters: &str, width: u8) -> Option<Self> {
        let mut sets = ["xyzw", "rgba"].into_iter().filter(|_| (1..=4).contains(&letters.len()));
        sets.find_map(|set| {
            let mut lanes = [0; 4];
            for (lane, letter) in lanes.iter_mut().zip(letters.chars()) {
                *lane = set[..width.into()].find(letter)? as u8;
            }
            Some(Self { lanes, count: letters.len() as u8 })
        })
    }

    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..self.count.into()]
    }
}

#[derive(Clone)]
pub struct Call<'a> {
    /// Numbers the calls of one instance.
    pub site: u32,
    pub callee: InstanceId,
    pub receiver: Receiver,
    /// One for each of the callee's `parameters`.
    pub arguments: Vec<Argument<'a>>,
}

/// What comes before the written arguments.
#[derive(Clone, Copy)]
pub enum Receiver {
    None,
    /// The object left of the dot.
    Object,
    /// `this`, for a call through `super`.
    This(VarId),
}

#[derive(Clone)]
pub enum Argument<'a> {
    /// An index into the receiver and the written arguments, with spreads expanded.
    Written(usize),
    Undefined,
    /// A default, and the variables under which it sees the arguments before it.
    Default {
        value: &'a ast::Expr,
        context: Context,
        earlier: Vec<VarId>,
    },
}

pub struct Entry {
    pub name: Atom,
    pub span: Span,
    pub stage: naga::ShaderStage,
    pub instance: InstanceId,
    pub workgroup: [Extent; 3],
    /// One for each parameter.
    pub inputs: Vec<Interface>,
    pub output: Option<Interface>,
}

#[derive(Clone, Copy)]
pub enum Extent {
    Fixed(u32),
    Override(GlobalId),
}

/// The bindings of a parameter or a result: one, or one for each field of its struct.
pub type Interface = Vec<naga::Binding>;
