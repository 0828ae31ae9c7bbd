//! Makes sure that every decorator is applied or refused.
//!
//! Code that applies a decorator claims it. What is left unclaimed in checked code is misplaced,
//! whether or not swc kept it in the AST.

use super::Checker;
use crate::diagnostic::{Code, suggest};
use crate::frontend::syntax::{At, decorator_parts};
use crate::source::Span;
use rustc_hash::FxHashSet;
use swc_ecma_ast as ast;

pub const STAGES: &[&str] = &["vertex", "fragment", "compute"];
pub const IO: &[&str] = &["location", "builtin", "interpolate", "invariant", "blend_src"];
pub const LAYOUT: &[&str] = &["align", "size"];
pub const SLOT: &[&str] = &["group", "binding"];
pub const QUALIFIERS: &[&str] = &["inout", "out"];
pub const DIAGNOSTIC: &[&str] = &["diagnostic"];

const PLACES: [(&[&str], &str); 6] = [
    (STAGES, "a top-level `export function`"),
    (IO, "a class field or an entry's parameter"),
    (LAYOUT, "a class field"),
    (SLOT, "a buffer, texture or sampler declared with `declare const`"),
    (QUALIFIERS, "a parameter"),
    (DIAGNOSTIC, "a top-level function"),
];

#[derive(Default)]
pub struct Ledger {
    claimed: FxHashSet<u32>,
    reached: Vec<Span>,
    bodies: FxHashSet<Span>,
    checked_bodies: FxHashSet<Span>,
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
    pub fn body(&mut self, body: Span, is_checked: bool) {
        if is_checked { &mut self.checked_bodies } else { &mut self.bodies }.insert(body);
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
    pub(super) fn claim(&mut self, decorators: &'a [ast::Decorator], names: &[&str]) -> Vec<Applied<'a>> {
        let mut claimed: Vec<Applied> = Vec::new();
        for decorator in decorators {
            let Some((name, arguments)) = decorator_parts(decorator).filter(|(name, _)| names.contains(name)) else {
                continue;
            };
            let span = decorator.at();
            self.decorators.claimed.insert(span.start);
            match claimed.iter().find(|earlier| earlier.name == name) {
                Some(earlier) => {
                    self.lasting_error(Code::BadDecorator, span, format!("`@{name}` is written twice"))
                        .label(earlier.span, "first here");
                }
                None => claimed.push(Applied { name, arguments, span }),
            }
        }
        claimed
    }

    /// Whether `applied` has a number of arguments in `counts`. Otherwise shows `form`.
    pub(super) fn takes(&mut self, applied: Applied<'a>, counts: std::ops::RangeInclusive<usize>, form: &str) -> bool {
        let fits = counts.contains(&applied.arguments.len())
            && applied.arguments.iter().all(|argument| argument.spread.is_none());
        if !fits {
            self.lasting_error(Code::BadDecorator, applied.span, format!("malformed `@{}`", applied.name))
                .help(format!("write `{form}`"));
        }
        fits
    }

    pub(super) fn refuse_unclaimed_decorators(&mut self) {
        let ledger = std::mem::take(&mut self.decorators);
        let program = self.program;
        let unchecked = ledger.bodies.difference(&ledger.checked_bodies).flat_map(|&body| program.decorators_in(body));
        let excused: FxHashSet<_> = unchecked.map(|decorator| decorator.at().start).collect();
        let imported = ledger.reached.iter().filter(|extent| !program.root.span.contains(extent.start));
        for decorator in imported.chain([&program.root.span]).flat_map(|&extent| program.decorators_in(extent)) {
            let span = decorator.at();
            if ledger.claimed.contains(&span.start) || excused.contains(&span.start) {
                continue;
            }
            let Some((name, _)) = decorator_parts(decorator) else {
                self.lasting_error(
                    Code::BadDecorator,
                    span,
                    "a decorator is a plain name with no type arguments, such as `@fragment`",
                );
                continue;
            };
            if let Some((_, place)) = PLACES.iter().find(|(names, _)| names.contains(&name)) {
                let code = if QUALIFIERS.contains(&name) { Code::BadReference } else { Code::BadDecorator };
                self.lasting_error(code, span, format!("`@{name}` cannot stand here"))
                    .help(format!("it goes on {place}"));
                continue;
            }
            let error = self.lasting_error(Code::BadDecorator, span, format!("unknown decorator `@{name}`"));
            match (name, suggest::nearest(name, PLACES.iter().flat_map(|(names, _)| *names))) {
                ("workgroup_size", _) => error.help("give the size to the stage: `@compute([64, 1, 1])`"),
                ("id", _) => error.help("remove it: the host sets an override by its name"),
                (_, Some(near)) => {
                    let word = Span::new(span.start + 1, span.start + 1 + name.len() as u32);
                    error.help(format!("did you mean `@{near}`?")).fix(word, near)
                }
                _ => error.help("a shader has no decorators of its own; remove it"),
            };
        }
    }
}
