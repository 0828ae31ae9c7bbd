//! Every builtin function: its name, signature, stage, IR form and description.
//!
//! They are rows of one table, which the checker, the folder, `lower`, the editor and the page of
//! builtins all read. A signature is written in terms of one type `T`, which a [`Family`] bounds.
//!
//! ```text
//! //   name    parameters  T is   their types  result  IR form        doc
//! row("step", "edge x",   FLOAT, &[T, T],     T,      Math(M::Step), "...")
//! ```
//!
//! Array methods are TypeScript, in `prelude.ts`, and are compiled like any generic function. So
//! is the exact arithmetic in `helpers.ts`.

mod arrays;
pub mod describe;
mod helpers;
mod library;
pub mod names;
mod table;
mod texture;

pub use arrays::{ArrayFunction, Takes};
pub use helpers::{Helper, LARGEST_UNROLLED_POWER};
pub use library::Library;
pub use names::Intrinsic;
pub use texture::{Role, TextureOp};

use super::types::{Predeclared, Scalar, Ty};
use rustc_hash::FxHashMap;
use std::f64::consts;
use std::sync::LazyLock;

#[derive(Debug)]
pub struct Builtin {
    /// `Math.round` for a member of `Math` that differs from the free function.
    pub name: &'static str,
    /// The names of the parameters, separated by spaces. A last one of `...` repeats the first.
    pub names: &'static str,
    pub family: Family,
    pub parameters: &'static [Slot],
    pub result: Slot,
    pub op: Op,
    pub doc: &'static str,
}

/// The types that `T` stands for in a signature.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub scalars: &'static [Scalar],
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    ScalarOrVector,
    UpToThreeLanes,
    Vector,
    ThreeLanes,
    Matrix,
    Square,
}

impl Family {
    pub fn admits(self, ty: Ty) -> bool {
        let shaped = match (self.shape, ty) {
            (Shape::Scalar | Shape::ScalarOrVector | Shape::UpToThreeLanes, Ty::Scalar(_))
            | (Shape::ScalarOrVector | Shape::Vector, Ty::Vector(..))
            | (Shape::UpToThreeLanes, Ty::Vector(2 | 3, _))
            | (Shape::ThreeLanes, Ty::Vector(3, _))
            | (Shape::Matrix, Ty::Matrix(..)) => true,
            (Shape::Square, Ty::Matrix(columns, rows, _)) => columns == rows,
            _ => false,
        };
        shaped && ty.scalar().is_some_and(|scalar| self.scalars.contains(&scalar))
    }
}

impl std::fmt::Display for Family {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shape = match self.shape {
            Shape::Scalar => "a scalar",
            Shape::ScalarOrVector => "a scalar or vector",
            Shape::UpToThreeLanes => "a scalar, or two or three lanes,",
            Shape::Vector => "a vector",
            Shape::ThreeLanes => "three lanes",
            Shape::Matrix => "a matrix",
            Shape::Square => "a square matrix",
        };
        let scalars: Vec<_> = self.scalars.iter().map(|scalar| scalar.name()).collect();
        match scalars.split_last() {
            Some((last, earlier @ [_, ..])) => write!(formatter, "{shape} of {} or {last}", earlier.join(", ")),
            _ => write!(formatter, "{shape} of {}", scalars.concat()),
        }
    }
}

/// The type of a parameter or a result, in terms of `T`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    T,
    /// `T`, or a scalar that fills each of its lanes.
    Splat,
    /// The scalar that `T` is made of.
    Lane,
    /// `T`'s shape, made of `i32`.
    Exponent,
    /// A `bool`, or one for each lane of `T`.
    Condition,
    /// Either integer type.
    Integer,
    Exactly(Ty<'static>),
    Transposed,
    Struct(Predeclared),
    /// A type that the call works out, as it is shown to the author.
    Named(&'static str),
    /// A place, not a value.
    Memory,
    Void,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Math(naga::MathFunction),
    Expand(Expansion),
    Select,
    Reduce(naga::RelationalFunction),
    Bitcast,
    Derivative(naga::DerivativeAxis, naga::DerivativeControl),
    Atomic(AtomicOp),
    Barrier(naga::Barrier),
    UniformLoad,
    ArrayLength,
    Push,
    /// Its one argument is a call of the function to differentiate. The stage `grad` replaces it.
    Grad,
    /// A call of `console`.
    Log,
    Subgroup(SubgroupOp),
    Texture(TextureOp),
    Ray(RayOp),
}

/// A function that naga lacks, or whose naga form is not JavaScript's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expansion {
    Mod,
    Fmod,
    Round,
    Pow,
    Atan2,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Min,
    Max,
    Hypot,
    Log10,
    Log1p,
    Expm1,
    Cbrt,
    Fround,
    Imul,
    IsNaN,
    IsFinite,
    IsInteger,
    Inverse,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AtomicOp {
    Load,
    Store,
    Update(naga::AtomicFunction),
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubgroupOp {
    Collective(naga::SubgroupOperation, naga::CollectiveOperation),
    BroadcastFirst,
    Broadcast,
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    Ballot,
    Elect,
    QuadBroadcast,
    QuadSwap(naga::Direction),
}

/// A step of a ray query, or a question about its committed hit or its candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RayOp {
    Initialize,
    Proceed,
    Generate,
    Confirm,
    Terminate,
    Intersection { committed: bool },
    Positions { committed: bool },
}

/// Something that not every stage may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restricted {
    Discard,
    /// A derivative, or a sample at an implicit level.
    Derivative,
    Barrier,
    WorkgroupMemory,
    /// An atomic, or a call on a writable storage texture.
    Write,
    /// Any mention of a writable buffer or texture.
    WritableResource,
    TaskPayload,
    TaskPayloadWrite,
    Subgroup,
}

