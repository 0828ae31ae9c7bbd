//! What is known about objects at one point of a function.

use super::location::{Base, Location};
use crate::diagnostic::Diagnostic;
use crate::frontend::errors::{self, Snapshot};
use crate::frontend::tree::{Checked, Step, Term};
use crate::source::Span;
use litemap::LiteMap;

/// With more shares than this, their indices are forgotten.
const PRECISE_SHARES: usize = 256;
/// An index is followed this far from its variable, so that loops settle.
const LONGEST_OFFSET: i64 = 4;

/// It is copied at every branch and is nearly always small, so its maps are sorted lists.
#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub aliases: LiteMap<Base, Alias>,
    /// Pairs of places that may hold one object. Each pair is stored in one order.
    pub shares: LiteMap<(Location, Location), Cause>,
    /// Places that have missed a write to their object.
    pub stale: LiteMap<Location, Stale>,
}

/// A name that stands for a place.
#[derive(Clone, PartialEq)]
pub struct Alias {
    pub place: Location,
    /// Whether it is the caller's variable itself, and so follows every assignment.
    pub is_variable: bool,
    /// An assignment since which the place may hold another object.
    pub replaced: Option<Span>,
    pub crossed_barrier: bool,
}

/// Why two places share.
#[derive(Clone, Copy, PartialEq)]
pub struct Cause {
    pub span: Span,
    /// The name that had to be a snapshot, and the assignment that forced it.
    pub snapshot: Option<(Base, Span)>,
    /// Two indices that must be equal for the share to hold, as after `[xs[i], xs[j]]`.
    pub only_if: Option<(Step, Step)>,
}

