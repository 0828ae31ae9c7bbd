//! The types of the language, as the author sees them: without padding or presence flags.
//!
//! A [`Ty`] is `Copy` and is taken apart by matching; what it points to lives in an arena. A struct
//! is nominal, so its type is only an index. The tree holds a [`TyId`], which [`Types`] interns.
//!
//! ```text
//! array<vec2, 4> | undefined    Optional(&Array(&Vector(2, F32), Fixed(4)), UNDEFINED)
//! ```

mod allowances;
mod display;
mod operator;
mod plain;
mod side;
mod structs;
mod texture;

pub use allowances::Allowances;
pub use display::numeric_types;
pub use operator::{BinaryOp, UnaryOp};
pub use plain::{ENUM, PLAIN, Plain, Site};
pub use side::Side;
pub use structs::*;
pub use texture::Texture;

use super::ids::{FunctionId, GlobalId, Id, StructId, Table, TyId};
use crate::budget::{Budget, Cost};
use crate::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;
use typed_arena::Arena;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
    F16,
    I64,
    U64,
    I16,
    U16,
    F64,
}

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32) || self.is_long_or_short()
    }

    /// Whether it is an integer of 64 or 16 bits. No plain number is ever held in one.
    pub fn is_long_or_short(self) -> bool {
        matches!(self, Self::I64 | Self::U64 | Self::I16 | Self::U16)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U32 | Self::U64 | Self::U16)
    }

    /// The unsigned integer of its width.
    pub fn unsigned(self) -> Self {
        match self.bits() {
            16 => Self::U16,
            64 => Self::U64,
            _ => Self::U32,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::I16 | Self::U16 => 16,
            Self::I64 | Self::U64 | Self::F64 => 64,
            _ => 32,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16 | Self::F64)
    }

    pub fn name(self) -> &'static str {
        ["bool", "i32", "u32", "f32", "f16", "i64", "u64", "i16", "u16", "f64"][self as usize]
    }

    pub fn naga(self) -> naga::Scalar {
        use naga::Scalar as S;
        [S::BOOL, S::I32, S::U32, S::F32, S::F16, S::I64, S::U64, S::I16, S::U16, S::F64][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// `T[]`: a buffer's length, or that of the list or argument it is given.
    Runtime,
    Override(GlobalId),
    Parameter(u32),
}

/// Which of `null` and `undefined` a value may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Absence {
    pub null: bool,
    pub undefined: bool,
}

impl Absence {
    pub const NULL: Self = Self { null: true, undefined: false };
    pub const UNDEFINED: Self = Self { null: false, undefined: true };
    pub const BOTH: Self = Self { null: true, undefined: true };

    pub fn is_possible(self) -> bool {
        self.null || self.undefined
    }

    pub fn or(self, other: Self) -> Self {
        Self { null: self.null || other.null, undefined: self.undefined || other.undefined }
    }

    pub fn without(self, other: Self) -> Self {
        Self { null: self.null && !other.null, undefined: self.undefined && !other.undefined }
    }

    pub fn covers(self, other: Self) -> bool {
        !other.without(self).is_possible()
    }
}

/// A function known at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callable {
    Declared(FunctionId),
    Builtin(&'static str),
    /// Some function of this function type, in code that is checked and never runs.
    Assumed(TyId),
}

