//! A logged value: from the words of a record, and as text.

use super::{Scalar, Shape};
use std::fmt::{self, Display};

/// A logged value. It displays much as JavaScript's does, and a float as the shortest text that reads back the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// A signed integer of any width.
    Signed(i64),
    /// An unsigned integer of any width.
    Unsigned(u64),
    /// An `f16`, as the `f32` with its value.
    F16(f32),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// The components of a vector.
    Vector(Vec<Value>),
    /// The elements of an array or a tuple, or the columns of a matrix.
    List(Vec<Value>),
    /// A struct or an instance.
    Object {
        /// The name of its type, which is empty if it has none.
        name: String,
        /// Each field's name and value.
        fields: Vec<(String, Value)>,
    },
    /// The string of a key.
    Key(String),
    /// An optional that is `null`.
    Null,
    /// An optional that is `undefined`.
    Undefined,
}

/// How many words a `shape` takes in a record.
pub fn words(shape: &Shape) -> usize {
    let of = |scalar| if matches!(scalar, Scalar::I64 | Scalar::U64 | Scalar::F64) { 2 } else { 1 };
    match *shape {
        Shape::Scalar { scalar } => of(scalar),
        Shape::Vector { scalar, length } => of(scalar) * length as usize,
        Shape::Matrix { scalar, columns, rows } => of(scalar) * columns as usize * rows as usize,
        Shape::Array { ref element, length } => words(element) * length as usize,
        Shape::Tuple { ref elements } => elements.iter().map(words).sum(),
        Shape::Struct { ref fields, .. } | Shape::Union { ref fields, .. } => {
            fields.iter().map(|(_, field)| words(field)).sum()
        }
        Shape::Optional { ref payload } => 1 + words(payload),
        Shape::Key { .. } => 1,
    }
}

type Words<'w> = dyn Iterator<Item = u32> + 'w;

impl Value {
    pub(super) fn read(shape: &Shape, words: &mut Words) -> Self {
        let mut vector = |scalar, length| Self::Vector((0..length).map(|_| Self::scalar(scalar, words)).collect());
        match *shape {
            Shape::Scalar { scalar } => Self::scalar(scalar, words),
            Shape::Vector { scalar, length } => vector(scalar, length),
            Shape::Matrix { scalar, columns, rows } => Self::List((0..columns).map(|_| vector(scalar, rows)).collect()),
            Shape::Array { ref element, length } => {
                Self::List((0..length).map(|_| Self::read(element, words)).collect())
            }
            Shape::Tuple { ref elements } => Self::List(elements.iter().map(|each| Self::read(each, words)).collect()),
            Shape::Struct { ref name, ref fields } => {
                let fields = fields.iter().map(|(name, field)| (name.clone(), Self::read(field, words)));
                Self::Object { name: name.clone(), fields: fields.collect() }
            }
            Shape::Union { ref name, ref fields, ref members } => {
                let tag = words.next().unwrap_or(0);
                let words = &mut std::iter::once(tag).chain(words);
                let all: Vec<_> = fields.iter().map(|(name, field)| (name.clone(), Self::read(field, words))).collect();
                let fields = match members.iter().find(|(tags, _)| tags.contains(&tag)) {
                    Some((_, places)) => places.iter().filter_map(|place| all.get(*place).cloned()).collect(),
                    None => all,
                };
                Self::Object { name: name.clone(), fields }
            }
            Shape::Optional { ref payload } => match (words.next(), Self::read(payload, words)) {
                (Some(0), _) => Self::Undefined,
                (Some(1), _) => Self::Null,
                (_, present) => present,
            },
            // A host can put any number in a buffer, and then that is what the author needs to see.
            Shape::Key { ref strings } => {
                let rank = words.next().unwrap_or(0);
                strings.get(rank as usize).cloned().map_or(Self::Unsigned(rank.into()), Self::Key)
            }
        }
    }

    fn scalar(scalar: Scalar, words: &mut Words) -> Self {
        let low = words.next().unwrap_or(0);
        let mut long = || u64::from(words.next().unwrap_or(0)) << 32 | u64::from(low);
        match scalar {
            Scalar::Bool => Self::Bool(low != 0),
            Scalar::I16 | Scalar::I32 => Self::Signed(low.cast_signed().into()),
            Scalar::U16 | Scalar::U32 => Self::Unsigned(low.into()),
            Scalar::I64 => Self::Signed(long().cast_signed()),
            Scalar::U64 => Self::Unsigned(long()),
            Scalar::F16 => Self::F16(f32::from_bits(low)),
            Scalar::F32 => Self::F32(f32::from_bits(low)),
            Scalar::F64 => Self::F64(f64::from_bits(long())),
        }
    }

    /// Its text inside another value, where a key has quotes.
    pub(super) fn nested(&self) -> String {
        if let Self::Key(key) = self { format!("{key:?}") } else { self.to_string() }
    }
}

impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Signed(integer) => integer.fmt(formatter),
            Self::Unsigned(integer) => integer.fmt(formatter),
            Self::F16(float) => formatter.pad(&float_text(shortest_half(*float))),
            Self::F32(float) => formatter.pad(&float_text(*float)),
            Self::F64(float) => formatter.pad(&float_text(*float)),
            Self::Vector(items) | Self::List(items) => {
                write!(formatter, "[{}]", items.iter().map(Self::nested).collect::<Vec<_>>().join(", "))
            }
            Self::Object { name, fields } => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, field)| format!(" {name}: {}", field.nested())).collect();
                let gap = |is_empty| if is_empty { "" } else { " " };
                write!(formatter, "{name}{}{{{}{}}}", gap(name.is_empty()), fields.join(","), gap(fields.is_empty()))
            }
            Self::Key(key) => formatter.pad(key),
            Self::Null => formatter.pad("null"),
            Self::Undefined => formatter.pad("undefined"),
        }
    }
}

/// The number with the fewest digits that rounds to the same `f16`.
fn shortest_half(value: f32) -> f64 {
    /// Every `f16` is told apart by this many.
    const DIGITS: usize = 5;
    let mut rounded = (0..DIGITS).filter_map(|decimals| format!("{value:.decimals$e}").parse().ok());
    // A whole number keeps its digits, which are no longer than zeros.
    let is_same = |short: &f64| value.fract() != 0. && half::f16::from_f64(*short).to_f32() == value;
    rounded.find(is_same).unwrap_or(value.into())
}

/// Rust's shortest digits, with JavaScript's choice of when to use an exponent.
fn float_text(float: impl Display + fmt::LowerExp) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        None => scientific.replace("inf", "Infinity"),
        Some((_, -6..=20)) => float.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+}"),
    }
}