impl Cause {
    pub fn at(span: Span) -> Self {
        Self { span, snapshot: None, only_if: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stale {
    pub cause: Cause,
    pub written: Span,
}

impl Stale {
    /// The error for a `read`, or for leaving the place stale where anyone may read it.
    pub fn error(&self, read: Option<Span>, checked: &Checked) -> Diagnostic {
        let snapshot = self.cause.snapshot.map(|(name, replaced)| Snapshot {
            name: if let Base::Var(var) = name { Some(checked.vars[var].name.as_str()) } else { None },
            replaced,
        });
        errors::stale_object(read, self.written, self.cause.span, snapshot)
    }
}

impl State {
    pub fn size(&self) -> usize {
        self.aliases.len() + self.shares.len() + self.stale.len()
    }

    /// Merges in another path to the same point, and says whether that is news.
    pub fn join(&mut self, other: &Self) -> bool {
        if self == other {
            return false;
        }
        let (names, stale) = (self.aliases.len(), self.stale.len());
        // A name that only one path has is out of scope.
        self.aliases.retain(|var, _| other.aliases.contains_key(var));
        let mut is_news = self.aliases.len() < names;
        for (var, name) in &mut self.aliases {
            let theirs = &other.aliases[var];
            if name == theirs {
                continue;
            }
            let before = name.clone();
            name.place
                .path
                .iter_mut()
                .zip(&theirs.place.path)
                .filter(|(ours, theirs)| ours != theirs)
                .for_each(|(ours, _)| *ours = Step::Any);
            name.replaced = name.replaced.or(theirs.replaced);
            name.crossed_barrier |= theirs.crossed_barrier;
            is_news |= *name != before;
        }
        if self.shares != other.shares || self.shares.len() > PRECISE_SHARES {
            other.shares.iter().for_each(|((a, b), cause)| is_news |= self.share(a.clone(), b.clone(), *cause));
        }
        other.stale.iter().for_each(|(place, stale)| _ = self.stale.entry(place.clone()).or_insert(*stale));
        is_news || self.stale.len() > stale
    }

    /// Says whether that is news.
    pub fn share(&mut self, mut a: Location, mut b: Location, cause: Cause) -> bool {
        let equated = |place: &Location| {
            let (one, other) = cause.only_if?;
            Some(Location {
                base: place.base,
                path: place.path.iter().map(|&step| if step == one { other } else { step }).collect(),
            })
        };
        if a.must_be(&b) || equated(&a).zip(equated(&b)).is_some_and(|(a, b)| a.must_be(&b)) {
            return false;
        }
        if self.shares.len() > PRECISE_SHARES {
            (a, b) = (a.without_indices(), b.without_indices());
        }
        let count = self.shares.len();
        let known = self.shares.entry(if a <= b { (a, b) } else { (b, a) }).or_insert(cause);
        known.only_if.take_if(|only_if| Some(*only_if) != cause.only_if).is_some() || self.shares.len() > count
    }

    /// Each share from both sides.
    pub fn sides(&self) -> impl Iterator<Item = (&Location, &Location, Cause)> {
        self.shares.iter().flat_map(|((a, b), cause)| [(a, b, *cause), (b, a, *cause)])
    }

    /// The shares that `to` gets from those of `from`, when it is given that object.
    /// If that `replaces` what `to` held, the shares with what it held are gone.
    pub fn inherited(
        &self,
        to: &Location,
        from: &Location,
        replaces: bool,
        cause: Cause,
    ) -> Vec<(Location, Location, Cause)> {
        let overlapping = self.sides().filter(|(side, ..)| side.overlaps(from));
        let inherit = |(side, partner, cause): (&Location, &Location, Cause)| {
            // In `xs[i] = xs[j]`, what shares with `xs[i]` matters only if `i` is `j`. Saying so in
            // terms of `j` lets the rest of a swap end it.
            let is_overwritten = to.base == from.base && to.path.len() == from.path.len() && to.must_contain(side);
            let holder = if is_overwritten { from } else { to };
            let mut steps = side.path.iter().copied().zip(from.path.iter().copied());
            let unequal = steps.find(|(a, b)| a != b && matches!((a, b), (Step::Index(..), Step::Index(..))));
            let only_if = cause.only_if.or(unequal.map(|(a, b)| (a.min(b), a.max(b))));
            (holder.join(from.beyond(side)), partner.join(side.beyond(from)), Cause { only_if, ..cause })
        };
        let mut inherited: Vec<_> =
            overlapping.map(inherit).filter(|(_, partner, _)| !(replaces && to.must_contain(partner))).collect();
        inherited.extend(self.inner_shares(to, from));
        inherited.extend(from.former_global().map(|former| (to.clone(), former, cause)));
        inherited
    }

    /// Two parts of the object in `from` that share are also two parts of its copy in `to`.
    pub fn inner_shares(&self, to: &Location, from: &Location) -> Vec<(Location, Location, Cause)> {
        let inner = self.shares.iter().filter(|((a, b), _)| from.may_contain(a) && from.may_contain(b));
        let inner = inner.filter(|((a, b), _)| a.path.len().min(b.path.len()) > from.path.len());
        inner.map(|((a, b), cause)| (to.join(from.beyond(a)), to.join(from.beyond(b)), *cause)).collect()
    }

    /// Notes that whatever shares an object around `place` misses the write to it.
    pub fn mark_stale(&mut self, place: &Location, written: Span, is_in_place: bool) {
        let around = self.sides().filter(|(side, ..)| side.path.len() < place.path.len() && side.overlaps(place));
        // A write in place reaches the caller as a write, so needs no note on what it held before.
        let around = around.filter(|(side, partner, _)| {
            !(is_in_place
                && matches!(partner.base, Base::Former(_))
                && side.path.is_empty()
                && matches!(side.base, Base::Outer(_)))
        });
        let missed: Vec<_> = around
            .map(|(side, partner, cause)| (partner.join(side.beyond(place)).without_terms(), Stale { cause, written }))
            .collect();
        missed.into_iter().for_each(|(place, stale)| _ = self.stale.entry(place).or_insert(stale));
    }

    /// Forgets what was known of the old contents of `place`.
    pub fn clear(&mut self, place: &Location) {
        self.shares.retain(|(a, b), _| !place.must_contain(a) && !place.must_contain(b));
        self.stale.retain(|stale, _| !place.must_contain(stale));
    }

    /// Rewrites every index. Aliases are left alone unless `aliases` is set.
    pub fn reindex(
        &mut self,
        aliases: bool,
        is_affected: impl Fn(Term) -> bool,
        change: impl Fn(Term, i64) -> Option<(Term, i64)>,
    ) {
        let affected =
            |place: &Location| place.path.iter().any(|step| matches!(step, Step::Index(term, _) if is_affected(*term)));
        let rewrite = |place: &Location| {
            place.reindexed(|term, offset| match is_affected(term) {
                true => change(term, offset)
                    .filter(|(_, offset)| offset.abs() <= LONGEST_OFFSET)
                    .map_or(Step::Any, |(term, offset)| Step::Index(term, offset)),
                false => Step::Index(term, offset),
            })
        };
        self.aliases
            .iter_mut()
            .map(|(_, name)| name)
            .filter(|name| aliases && affected(&name.place))
            .for_each(|name| name.place = rewrite(&name.place));
        for (_, cause) in &mut self.shares {
            cause
                .only_if
                .take_if(|(a, b)| [a, b].iter().any(|step| matches!(step, Step::Index(term, _) if is_affected(*term))));
        }
        let moves = |(a, b): &(Location, Location)| affected(a) || affected(b);
        let moving = self.shares.iter().filter(|(pair, _)| moves(pair));
        let moved: Vec<_> = moving.map(|((a, b), cause)| (rewrite(a), rewrite(b), *cause)).collect();
        self.shares.retain(|pair, _| !moves(pair));
        moved.into_iter().for_each(|(a, b, cause)| _ = self.share(a, b, cause));
    }

    /// The part of this state that a caller can see.
    pub fn outside(&self) -> Self {
        let is_outside = |place: &Location| !matches!(place.base, Base::Var(_) | Base::Operand(_) | Base::Temporary(_));
        let mut outside = Self::default();
        for ((a, b), cause) in self.shares.iter().filter(|((a, b), _)| is_outside(a) && is_outside(b)) {
            let is_own_past = matches!((a.base, b.base), (Base::Outer(now), Base::Former(before)) if now == before);
            if !(is_own_past && a.path.is_empty() && b.path.is_empty()) {
                outside.share(a.without_terms(), b.without_terms(), Cause { only_if: None, ..*cause });
            }
        }
        outside.stale.extend(
            self.stale.iter().filter(|(place, _)| is_outside(place)).map(|(place, stale)| (place.clone(), *stale)),
        );
        outside
    }
}