/// A function type, such as `(x: f32) => f32`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Signature<'a> {
    pub parameters: Vec<Ty<'a>>,
    pub required: usize,
    pub result: Ty<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty<'a> {
    /// The type of a mistake already reported. It fits everywhere and causes no further errors.
    Error,
    Void,
    /// The type of the literal `null` or `undefined`.
    Absent(Absence),
    Scalar(Scalar),
    Plain(Plain),
    Vector(u8, Scalar),
    /// Columns, then rows.
    Matrix(u8, u8, Scalar),
    Atomic(Scalar),
    Array(&'a Ty<'a>, Length),
    /// The key type, the value type and the number of keys.
    Record(&'a Ty<'a>, &'a Ty<'a>, u32),
    Struct(StructId),
    Optional(&'a Ty<'a>, Absence),
    /// A union of strings, sorted.
    Key(&'a [Atom]),
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    AccelerationStructure {
        vertex_return: bool,
    },
    /// Of textures, samplers or acceleration structures, or of the structs in several buffers.
    BindingArray(&'a Ty<'a>, Length),
    RayQuery {
        vertex_return: bool,
    },
    /// What `when<C, T>` is while this constant, its `C`, fails. Whatever has this type does not exist.
    Missing(GlobalId),
    Function(Callable),
    Signature(&'a Signature<'a>),
    /// A length given as a type argument.
    Count(Length),
    /// A type parameter of the function being called, until it is inferred.
    Parameter(u32),
}

pub const BOOL: Ty = Ty::Scalar(Scalar::Bool);
pub const I32: Ty = Ty::Scalar(Scalar::I32);
pub const U32: Ty = Ty::Scalar(Scalar::U32);
pub const F32: Ty = Ty::Scalar(Scalar::F32);
pub const F64: Ty = Ty::Scalar(Scalar::F64);

impl<'a> Ty<'a> {
    /// A scalar for one lane, else a vector.
    pub fn lanes_of(lanes: u8, scalar: Scalar) -> Self {
        if lanes == 1 { Self::Scalar(scalar) } else { Self::Vector(lanes, scalar) }
    }