impl Op {
    /// What keeps it out of some stages.
    pub fn restriction(self) -> Option<Restricted> {
        match self {
            Self::Derivative(..) => Some(Restricted::Derivative),
            Self::Texture(op) if op.has_implicit_level() => Some(Restricted::Derivative),
            Self::Texture(TextureOp::Store | TextureOp::Atomic(_)) | Self::Atomic(_) => Some(Restricted::Write),
            Self::Barrier(_) | Self::UniformLoad => Some(Restricted::Barrier),

            _ => None,
        }
    }

    /// Whether a call does anything besides giving a value.
    pub fn acts(self) -> bool {
        match self {
            Self::Ray(op) => !matches!(op, RayOp::Intersection { .. } | RayOp::Positions { .. }),
            Self::Subgroup(_) | Self::Push | Self::Log => true,
            _ => self.restriction().is_some_and(|what| what != Restricted::Derivative),
        }
    }

    /// Whether it has a value only while a shader runs.
    pub fn needs_a_gpu(self) -> bool {
        self.restriction().is_some() || matches!(self, Self::Subgroup(_) | Self::Texture(_) | Self::Ray(_))
    }
}

impl Builtin {
    /// `list.push(value)`, which is a method and has no row.
    pub const PUSH: &Self = &table::PUSH;

    /// `grad(f, x)`, which takes a function and has no row.
    pub const GRAD: &Self = &table::GRAD;

    pub const LOG: &Self = &table::LOG;

    pub fn all() -> &'static [Self] {
        table::TABLE
    }

    /// The forms of the builtin called `name`, which differ in their number of arguments.
    pub fn named(name: &str) -> Option<&'static [Self]> {
        static BY_NAME: LazyLock<FxHashMap<&str, &[Builtin]>> = LazyLock::new(|| {
            table::TABLE.chunk_by(|a, b| a.name == b.name).map(|forms| (forms[0].name, forms)).collect()
        });
        BY_NAME.get(name).copied()
    }

    pub fn is_variadic(&self) -> bool {
        self.names.ends_with("...")
    }

    /// Whether it is called by its bare name, and not as a member of `Math`.
    pub fn is_free(&self) -> bool {
        !self.name.contains('.')
    }

    /// Whether its first argument is a place, and not a value.
    pub fn takes_memory(&self) -> bool {
        self.parameters.first() == Some(&Slot::Memory)
    }

    /// Whether it computes a `T` from numbers of that type.
    pub fn keeps_type(&self) -> bool {
        matches!(self.op, Op::Math(_) | Op::Expand(_))
            && self.op != Op::Expand(Expansion::Fround)
            && self.result == Slot::T
            && self.parameters.iter().all(|slot| matches!(slot, Slot::T | Slot::Splat))
    }

    pub fn slot(&self, index: usize) -> Slot {
        self.parameters[index.min(self.parameters.len() - 1)]
    }
}

pub struct Constant {
    pub name: &'static str,
    pub value: f64,
    pub is_free: bool,
    pub in_math: bool,
}

const fn constant(name: &'static str, value: f64, is_free: bool, in_math: bool) -> Constant {
    Constant { name, value, is_free, in_math }
}

pub const CONSTANTS: [Constant; 9] = [
    constant("PI", consts::PI, true, true),
    constant("TAU", consts::TAU, true, false),
    constant("E", consts::E, true, true),
    constant("LN2", consts::LN_2, true, true),
    constant("LN10", consts::LN_10, true, true),
    constant("LOG2E", consts::LOG2_E, true, true),
    constant("LOG10E", consts::LOG10_E, true, true),
    constant("SQRT2", consts::SQRT_2, false, true),
    constant("SQRT1_2", consts::FRAC_1_SQRT_2, false, true),
];
