//! Abstract locations: where the analysis takes an object to be.

use crate::frontend::ids::{GlobalId, NodeId, VarId};
use crate::frontend::tree::{Step, Term};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    Var(VarId),
    /// The object of an operand, while later operands that may replace it are evaluated.
    Operand(NodeId),
    Global(GlobalId),
    /// An object that an expression builds or a call returns.
    Temporary(NodeId),
    /// What the function returns.
    Result,
    /// Something of the caller's.
    Outer(u32),
    /// The objects that an [`Base::Outer`] held on entry, wherever they have moved since.
    Former(u32),
    /// The same for a global.
    FormerGlobal(GlobalId),
}

impl Base {
    pub fn is_former(self) -> bool {
        matches!(self, Self::Former(_) | Self::FormerGlobal(_))
    }

    /// Whether it is a name of the function's own, which may be an alias.
    pub fn is_name(self) -> bool {
        matches!(self, Self::Var(_) | Self::Operand(_))
    }
}

/// A base and a path through objects. The lanes of a vector or matrix are not told apart.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub base: Base,
    pub path: SmallVec<[Step; 2]>,
}

impl Clone for Location {
    fn clone(&self) -> Self {
        Self { base: self.base, path: crate::copied(&self.path) }
    }
}

impl From<Base> for Location {
    fn from(base: Base) -> Self {
        Self { base, path: SmallVec::new() }
    }
}

impl Location {
    pub fn join(&self, steps: &[Step]) -> Self {
        let mut joined = self.clone();
        steps.iter().for_each(|step| joined.path.push(*step));
        joined
    }

    /// What this part of a global held on entry. The two share, though no state lists the pair.
    pub fn former_global(&self) -> Option<Self> {
        let Base::Global(id) = self.base else { return None };
        Some(Self::from(Base::FormerGlobal(id)).join(&self.path))
    }

    /// Whether one may lie in the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.base == other.base && self.path.iter().zip(&other.path).all(|(a, b)| a.may_equal(*b))
    }

    pub fn may_contain(&self, other: &Self) -> bool {
        self.path.len() <= other.path.len() && self.overlaps(other)
    }

    pub fn must_contain(&self, other: &Self) -> bool {
        self.base == other.base && other.path.starts_with(&self.path) && !self.path.contains(&Step::Any)
    }

    pub fn must_be(&self, other: &Self) -> bool {
        self.path.len() == other.path.len() && self.must_contain(other)
    }

    /// The steps of `other` that go on past the end of this path.
    pub fn beyond<'p>(&self, other: &'p Self) -> &'p [Step] {
        other.path.get(self.path.len()..).unwrap_or_default()
    }

    /// This location, with each index passed through `change`.
    pub fn reindexed(&self, change: impl Fn(Term, i64) -> Step) -> Self {
        let step = |step: &Step| if let Step::Index(term, offset) = *step { change(term, offset) } else { *step };
        Self { base: self.base, path: self.path.iter().map(step).collect() }
    }

    /// This location as another function can know it: with constant indices only.
    pub fn without_terms(&self) -> Self {
        self.reindexed(|term, offset| if term == Term::Zero { Step::Index(term, offset) } else { Step::Any })
    }

    pub fn without_indices(&self) -> Self {
        self.reindexed(|_, _| Step::Any)
    }
}
