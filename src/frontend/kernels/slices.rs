//! Chooses what each step runs. It is program slicing: a step repeats the pure statements that it needs, and loads from
//! the scratch what any other earlier statement has left in a variable.

use super::accesses::Root;
use crate::frontend::ids::NodeId;
use crate::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A statement, or a part of a parallel loop that runs like one.
pub struct Unit {
    pub node: NodeId,
    pub site: Span,
    pub sort: Sort,
    /// The variables, and the module's private ones, whose values it needs.
    pub uses: Vec<Root>,
    /// Those that it changes or declares.
    pub changes: Vec<Root>,
    /// Whether it declares the first of those.
    pub declares: bool,
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Pure,
    Guard,
    /// It runs once, and only if what it changes is used.
    Computes,
    /// It writes memory or returns.
    Acts,
    Trips,
}

#[derive(Clone, Copy)]
pub enum Line {
    Run(usize),
    /// Takes from the scratch what this unit has left in a variable.
    Load(usize, Root),
}

pub struct Slicer<'s> {
    pub units: &'s [Unit],
    /// What the steps that have been sliced load. They must be the later ones.
    pub saved: IndexSet<(usize, Root)>,
}

impl Slicer<'_> {
    /// What a trip of the loop at `position` runs first.
    pub fn before_trip(&mut self, position: usize) -> Vec<Line> {
        self.slice(position..position, &self.units[position].uses, false)
    }

    /// The serial step for the units at `own`.
    pub fn serial(&mut self, own: Range<usize>) -> Vec<Line> {
        self.slice(own, &[], true)
    }

    fn slice(&mut self, own: Range<usize>, uses: &[Root], is_serial: bool) -> Vec<Line> {
        let (mut needed, mut lines): (FxHashSet<_>, _) = (uses.iter().copied().collect(), Vec::new());
        for (position, unit) in self.units[..own.end].iter().enumerate().rev() {
            let wanted: Vec<_> = unit.changes.iter().copied().filter(|root| needed.contains(root)).collect();
            let runs = match unit.sort {
                Sort::Trips => false,
                Sort::Guard => is_serial,
                Sort::Pure => !wanted.is_empty(),
                Sort::Acts if own.contains(&position) => true,
                Sort::Computes if own.contains(&position) => {
                    !wanted.is_empty() || unit.changes.iter().any(|root| self.saved.contains(&(position, *root)))
                }
                Sort::Computes | Sort::Acts => {
                    for root in wanted {
                        needed.remove(&root);
                        self.saved.insert((position, root));
                        lines.push(Line::Load(position, root));
                    }
                    false
                }
            };
            if runs {
                unit.changes.first().filter(|_| unit.declares).into_iter().for_each(|root| _ = needed.remove(root));
                needed.extend(&unit.uses);
                lines.push(Line::Run(position));
            }
        }
        lines.reverse();
        lines
    }
}
