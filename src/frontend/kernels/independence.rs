//! Decides whether the trips of a counted loop may run in any order, and what each write of theirs becomes.

use super::accesses::{Access, Mode, Range, Root};
use super::spans::{self, OwnSpan};
use super::term::Term;
use super::walker::TopLoop;
use crate::budget::Cost;
use crate::frontend::errors::Obstacle;
use crate::frontend::ids::VarId;
use crate::frontend::tree::{Checked, Fold, Kernel};
use crate::frontend::types::Ty;
use crate::source::Span;
use indexmap::IndexMap;

/// The most elements of one array that a trip may have a private copy of.
const WIDEST_COPY: u32 = 256;

/// An obstacle, and the access that it lies in.
pub type Refusal = (Obstacle, Option<Span>);

/// A part of a variable that every trip folds something into.
#[derive(Clone)]
pub struct Reduced {
    pub var: VarId,
    pub path: Vec<u32>,
    pub fold: Fold,
    /// Whether an overflow is a fault, as it is of a plain number.
    pub must_fit: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    /// Each trip has its own elements. It may read back this many of them, or else only writes.
    Own(Option<u32>),
    /// By updates, which become atomics.
    Scattered,
    /// Its elements are atomics already.
    Atomically,
    Pushed,
}

#[derive(Default)]
pub struct Independence {
    pub reduced: Vec<Reduced>,
    /// The sums that trips also read, which only our own library may do.
    pub running: Vec<Reduced>,
    pub arrays: Vec<(usize, Written)>,
    pub logs: bool,
    /// The strides that a host must find not to be zero, each with its array and an access.
    pub strides: Vec<(usize, Term, Span)>,
}

impl Independence {
    /// Whether a trip must know how far the earlier ones have come.
    pub fn needs_scan(&self) -> bool {
        !self.running.is_empty() || self.arrays.iter().any(|(_, written)| *written == Written::Pushed)
    }
}

pub struct Judge<'j, 'a> {
    pub checked: &'j Checked<'a>,
    pub kernel: &'j Kernel,
    pub ranges: &'j [Range],
    pub top: &'j TopLoop,
    /// Whether the loop is in `typeshade/algorithms`.
    pub is_trusted: bool,
}

impl Judge<'_, '_> {
    pub fn judge(&self) -> Result<Independence, Refusal> {
        let accesses = &self.top.facts.accesses;
        let mut by_root = IndexMap::<Root, Vec<&Access>>::new();
        by_root.extend(self.top.facts.writes().map(|root| (root, Vec::new())));
        for access in accesses {
            by_root.get_mut(&access.root).into_iter().for_each(|own| own.push(access));
        }
        if let Some(write) = self.top.test.iter().find(|access| access.mode.writes()) {
            return Err((Obstacle::NotCounted, Some(write.span)));
        }
        for read in &self.top.test {
            let changes = |write: &&&Access| match read.mode {
                Mode::Length => write.mode == Mode::Push,
                _ => write.mode.writes() && (matches!(read.root, Root::Array(_)) || write.may_overlap(read)),
            };
            if let Some(write) = by_root.get(&read.root).and_then(|own| own.iter().find(changes)) {
                return Err((Obstacle::ChangesBound(self.name(read.root)), Some(write.span)));
            }
        }
        let (pushes, mut found) = (accesses.iter().any(|access| access.mode == Mode::Push), Independence::default());
        for (root, own) in by_root {
            let write = own.iter().find(|access| access.mode.writes()).map(|access| access.span);
            match root {
                Root::Console => found.logs = true,
                Root::Texture => return Err((Obstacle::Texture, write)),
                Root::Global(_) => return Err((Obstacle::ModuleVariable(self.name(root)), write)),
                Root::Variable(var) => self.variable(var, &own, &mut found)?,
                Root::Array(array) => {
                    let written = self.array(array, &own, pushes || self.is_trusted, &mut found)?;
                    found.arrays.push((array, written));
                }
            }
        }
        Ok(found)
    }

    fn name(&self, root: Root) -> String {
        match root {
            Root::Array(number) => self.checked.vars[self.kernel.arrays[number].0].name.to_string(),
            Root::Variable(var) if self.checked.vars[var].span.is_built_in() => "the accumulator".to_owned(),
            Root::Variable(var) => self.checked.vars[var].name.to_string(),
            Root::Global(id) => self.checked.globals[id].name.clone(),
            Root::Texture => "a texture".to_owned(),
            Root::Console => "console".to_owned(),
        }
    }

    /// The part of `var` that an update by `access` reduces. Some lanes of a vector count as all of it.
    fn reduced_path(&self, var: VarId, access: &Access) -> Option<Vec<u32>> {
        let (mut path, mut ty) = (Vec::new(), self.checked.vars[var].ty);
        for step in &access.path {
            let Some(index) = step.as_ref().and_then(Term::number) else {
                return matches!(ty, Ty::Vector(..)).then_some(path);
            };
            path.push(index as u32);
            ty = self.checked.types.part(ty, index as usize);
        }
        Some(path)
    }

