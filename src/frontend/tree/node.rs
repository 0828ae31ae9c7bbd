//! The kinds of node.

use crate::frontend::builtins::{Builtin, Helper};
use crate::frontend::ids::{ConstId, GlobalId, InstanceId, LabelId, NodeId, TyId, VarId};
use crate::frontend::types::{Absence, BinaryOp, UnaryOp};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    pub ty: TyId,
    /// Its value, if that is known when compiling. Its children then do nothing that lasts.
    pub value: Option<ConstId>,
    pub span: Span,
}

/// A run of nodes in a [`Body`](super::Body).
#[derive(Clone, Copy)]
pub struct List {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// A *place* is where something is, with its indices evaluated and nothing loaded yet. An object or
/// a texture is used through its place. Any other operand is a value, which [`Kind::Read`] loads.
#[derive(Clone, Copy)]
pub enum Kind {
    // Places.
    Local(VarId),
    Global(GlobalId),
    /// A field, or the element, column or lane at a constant index.
    Part(NodeId, u32),
    Index(NodeId, NodeId),
    Lanes(NodeId, Swizzle),
    /// An optional as the narrower type that a test has shown: its payload, or fewer absences.
    Narrowed(NodeId),
    /// Gives what its child does, and keeps that place or value for [`Kind::Pinned`].
    Pin(NodeId),
    /// What an earlier [`Kind::Pin`] gave, which is not evaluated again.
    Pinned(NodeId),

    // Values.
    /// Nothing but its [`Node::value`].
    Literal,
    /// `null` or `undefined`, as its type says. Also a function, which has no value at run time.
    Nothing,
    Read(NodeId),
    Length(NodeId),
    /// Whether an optional is absent in none of these ways. It reads only the flags.
    IsNot(NodeId, Absence),
    Unary(UnaryOp, NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    /// The same shape, of another scalar. An object is cast part by part, by position.
    Cast(NodeId),
    /// An implicit conversion: to an optional or a wider key type, between a plain number and a
    /// scalar, or part by part to another struct or array.
    Convert(NodeId),
    /// A vector, a matrix, an array or a tuple, from its parts. With none it is zeros.
    Compose(List),
    /// An array with one value in every element.
    Fill(NodeId),
    /// A struct or a record. Each [`Kind::Field`] in the list gives a part, and the rest only run.
    Object(List),
    Field(u32, NodeId),
    /// A new array that holds the same objects.
    ShallowCopy(NodeId),
    /// A new object all the way down, which shares within itself as its source does.
    DeepCopy(NodeId),
    /// The same with nothing shared, as WGSL and GPU memory copy.
    ValueCopy(NodeId),
    /// A condition and two values, all of which are evaluated.
    Select(NodeId, NodeId, NodeId),
    Builtin(&'static Builtin, List),
    /// One argument for each of the callee's parameters, then any that are evaluated and dropped.
    /// If the callee [returns `this`](super::Instance::returns_this), it gives the first one's place.
    Call(InstanceId, List, Option<FixedReceiver>),
    /// A function of `builtins/helpers.ts`, which takes and gives only values.
    Helper(Helper, List),
    /// Gives what its child does. The CPU executor also tests it, and a GPU does not.
    Checked(NodeId, Check),

    // Statements. Those with a type other than `void` also give a value.
    /// Declares a variable with storage of its own. With no value it holds zeros.
    Let(VarId, Option<NodeId>),
    /// Declares another name of an object or a texture.
    Alias(VarId, NodeId),
    /// Turns an alias into a variable that holds the same object, since it is about to be assigned.
    Detach(VarId),
    /// Gives the value, or for an object the place that now holds it.
    Assign(NodeId, NodeId),
    /// Gives what its last child does.
    Block(List),
    /// One that gives a value has both arms.
    If(NodeId, NodeId, Option<NodeId>),
    /// A selector, and a list of [`Kind::Clause`].
    Switch(LabelId, NodeId, List),
    Clause {
        /// A constant, or `None` for `default`.
        label: Option<NodeId>,
        body: Option<NodeId>,
        /// Whether the end of its body is reached.
        falls_through: bool,
    },
    Loop(Loop),
    /// A statement that only [`Kind::Break`] names.
    Labeled(LabelId, NodeId),
    Break(LabelId),
    Continue(LabelId),
    /// With no value, a function that has a result gives zeros, which is an absent optional.
    Return(Option<NodeId>),
    Discard,
    /// Stands for a mistake that has been reported.
    Error,
}

/// Its node's span is that of its header.
#[derive(Clone, Copy)]
pub struct Loop {
    pub label: LabelId,
    /// `None` if it always holds.
    pub test: Option<NodeId>,
    /// Whether the test comes after the step, and not before the body.
    pub tests_last: bool,
    pub body: NodeId,
    /// What runs after the body, and after a `continue`.
    pub step: Option<NodeId>,
}

/// Something that JavaScript would get right or report, and that a GPU passes over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// On a sum, a difference or a product of integers: that it fits.
    Overflow,
    /// On a quotient or a remainder of integers: that the divisor is not zero.
    Divisor,
    /// On a cast of a float: that it loses nothing.
    Whole,
    /// On a `bool`: that it holds.
    Holds(Claim),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    /// What `x!` says.
    Present,
    /// That a `switch` which covers an enum has met one of its members.
    Covered,
    /// That JavaScript has a finite number for a power.
    RealPower,
    /// That a whole number fits the integer that holds it.
    Fits,
    NonzeroDivisor,
}

/// Why a method must not change its receiver at this call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FixedReceiver {
    /// Nothing keeps the object, so the change would be lost.
    Unkept,
    /// It is a later link of a chain that stands inside a larger expression.
    Chained,
}

impl Kind {
    pub fn is_place(self) -> bool {
        use Kind::*;
        matches!(self, Local(_) | Global(_) | Part(..) | Index(..) | Lanes(..) | Narrowed(_) | Pin(_) | Pinned(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
