//! One bound on the work of a compilation.
//!
//! Limits on sizes cannot bound their products, such as fields times spreads. So code whose work
//! or memory is not in proportion to the source it is reading pays for it here, and the loops over
//! the source stop once nothing is left.

use crate::diagnostic::{Code, Report};
use crate::limits;
use crate::source::Span;
use std::cell::Cell;

/// What one unit of work costs, in steps of about 10 ns or 8 bytes.
#[derive(Clone, Copy)]
pub enum Cost {
    /// Looking at one item of a list, or copying a small one.
    Step = 1,
    /// Hashing or building a small item.
    Item = 6,
    /// Checking an expression, a statement or a field.
    Node = 30,
    /// Making an instance, a struct or a diagnostic.
    Declaration = 300,
}

pub struct Budget {
    left: Cell<usize>,
    /// Where the work was when it was last told to go on.
    place: Cell<Span>,
}

impl Budget {
    pub fn new() -> Self {
        Self { left: limits::STEPS.into(), place: Cell::default() }
    }

    /// Pays for `count` units, and says whether the work may go on.
    pub fn spend(&self, count: usize, each: Cost) -> bool {
        self.left.set(self.left.get().saturating_sub(count.saturating_mul(each as usize)));
        !self.is_spent()
    }

    /// The same, for work on the source at `span`.
    pub fn spend_at(&self, span: Span, count: usize, each: Cost) -> bool {
        if !self.is_spent() && !span.is_built_in() {
            self.place.set(span);
        }
        self.spend(count, each)
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    /// If work was cut short, replaces what was found, which may follow from that, with the reason.
    pub fn settle(&self, report: &mut Report) {
        if self.is_spent() {
            *report = Report::default();
            report
                .error(Code::Limit, self.place.get(), "the program takes too much work to compile, and it ran out here")
                .help("split large functions and structs, and pass fewer types and callbacks to each function");
        }
    }
}