    fn variable(&self, var: VarId, accesses: &[&Access], found: &mut Independence) -> Result<(), Refusal> {
        let refuse = |obstacle: fn(String) -> Obstacle, access: &Access| {
            Err((obstacle(self.name(Root::Variable(var))), Some(access.span)))
        };
        let mut updates = IndexMap::new();
        for &access in accesses.iter().filter(|access| access.mode.writes()) {
            match (access.mode, self.reduced_path(var, access)) {
                (_, None) if self.checked.types.measure(self.checked.vars[var].ty).holds.array => {
                    return refuse(Obstacle::LocalArray, access);
                }
                (Mode::Update { fold, must_fit, .. }, Some(path)) => {
                    let (_, _, any_must_fit) = updates.entry(path).or_insert((fold, access, false));
                    *any_must_fit |= must_fit;
                }
                (Mode::Subtract, _) => return refuse(Obstacle::SubtractsFloats, access),
                _ => return refuse(Obstacle::Overwrites, access),
            }
        }
        self.checked.types.budget.spend(updates.len() * accesses.len(), Cost::Item);
        for (path, (fold, first, must_fit)) in updates {
            let is_same = |other: &Access| {
                matches!(other.mode, Mode::Update { fold: own, .. } if own == fold)
                    && self.reduced_path(var, other).as_ref() == Some(&path)
            };
            match accesses.iter().find(|other| other.may_overlap(first) && !is_same(other)) {
                None => found.reduced.push(Reduced { var, path, fold, must_fit }),
                Some(other) if other.mode.writes() => return refuse(Obstacle::TwoOperators, other),
                Some(_) if self.is_trusted => found.running.push(Reduced { var, path, fold, must_fit }),
                Some(other) => return refuse(Obstacle::ReadsTotal, other),
            }
        }
        Ok(())
    }

    /// `is_rehearsed` says whether the trips may also run with no effect.
    fn array(
        &self,
        array: usize,
        all: &[&Access],
        is_rehearsed: bool,
        found: &mut Independence,
    ) -> Result<Written, Refusal> {
        let refuse = |obstacle: fn(String) -> Obstacle, access: &Access| {
            Err((obstacle(self.name(Root::Array(array))), Some(access.span)))
        };
        if all.iter().any(|access| access.mode == Mode::Push) {
            return all
                .iter()
                .find(|other| other.mode != Mode::Push)
                .map_or(Ok(Written::Pushed), |other| refuse(Obstacle::UsesList, other));
        }
        let accesses: Vec<_> = all.iter().copied().filter(|access| access.mode != Mode::Length).collect();
        let element = self.checked.types.part(self.checked.vars[self.kernel.arrays[array].0].ty, 0);
        let write = accesses.iter().find(|access| access.mode.writes()).unwrap_or(&accesses[0]);
        if is_rehearsed && self.checked.types.measure(element).holds.atomic {
            return refuse(Obstacle::UnboundedSpan, write);
        }
        let scatter = self.scatter(element, &accesses);
        let own = match spans::prove(&accesses, self.top.number, self.ranges, self.checked.types.budget) {
            // Atomics need no promise from the host.
            Ok(OwnSpan { nonzero: Some(_), .. }) | Err(_) if let Ok(written) = scatter => return Ok(written),
            Ok(own) => own,
            Err(access) => {
                return match (access.mode, scatter) {
                    (Mode::Update { .. } | Mode::Atomic(_) | Mode::Subtract, Err((obstacle, blamed))) => {
                        refuse(obstacle, blamed)
                    }
                    (mode, _) if mode.writes() => refuse(Obstacle::MayCollide, access),
                    _ => refuse(Obstacle::ReadsOtherTrip, access),
                };
            }
        };
        if let Some(stride) = own.nonzero.map(|stride| stride.term()) {
            if !stride.is_formula() {
                return refuse(Obstacle::UnknownStride, write);
            }
            found.strides.push((array, stride, write.span));
        }
        match (accesses.iter().find(|access| access.mode.reads()), own.width.filter(|width| *width <= WIDEST_COPY)) {
            (Some(read), None) if is_rehearsed => scatter.or_else(|_| refuse(Obstacle::UnboundedSpan, read)),
            (read, width) => Ok(Written::Own(read.and(width))),
        }
    }

    #[expect(clippy::type_complexity, reason = "an obstacle that still lacks its name")]
    fn scatter<'s>(
        &self,
        element: Ty,
        accesses: &[&'s Access],
    ) -> Result<Written, (fn(String) -> Obstacle, &'s Access)> {
        let first = accesses.iter().find(|access| access.mode.writes()).unwrap_or(&accesses[0]);
        let written = match first.mode {
            Mode::Atomic(_) => Written::Atomically,
            Mode::Update { fold, is_indirect: false, .. } if fold != Fold::Multiply && element.is_integer() => {
                Written::Scattered
            }
            Mode::Update { .. } | Mode::Subtract => return Err((Obstacle::FloatScatter, first)),
            _ => return Err((Obstacle::MayCollide, first)),
        };
        match accesses.iter().find(|other| other.mode != first.mode) {
            None => Ok(written),
            Some(other) if other.mode.writes() => Err((Obstacle::TwoOperators, other)),
            Some(other) => Err((Obstacle::ReadsTotal, other)),
        }
    }
}
