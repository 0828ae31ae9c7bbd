//! What a statement of a kernel does to the memory outside it.

use super::term::Term;
use crate::frontend::ids::{GlobalId, VarId};
use crate::frontend::tree::Fold;
use crate::source::Span;
use indexmap::IndexSet;

/// Something that outlives a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// The array with this number among those of the kernel.
    Array(usize),
    /// One that an earlier statement declares.
    Variable(VarId),
    Global(GlobalId),
    /// Any texture that can be written.
    Texture,
    /// The log, whose host puts the records of trips in order.
    Console,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Read,
    Write,
    /// A write of a float that is its old value less something.
    Subtract,
    /// An assignment that is an [`Update`](crate::frontend::tree::Update), with the flags of that.
    Update {
        fold: Fold,
        is_indirect: bool,
        must_fit: bool,
    },
    /// A call of an atomic function whose result is not used.
    Atomic(Fold),
    Push,
    Length,
}

impl Mode {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::Length)
    }

    pub fn reads(self) -> bool {
        !matches!(self, Self::Write | Self::Push | Self::Length)
    }
}

#[derive(Clone)]
pub struct Access {
    pub root: Root,
    /// The fields and indices, as far as they are known.
    pub path: Vec<Option<Term>>,
    pub mode: Mode,
    pub span: Span,
    /// The numbers of the counted loops around it.
    pub loops: Vec<usize>,
    /// Whether some trip of those may skip it.
    pub is_conditional: bool,
}

impl Access {
    pub fn index(&self) -> Option<&Term> {
        self.path.first()?.as_ref()
    }

    /// Whether the two may touch one scalar of one variable.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let number = |step: &Option<Term>| step.as_ref()?.number();
        let differs = |(one, other)| number(one).zip(number(other)).is_some_and(|(one, other)| one != other);
        self.root == other.root && !self.path.iter().zip(&other.path).any(differs)
    }
}

/// The values that the counter of a loop takes, as distances from its first.
pub struct Range {
    /// The size of its step.
    pub step: u32,
    /// `None` if that is not fixed.
    pub trips: Option<Term>,
    /// Upper bounds on the distance, each of which is a natural number once a trip runs.
    pub bounds: Vec<Term>,
}

#[derive(Default)]
pub struct Facts {
    pub accesses: Vec<Access>,
    /// The variables that must exist for it to run.
    pub mentions: IndexSet<VarId>,
    /// About how many nodes it is, with its callees.
    pub weight: usize,
    /// Whether it has a loop, apart from being one.
    pub has_loop: bool,
    /// Whether that reads an array, and so may be long.
    pub scans_array: bool,
    pub returns: bool,
}

impl Facts {
    pub fn writes(&self) -> impl Iterator<Item = Root> {
        self.accesses.iter().filter(|access| access.mode.writes()).map(|access| access.root)
    }
}
