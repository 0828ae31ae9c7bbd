//! What an instance does to memory, in evaluation order, as the checker notes it.

use crate::frontend::ids::{GlobalId, InstanceId, VarId};
use crate::source::Span;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Var(VarId),
    Global(GlobalId),
    /// An object that an expression builds or a call returns.
    Temporary(u32),
    /// What the function returns.
    Result,
    /// Something of the caller's.
    Outer(u32),
    /// The objects that an [`Root::Outer`] held on entry, wherever they have moved since.
    Former(u32),
    /// The same for a global.
    FormerGlobal(GlobalId),
}

impl Root {
    pub fn is_former(self) -> bool {
        matches!(self, Self::Former(_) | Self::FormerGlobal(_))
    }
}

/// An integer whose value is not known, but is the same each time it is mentioned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Zero,
    Var(VarId),
    /// An index into [`Trace::terms`].
    Compound(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A field, identified by where it is declared so that a base and a subclass agree.
    Field(u32),
    /// The element at a term plus an offset.
    Index(Term, i64),
    /// Some element or field.
    Any,
}

/// A root and a path through objects. The lanes of a vector or matrix are not told apart.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub root: Root,
    pub path: SmallVec<[Step; 2]>,
}

impl Step {
    /// Whether an optional is present. No assignment to a part of it changes that.
    pub const PRESENCE: Self = Self::Field(u32::MAX);

    fn may_equal(self, other: Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Index(a, x), Self::Index(b, y)) => a != b || x == y,
            _ => self == other,
        }
    }
}

impl Clone for Place {
    fn clone(&self) -> Self {
        Self { root: self.root, path: crate::copied(&self.path) }
    }
}

impl From<Root> for Place {
    fn from(root: Root) -> Self {
        Self { root, path: SmallVec::new() }
    }
}

impl Place {
    pub fn join(&self, steps: &[Step]) -> Self {
        let mut joined = self.clone();
        steps.iter().for_each(|step| joined.path.push(*step));
        joined
    }

    /// What this part of a global held on entry. The two share, though no state lists the pair.
    pub fn former_global(&self) -> Option<Self> {
        let Root::Global(id) = self.root else { return None };
        Some(Self::from(Root::FormerGlobal(id)).join(&self.path))
    }

    /// Whether one may lie in the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.root == other.root && self.path.iter().zip(&other.path).all(|(a, b)| a.may_equal(*b))
    }

    pub fn may_contain(&self, other: &Self) -> bool {
        self.path.len() <= other.path.len() && self.overlaps(other)
    }

    pub fn must_contain(&self, other: &Self) -> bool {
        self.root == other.root && other.path.starts_with(&self.path) && !self.path.contains(&Step::Any)
    }

    pub fn must_be(&self, other: &Self) -> bool {
        self.path.len() == other.path.len() && self.must_contain(other)
    }

    /// The steps of `other` that go on past the end of this path.
    pub fn beyond<'p>(&self, other: &'p Self) -> &'p [Step] {
        other.path.get(self.path.len()..).unwrap_or_default()
    }

    /// This place, with each index passed through `change`.
    pub fn reindexed(&self, change: impl Fn(Term, i64) -> Step) -> Self {
        let step = |step: &Step| if let Step::Index(term, offset) = *step { change(term, offset) } else { *step };
        Self { root: self.root, path: self.path.iter().map(step).collect() }
    }

    /// This place as another function can know it: with constant indices only.
    pub fn without_terms(&self) -> Self {
        self.reindexed(|term, offset| if term == Term::Zero { Step::Index(term, offset) } else { Step::Any })
    }

    pub fn without_indices(&self) -> Self {
        self.reindexed(|_, _| Step::Any)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

pub enum Event {
    Label(Label),
    Jump(Label),
    /// Control may go to the label, or on.
    Fork(Label),
    Return,
    Read(Place, Span),
    /// Assigns `to` whole. An object comes `from` a place, unless it is new.
    Write {
        to: Place,
        from: Option<Place>,
        span: Span,
    },
    /// Fills a new variable, or a part of a new temporary.
    Initialize {
        to: Place,
        from: Option<Place>,
        span: Span,
    },
    /// Fills a new temporary with a deep copy, which shares within itself as its source does.
    Clone {
        to: Place,
        from: Place,
        span: Span,
    },
    /// Makes a variable another name of the object in a place.
    Name(VarId, Place, Span),
    /// Gives a name storage of its own, because the coming statement assigns it.
    Detach(VarId, Span),
    /// An integer variable changes, by a known amount or not.
    Change(VarId, Option<i64>),
    /// A new integer variable equals a term plus an offset.
    Equate(VarId, Term, i64),
    Call(Box<CallEvent>),
    Barrier(Span),
}

pub struct CallEvent {
    pub site: u32,
    pub span: Span,
    pub callee: InstanceId,
    /// For each parameter, the object or the `@inout` variable passed.
    pub arguments: Vec<Option<(Place, Span)>>,
    pub result: Option<Root>,
    /// Why the callee may not change its receiver, if it may not.
    pub fixed_receiver: Option<&'static str>,
}

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    pub labels: u32,
    /// The spelling of each compound term, and the variables in it.
    pub terms: indexmap::IndexMap<String, Vec<VarId>>,
}
