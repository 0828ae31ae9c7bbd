//! What a program's calls of `console` record, as plain data. Lowering writes it, and the host reads the log by it.
//!
//! The buffer is a struct of `reserved: atomic<u32>`, `dropped: atomic<u32>`, four `u32` of filter and
//! `records: array<u32>`. `reserved` counts words of `records`. A record is the number of its site, from 1, three
//! words of invocation, and then the words of each [`Shape`] among its site's pieces.

use crate::source::Span;
use naga::{GlobalVariable, Handle};
use serde::{Deserialize, Serialize};

/// The buffer that a module logs to, and the calls that do.
#[derive(Clone, Debug)]
pub struct Console {
    pub buffer: Handle<GlobalVariable>,
    /// The site with the number 1 is first.
    pub sites: Vec<Site>,
}

/// One call of `console`, in one instance of its function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub level: Level,
    /// Whether it is `console.table`, whose one piece is a value.
    pub is_table: bool,
    pub pieces: Vec<Piece>,
}

/// The method of `console` that was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// `console.log` or `console.table`.
    Log,
    /// `console.info`.
    Info,
    /// `console.debug`.
    Debug,
    /// `console.warn`.
    Warn,
    /// `console.error`, or a `console.assert` that failed.
    Error,
}

/// A part of a message. Nothing is put between pieces: the spaces between arguments are text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// Text, which is printed as written and takes no word.
    Text(String),
    /// A value, whose words are in the record.
    Value(Shape),
}

/// The type of a logged value. Its scalars are recorded in order, with no padding.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    /// One number or `bool`.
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
    /// A matrix, column by column.
    Matrix {
        /// The type of an element.
        scalar: Scalar,
        /// 2, 3 or 4.
        columns: u32,
        /// 2, 3 or 4.
        rows: u32,
    },
    /// An array with a length.
    Array {
        /// The shape of an element.
        element: Box<Shape>,
        /// How many there are.
        length: u32,
    },
    /// A tuple.
    Tuple {
        /// The shape of each element.
        elements: Vec<Shape>,
    },
    /// An object.
    Struct {
        /// The name of its class or type, which is empty if it has none.
        name: String,
        /// Each field's name and shape.
        fields: Vec<(String, Shape)>,
    },
    /// A tagged union: the fields of all its members, of which a value has those that its tag says.
    Union {
        /// The name of its type, which is empty if it has none.
        name: String,
        /// Each field's name and shape. The first is the tag.
        fields: Vec<(String, Shape)>,
        /// Each member's tags, as their words, and the places of its fields among `fields`.
        members: Vec<(Vec<u32>, Vec<usize>)>,
    },
    /// One word, 0 for `undefined`, 1 for `null` and 2 for present, and then the payload's words in any case.
    Optional {
        /// The shape of the value when it is present.
        payload: Box<Shape>,
    },
    /// One of some strings, as one word that is its place among them.
    Key {
        /// The strings, by rank.
        strings: Vec<String>,
    },
}

/// The type of a logged scalar. One of 64 bits is two words, the low one first, and any other is one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    /// 0 or 1.
    Bool,
    /// Sign-extended.
    I16,
    /// Zero-extended.
    U16,
    /// As it is.
    I32,
    /// As it is.
    U32,
    /// Two words.
    I64,
    /// Two words.
    U64,
    /// The bits of the `f32` with its value.
    F16,
    /// Its bits.
    F32,
    /// The bits of an IEEE double, in two words.
    F64,
}
