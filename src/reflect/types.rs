//! Types as they lie in memory.

use super::Origin;
use naga::Literal;
use serde::Serialize;
use std::fmt;

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    /// `bool`. No buffer holds one.
    Bool,
    /// `i32`.
    I32,
    /// `u32`.
    U32,
    /// `f32`.
    F32,
    /// `f16`.
    F16,
    /// `i16`.
    I16,
    /// `u16`.
    U16,
    /// `i64`.
    I64,
    /// `u64`.
    U64,
    /// `f64`: the eight bytes of Rust's, whichever way the shader computes with it.
    F64,
}

impl Scalar {
    /// Its size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::F16 | Self::I16 | Self::U16 => 2,
            Self::I64 | Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }

    /// Whether this type holds `value`. Floats round, and `true` is 1.
    pub fn holds(self, value: f64) -> bool {
        self.literal(value).is_some()
    }

    pub(crate) fn literal(self, value: f64) -> Option<Literal> {
        let whole = (value.fract() == 0.).then_some(value as i128);
        match self {
            Self::Bool => (value == 0. || value == 1.).then_some(Literal::Bool(value == 1.)),
            Self::I32 => (f64::from(value as i32) == value).then_some(Literal::I32(value as i32)),
            Self::U32 => (f64::from(value as u32) == value).then_some(Literal::U32(value as u32)),
            Self::I16 => (f64::from(value as i16) == value).then_some(Literal::I16(value as i16)),
            Self::U16 => (f64::from(value as u16) == value).then_some(Literal::U16(value as u16)),
            Self::I64 => whole.and_then(|whole| whole.try_into().ok()).map(Literal::I64),
            Self::U64 => whole.and_then(|whole| whole.try_into().ok()).map(Literal::U64),
            Self::F32 => Some(value as f32).filter(|float| float.is_finite()).map(Literal::F32),
            Self::F64 => value.is_finite().then_some(Literal::F64(value)),
            Self::F16 => Some(half::f16::from_f64(value)).filter(|half| half.is_finite()).map(Literal::F16),
        }
    }

    /// The bytes of `value` in a buffer, if this type holds it. Floats round.
    pub fn encode(self, value: f64) -> Option<Vec<u8>> {
        Some(match self.literal(value)? {
            Literal::I32(number) => number.to_le_bytes().into(),
            Literal::U32(number) => number.to_le_bytes().into(),
            Literal::F32(number) => number.to_le_bytes().into(),
            Literal::F64(number) => number.to_le_bytes().into(),
            Literal::F16(number) => number.to_le_bytes().into(),
            Literal::I16(number) => number.to_le_bytes().into(),
            Literal::U16(number) => number.to_le_bytes().into(),
            Literal::I64(number) => number.to_le_bytes().into(),
            Literal::U64(number) => number.to_le_bytes().into(),
            _ => return None,
        })
    }
}

impl From<naga::Scalar> for Scalar {
    fn from(scalar: naga::Scalar) -> Self {
        match scalar {
            naga::Scalar::BOOL => Self::Bool,
            naga::Scalar::I32 => Self::I32,
            naga::Scalar::U32 => Self::U32,
            naga::Scalar::F16 => Self::F16,
            naga::Scalar::I16 => Self::I16,
            naga::Scalar::U16 => Self::U16,
            naga::Scalar::I64 => Self::I64,
            naga::Scalar::U64 => Self::U64,
            naga::Scalar::F64 => Self::F64,
            _ => Self::F32,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A type, with its layout. An atomic is its scalar.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    /// One number.
    Scalar {
        /// Its type.
        scalar: Scalar,
    },
    /// A vector.
    Vector {
        /// The type of a component.
        scalar: Scalar,
        /// 2, 3 or 4.
        length: u32,
    },
    /// A matrix, stored column by column.
    Matrix {
        /// The type of an element.
        scalar: Scalar,
        /// 2, 3 or 4.
        columns: u32,
        /// 2, 3 or 4.
        rows: u32,
        /// Bytes from one column to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// The type of an element.
        element: Box<Type>,
        /// `None` for a runtime array.
        length: Option<u32>,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// A struct.
    Struct {
        /// Its name.
        name: String,
        /// Its place in [`Reflection::structs`](super::Reflection::structs).
        index: usize,
    },
}

impl Type {
    /// The scalar and the number of components of a scalar or a vector.
    pub fn components(&self) -> Option<(Scalar, u32)> {
        match *self {
            Self::Scalar { scalar } => Some((scalar, 1)),
            Self::Vector { scalar, length } => Some((scalar, length)),
            _ => None,
        }
    }
}

/// As a shader spells it.
impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let suffix = |scalar: &Scalar| match scalar {
            Scalar::Bool => "b".to_owned(),
            Scalar::I32 => "i".to_owned(),
            Scalar::U32 => "u".to_owned(),
            Scalar::F32 => String::new(),
            Scalar::F16 => "h".to_owned(),
            other => format!("<{other}>"),
        };
        match self {
            Self::Scalar { scalar } => write!(formatter, "{scalar}"),
            Self::Vector { scalar: Scalar::F64, length } => write!(formatter, "vec{length}f64"),
            Self::Matrix { scalar: Scalar::F64, columns, .. } => write!(formatter, "mat{columns}<f64>"),
            Self::Vector { scalar, length } => write!(formatter, "vec{length}{}", suffix(scalar)),
            Self::Matrix { scalar, columns, rows, .. } => write!(formatter, "mat{columns}x{rows}{}", suffix(scalar)),
            Self::Array { element, length: Some(length), .. } => write!(formatter, "array<{element}, {length}>"),
            Self::Array { element, length: None, .. } => write!(formatter, "array<{element}>"),
            Self::Struct { name, .. } => write!(formatter, "{name}"),
        }
    }
}

/// A class, an interface or an object type.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is declared.
    pub origin: Origin,
    /// Its size in bytes. A runtime array counts as one element.
    pub size: u32,
    /// Its fields, in order.
    pub fields: Vec<Field>,
}

/// A field of a [`Struct`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
}