    /// The scalar, vector or matrix type that `name` spells.
    pub fn numeric(name: &str) -> Option<Self> {
        let scalar = |suffix: &[u8]| match suffix {
            b"" | b"f" => Some(Scalar::F32),
            b"h" => Some(Scalar::F16),
            b"d" | b"f64" => Some(Scalar::F64),
            b"i" => Some(Scalar::I32),
            b"u" => Some(Scalar::U32),
            b"b" => Some(Scalar::Bool),
            _ => None,
        };
        let float = |suffix| scalar(suffix).filter(|scalar| matches!(scalar, Scalar::F32 | Scalar::F16));
        Some(match name.as_bytes() {
            b"f32" => F32,
            b"i32" => I32,
            b"u32" => U32,
            b"bool" => BOOL,
            b"f16" => Self::Scalar(Scalar::F16),
            b"f64" => F64,
            b"i64" => Self::Scalar(Scalar::I64),
            b"u64" => Self::Scalar(Scalar::U64),
            b"i16" => Self::Scalar(Scalar::I16),
            b"u16" => Self::Scalar(Scalar::U16),
            [b'v', b'e', b'c', size @ b'2'..=b'4', suffix @ ..] => Self::Vector(size - b'0', scalar(suffix)?),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                Self::Matrix(columns - b'0', rows - b'0', float(suffix)?)
            }
            [b'm', b'a', b't', size @ b'2'..=b'4', suffix @ ..] => {
                Self::Matrix(size - b'0', size - b'0', float(suffix)?)
            }
            _ => return None,
        })
    }

    pub fn is_error(self) -> bool {
        matches!(self, Self::Error)
    }

    /// Whether a value of this type is a `declared` as it is. `T[]` admits any length.
    pub fn fits(self, declared: Self) -> bool {
        match (self, declared) {
            (Self::Error, _) | (_, Self::Error) => true,
            (Self::Array(a, has), Self::Array(b, wants)) => {
                (has == wants || wants == Length::Runtime) && a.held().fits(b.held())
            }
            (Self::Record(j, a, m), Self::Record(k, b, n)) => m == n && j == k && a.held().fits(b.held()),
            _ => self == declared,
        }
    }

    /// The scalar that a scalar, vector or matrix is made of.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(_, scalar) | Self::Matrix(_, _, scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The lanes and the scalar of a scalar or a vector.
    pub fn lanes(self) -> Option<(u8, Scalar)> {
        match self {
            Self::Scalar(scalar) => Some((1, scalar)),
            Self::Vector(lanes, scalar) => Some((lanes, scalar)),
            _ => None,
        }
    }

    /// The same shape, made of another scalar.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(lanes, _) => Self::Vector(lanes, scalar),
            Self::Matrix(columns, rows, _) => Self::Matrix(columns, rows, scalar),
            other => other,
        }
    }

    /// Whether it is one integer of 32 bits.
    pub fn is_integer(self) -> bool {
        matches!(self, I32 | U32)
    }

    pub fn is_long_or_short(self) -> bool {
        self.scalar().is_some_and(Scalar::is_long_or_short)
    }

    /// Whether it is an `f64`, or a vector or a matrix of them.
    pub fn is_double(self) -> bool {
        self.scalar() == Some(Scalar::F64)
    }

    /// Whether values of this type have an identity, as JavaScript's objects do.
    pub fn is_object(self) -> bool {
        matches!(
            self.present(),
            Self::Struct(_) | Self::Array(..) | Self::Record(..) | Self::BindingArray(Self::Struct(_), _)
        )
    }

    /// Whether it names a resource that has no memory to read, such as a texture.
    pub fn is_handle(self) -> bool {
        match self {
            Self::BindingArray(element, _) => element.is_handle(),
            _ => matches!(self, Self::Texture(_) | Self::Sampler { .. } | Self::AccelerationStructure { .. }),
        }
    }

    /// Whether a parameter of this type has no variable, since nothing is passed at run time.
    pub fn is_erased(self) -> bool {
        matches!(self, Self::Function(_) | Self::Missing(_))
    }

    /// This type without `null` and `undefined`.
    pub fn present(self) -> Self {
        match self {
            Self::Optional(inner, _) => *inner,
            other => other,
        }
    }

    pub fn absence(self) -> Absence {
        match self {
            Self::Optional(_, absence) | Self::Absent(absence) => absence,
            _ => Absence::default(),
        }
    }

    /// What indexing gives, and how many of them there are.
    pub fn indexed(self) -> Option<(Self, Length)> {
        Some(match self {
            Self::Vector(lanes, scalar) => (Self::Scalar(scalar), Length::Fixed(lanes.into())),
            Self::Matrix(columns, rows, scalar) => (Self::Vector(rows, scalar), Length::Fixed(columns.into())),
            Self::Array(element, length) | Self::BindingArray(element, length) => (*element, length),
            Self::Record(_, element, count) => (*element, Length::Fixed(count)),
            _ => return None,
        })
    }
}

/// The hash of a short atom is its bytes, and Fx would barely tell names apart by their last ones.
pub type NameHasher = foldhash::fast::FixedState;

/// Owns what types point to.
#[derive(Default)]
pub struct TypeArena<'a> {
    types: Arena<Ty<'a>>,
    keys: Arena<Atom>,
    signatures: Arena<Signature<'a>>,
}

pub struct Types<'a> {
    arena: &'a TypeArena<'a>,
    pub budget: &'a Budget,
    pub structs: Table<StructId, Struct<'a>>,
    interned: IndexSet<Ty<'a>, FxBuildHasher>,
    /// The ids of `void`, the scalars and the vectors, which most nodes have, without hashing.
    common: [Option<TyId>; 50],
    /// Numbers the names of fields.
    field_names: IndexSet<(Atom, Span), NameHasher>,
}

impl<'a> std::ops::Index<TyId> for Types<'a> {
    type Output = Ty<'a>;

    fn index(&self, id: TyId) -> &Ty<'a> {
        &self.interned[id.index()]
    }
}

impl<'a> Types<'a> {
    pub fn new(arena: &'a TypeArena<'a>, budget: &'a Budget) -> Self {
        // The default id is that of a mistake.
        let interned = IndexSet::from_iter([Ty::Error]);
        Self { arena, budget, structs: Table::default(), interned, common: [None; _], field_names: IndexSet::default() }
    }

