//! WGSL's types, in as much detail as the translation needs.

use crate::convert::syntax::SymbolId;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    AbstractInt,
    AbstractFloat,
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    const NAMES: [(&str, Self); 10] = [
        ("bool", Self::Bool),
        ("i16", Self::I16),
        ("u16", Self::U16),
        ("i32", Self::I32),
        ("u32", Self::U32),
        ("i64", Self::I64),
        ("u64", Self::U64),
        ("f16", Self::F16),
        ("f32", Self::F32),
        ("f64", Self::F64),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, scalar)| scalar)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.into_iter().find(|(_, known)| *known == self.concrete()).map_or("", |(name, _)| name)
    }

    pub fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat | Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 | Self::Bool => 32,
            _ => 64,
        }
    }

    /// What it becomes where nothing asks for a type.
    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            _ => self,
        }
    }

    /// The type that both become where they meet.
    pub fn unify(self, other: Self) -> Self {
        if self == Self::AbstractInt || self == Self::AbstractFloat && !other.is_abstract() { other } else { self }
    }

    /// The least and the greatest integer of this type.
    pub fn range(self) -> (i128, i128) {
        let half = 1 << (self.bits() - 1);
        if self.is_unsigned() { (0, 2 * half - 1) } else { (-half, half - 1) }
    }

    /// The integer of this type that has the low bits of `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        if self.is_unsigned() { ((value << unused) as u128 >> unused) as i128 } else { value << unused >> unused }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    /// No value, or one that only passes through, such as a sampler.
    #[default]
    Other,
    Scalar(Scalar),
    Vector(u8, Scalar),
    /// Columns, then rows.
    Matrix(u8, u8, Scalar),
    Atomic(Scalar),
    /// The length is there if it is a number that is simple to compute.
    Array(Rc<Ty>, Option<i128>),
    Struct(usize),
    Pointer(Rc<Ty>),
    /// The type of its size, and the type of a texel.
    Texture(Rc<Ty>, Rc<Ty>),
}

pub struct Struct<'a> {
    /// `None` for one of WGSL's own.
    pub symbol: Option<SymbolId>,
    /// Empty if WGSL has no name for it.
    pub name: &'a str,
    pub fields: Vec<(&'a str, Ty)>,
    /// Whether a function or a constant makes one that is all zeros.
    pub is_zeroed: bool,
}

impl Ty {
    /// The scalar, vector or matrix type called `name`. Its lanes are `open` if the name does not say.
    pub fn numeric(name: &str, open: Scalar) -> Option<Self> {
        let scalar = |suffix: &[u8]| match suffix {
            b"" => Some(open),
            b"f" => Some(Scalar::F32),
            b"h" => Some(Scalar::F16),
            b"i" => Some(Scalar::I32),
            b"u" => Some(Scalar::U32),
            _ => None,
        };
        match name.as_bytes() {
            [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix @ ..] => Some(Self::Vector(lanes - b'0', scalar(suffix)?)),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
                Some(Self::Matrix(columns - b'0', rows - b'0', scalar(suffix)?))
            }
            _ => Scalar::named(name).map(Self::Scalar),
        }
    }

    pub fn lanes_of(lanes: u8, scalar: Scalar) -> Self {
        if lanes == 1 { Self::Scalar(scalar) } else { Self::Vector(lanes, scalar) }
    }

    /// What it is made of, through arrays too.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(_, scalar) | Self::Matrix(.., scalar) | Self::Atomic(scalar) => {
                Some(*scalar)
            }
            Self::Array(element, _) => element.scalar(),
            _ => None,
        }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(lanes, _) => Self::Vector(*lanes, scalar),
            Self::Matrix(columns, rows, _) => Self::Matrix(*columns, *rows, scalar),
            Self::Array(element, length) => Self::Array(element.with_scalar(scalar).into(), *length),
            _ => self.clone(),
        }
    }

    pub fn is_abstract(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_abstract)
    }

    pub fn concrete(&self) -> Self {
        self.scalar().map_or(self.clone(), |scalar| self.with_scalar(scalar.concrete()))
    }

    /// What it points to, or itself.
    pub fn pointee(&self) -> &Self {
        if let Self::Pointer(pointee) = self { pointee } else { self }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Scalar(_))
    }

    /// Whether TypeScript gives it an identity.
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct(_))
    }

    /// Whether `part` is this type, or that of an object at any depth in it.
    pub fn holds(&self, part: &Self, structs: &[Struct]) -> bool {
        let (mut open, mut seen) = (vec![self], Vec::new());
        while let Some(ty) = open.pop() {
            match (ty, part) {
                // Lengths may be unknown and elements abstract, so arrays of like elements count as one type.
                (Self::Array(own, _), Self::Array(other, _)) if own.is_like(other) => return true,
                _ if ty == part => return true,
                (Self::Array(element, _), _) => open.push(element),
                (Self::Struct(id), _) if !seen.contains(id) => {
                    seen.push(*id);
                    open.extend(structs[*id].fields.iter().map(|(_, field)| field));
                }
                _ => {}
            }
        }
        false
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(own, _), Self::Array(other, _)) => own.is_like(other),
            _ => {
                self == other || (self.is_abstract() || other.is_abstract()) && !self.is_object() && !other.is_object()
            }
        }
    }
}
