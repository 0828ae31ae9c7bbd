//! Makes sure that every decorator is applied or refused.
//!
//! Code that applies a decorator claims it. What is left unclaimed in checked code is misplaced,
//! whether or not swc kept it in the AST.

use crate::diagnostic::suggest;
use crate::frontend::check::Checker;
use crate::frontend::errors;
use crate::frontend::syntax::{At, decorator_parts};
use crate::source::Span;
use rustc_hash::FxHashSet;
use swc_ecma_ast as ast;

pub const STAGES: &[&str] = &["vertex", "fragment", "compute", "task", "mesh"];
pub const IO: &[&str] = &["location", "builtin", "interpolate", "invariant", "blend_src", "per_primitive"];
pub const LAYOUT: &[&str] = &["align", "size"];
pub const SLOT: &[&str] = &["group", "binding"];
pub const QUALIFIERS: &[&str] = &["inout", "out"];
pub const WORKGROUP_SIZE: &[&str] = &["workgroup_size"];
pub const DIAGNOSTIC: &[&str] = &["diagnostic"];

const PLACES: [(&[&str], errors::DecoratorTarget); 6] = [
    (STAGES, errors::DecoratorTarget::Entry),
    (IO, errors::DecoratorTarget::Port),
    (LAYOUT, errors::DecoratorTarget::Field),
    (SLOT, errors::DecoratorTarget::Resource),
    (QUALIFIERS, errors::DecoratorTarget::Parameter),
    (DIAGNOSTIC, errors::DecoratorTarget::Function),
];

#[derive(Default)]
pub struct Ledger {
    claimed: FxHashSet<u32>,
    reached: Vec<Span>,
    bodies: FxHashSet<Span>,
}

impl Ledger {
    pub fn reach(&mut self, declaration: Span) {
        self.reached.push(declaration);
    }

    /// Takes a decorator off the books, because it has been refused in other words.
    pub fn excuse(&mut self, decorator: Span) {
        self.claimed.insert(decorator.start);
    }

    /// Notes a function's body, which may never be checked.
    pub fn note_body(&mut self, body: Span) {
        self.bodies.insert(body);
    }
}

#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub name: &'a str,
    pub arguments: &'a [ast::ExprOrSpread],
    pub span: Span,
}

impl<'a> Checker<'a, '_> {
    /// Claims those of `decorators` that have one of `names`.
    pub fn claim(&mut self, decorators: &'a [ast::Decorator], names: &[&str]) -> Vec<Applied<'a>> {
        let mut claimed: Vec<Applied> = Vec::new();
        for decorator in decorators {
            let Some((name, arguments)) = decorator_parts(decorator).filter(|(name, _)| names.contains(name)) else {
                continue;
            };
            let span = decorator.at();
            self.decorators.claimed.insert(span.start);
            match claimed.iter().find(|earlier| earlier.name == name) {
                Some(earlier) => {
                    self.report_lasting(errors::decorator_written_twice(span, name, earlier.span));
                }
                None => claimed.push(Applied { name, arguments, span }),
            }
        }
        claimed
    }

    /// Whether `applied` has a number of arguments in `counts`. Otherwise shows `form`.
    pub fn takes(&mut self, applied: Applied<'a>, counts: std::ops::RangeInclusive<usize>, form: &str) -> bool {
        let fits = counts.contains(&applied.arguments.len())
            && applied.arguments.iter().all(|argument| argument.spread.is_none());
        if !fits {
            self.report_lasting(errors::malformed_decorator(applied.span, applied.name, form));
        }
        fits
    }

    pub fn refuse_unclaimed_decorators(&mut self) {
        let ledger = std::mem::take(&mut self.decorators);
        let program = self.program;
        let unchecked = ledger.bodies.difference(&self.checked_units).flat_map(|&body| program.decorators_in(body));
        let excused: FxHashSet<_> = unchecked.map(|decorator| decorator.at().start).collect();
        let imported = ledger.reached.iter().filter(|extent| !program.root.span.contains(extent.start));
        for decorator in imported.chain([&program.root.span]).flat_map(|&extent| program.decorators_in(extent)) {
            let span = decorator.at();
            if ledger.claimed.contains(&span.start) || excused.contains(&span.start) {
                continue;
            }
            let Some((name, _)) = decorator_parts(decorator) else {
                self.report_lasting(errors::decorator_is_no_plain_name(span));
                continue;
            };
            self.report_lasting(match PLACES.iter().find(|(names, _)| names.contains(&name)) {
                Some(&(_, target)) => errors::misplaced_decorator(span, name, target),
                None if WORKGROUP_SIZE.contains(&name) => errors::workgroup_size_outside_kernel(span),
                None => {
                    let near = suggest::nearest(name, PLACES.iter().flat_map(|(names, _)| *names));
                    errors::unknown_decorator(span, name, near)
                }
            });
        }
    }
}