    /// The one id of `ty`, which is what a node holds.
    pub fn intern(&mut self, ty: Ty<'a>) -> TyId {
        let mut look_up = || TyId::new(self.interned.insert_full(ty).0);
        let slot = match ty.lanes() {
            Some((lanes, scalar)) => 10 * usize::from(lanes) + scalar as usize,
            None if matches!(ty, Ty::Void) => 0,
            None if matches!(ty, PLAIN) => 1,
            None => return look_up(),
        };
        *self.common[slot].get_or_insert_with(look_up)
    }

    /// Every type that has an id.
    pub fn interned(&self) -> impl Iterator<Item = Ty<'a>> {
        self.interned.iter().copied()
    }

    pub fn keep(&self, ty: Ty<'a>) -> &'a Ty<'a> {
        self.arena.types.alloc(ty)
    }

    pub fn array(&self, element: Ty<'a>, length: Length) -> Ty<'a> {
        if element.is_error() { element } else { Ty::Array(self.keep(element), length) }
    }

    /// `ty`, widened so that it may also be absent in these ways.
    pub fn optional(&self, ty: Ty<'a>, absence: Absence) -> Ty<'a> {
        match ty {
            Ty::Error | Ty::Missing(_) => ty,
            Ty::Absent(already) => Ty::Absent(already.or(absence)),
            Ty::Optional(inner, already) => Ty::Optional(inner, already.or(absence)),
            _ if absence.is_possible() => Ty::Optional(self.keep(ty), absence),
            _ => ty,
        }
    }

    /// The union of the keys in all of `parts`.
    pub fn keys(&self, parts: &[&[Atom]]) -> Ty<'a> {
        if !self.budget.spend(parts.iter().map(|part| part.len()).sum(), Cost::Node) {
            return Ty::Error;
        }
        let mut members = parts.concat();
        members.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        members.dedup();
        Ty::Key(self.arena.keys.alloc_extend(members))
    }

    pub fn signature(&self, signature: Signature<'a>) -> Ty<'a> {
        Ty::Signature(self.arena.signatures.alloc(signature))
    }

    /// The type of the field, element, column, lane or present value at `index`.
    pub fn part(&self, ty: Ty<'a>, index: usize) -> Ty<'a> {
        match ty {
            Ty::Struct(id) => self.structs[id].fields[index].ty,
            Ty::Optional(inner, _) if index == 0 => *inner,
            Ty::Optional(..) => BOOL,
            _ => ty.indexed().map_or(Ty::Error, |(element, _)| element),
        }
    }

    /// Whether the parts of `ty` go by names, and not by their positions.
    pub fn has_named_fields(&self, ty: Ty<'a>) -> bool {
        matches!(ty, Ty::Struct(id) if self.structs[id].kind != StructKind::Tuple)
    }

    /// The length of an array, a tuple or a binding array.
    pub fn length(&self, ty: Ty<'a>) -> Option<Length> {
        let fixed = self.list_length(ty).map(|count| Length::Fixed(count as u32));
        fixed.or(ty.indexed().map(|(_, length)| length))
    }

    /// The steps that a use of `ty` may take to look through its keys or fields.
    pub fn width(&self, ty: Ty<'a>) -> usize {
        match ty {
            Ty::Key(keys) => keys.len() / 8,
            Ty::Struct(id) => self.structs[id].fields.len() / 16,
            Ty::Optional(inner, _) | Ty::Array(inner, _) => self.width(*inner),
            Ty::Record(key, value, _) => self.width(*key) + self.width(*value),
            _ => 0,
        }
    }

    /// The length of a sized array or a tuple.
    pub fn list_length(&self, ty: Ty<'a>) -> Option<usize> {
        match ty {
            Ty::Array(_, Length::Fixed(length)) => Some(length as usize),
            Ty::Struct(id) if self.structs[id].kind == StructKind::Tuple => Some(self.structs[id].fields.len()),
            _ => None,
        }
    }
}
