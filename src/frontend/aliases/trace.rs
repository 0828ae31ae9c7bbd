//! What an instance does to memory, as a flat list of events with jumps among them.

use super::location::{Base, Location};
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{FixedReceiver, Term, Terms};
use crate::source::Span;

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub labels: usize,
    pub terms: Terms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

pub enum Event {
    Label(Label),
    Jump(Label),
    /// Control may go to the label, or on.
    Fork(Label),
    Return,
    Read(Location, Span),
    /// Assigns `to` whole. An object comes `from` a place, unless it is new.
    Write {
        to: Location,
        from: Option<Location>,
        span: Span,
    },
    /// Fills a new variable, or a part of a new temporary.
    Initialize {
        to: Location,
        from: Option<Location>,
        span: Span,
    },
    /// Fills a new temporary with a deep copy, which shares within itself as its source does.
    Clone {
        to: Location,
        from: Location,
        span: Span,
    },
    /// The elements at this location are all one object.
    Repeat(Location, Span),
    /// Makes a variable or an operand another name of the object in a place.
    Alias(Base, Location, Span),
    /// Gives an alias storage of its own, because the coming statement assigns it.
    Detach(VarId, Span),
    /// An integer variable changes, by a known amount or not.
    Change(VarId, Option<i64>),
    /// A new integer variable equals a term plus an offset.
    Equate(VarId, Term, i64),
    Call(Box<CallEvent>),
    Barrier(Span),
}

pub struct CallEvent {
    pub site: NodeId,
    pub span: Span,
    pub callee: InstanceId,
    /// For each parameter, the object or the `@inout` variable passed.
    pub arguments: Vec<Option<(Location, Span)>>,
    pub result: Option<Base>,
    pub fixed_receiver: Option<FixedReceiver>,
}
