//! The local names of one file: each declaration, and every mention of it.
//!
//! They are bound once, before any type is known, so the answer is the same for every instance of
//! a function and for one that nothing calls.

use super::Space;
use crate::diagnostic::{Diagnostic, Fix};
use crate::frontend::ids::{BindingId, Id, Table};
use crate::source::Span;
use swc_atoms::Atom;
use swc_common::SyntaxContext;
use swc_ecma_ast as ast;

#[derive(Default)]
pub struct Locals {
    pub bindings: Table<BindingId, Local>,
    /// Every mention of a local, its declaration included, in source order.
    pub references: Vec<(Span, BindingId)>,
    /// The mentions that no local answers, in source order. Each is top-level, built in or unknown.
    pub free: Vec<FreeName>,
    /// Names that cannot be declared. They count only in code that is reached.
    pub mistakes: Vec<Diagnostic>,
    /// What is assigned or spread, so that no other expression can take its place.
    pub irreplaceable: Vec<Span>,
    /// The entries of literals that are written as a bare name.
    pub shorthands: Vec<Span>,
}

pub struct Local {
    pub name: Atom,
    /// Its name in its declaration.
    pub span: Span,
    pub kind: LocalKind,
    /// The code that can see it.
    pub scope: Span,
    pub annotation: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    Const,
    Let,
    Parameter,
    Function,
    /// The name of a `function` expression, which only its own body sees.
    OwnName,
    /// An enum or a class, which is both a value and a type.
    Nominal,
    EnumMember,
    /// An interface or an alias.
    Type,
    TypeParameter,
}

pub struct FreeName {
    pub name: Atom,
    pub span: Span,
    pub position: Position,
    /// The function body, default or class that has to be checked for anything to look this name
    /// up. `None` where it may stay unknown, as in a constraint or an interface that nothing uses.
    pub unit: Option<Span>,
}

/// What the syntax around a name asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Value,
    Callee,
    /// A type, or a constant that gives a length.
    Type,
}

impl LocalKind {
    pub fn spaces(self) -> &'static [Space] {
        match self {
            Self::Nominal => &[Space::Value, Space::Type],
            Self::Type | Self::TypeParameter => &[Space::Type],
            _ => &[Space::Value],
        }
    }
}

/// The local that `name` declares or mentions. The binder leaves that in the identifier, in the
/// field that swc keeps for a resolver.
pub fn binding_of(name: &ast::Ident) -> Option<BindingId> {
    (name.ctxt.as_u32() as usize).checked_sub(1).map(BindingId::new)
}

pub(super) fn set_binding(name: &mut ast::Ident, binding: BindingId) {
    name.ctxt = SyntaxContext::from_u32(binding.index() as u32 + 1);
}

impl Locals {
    /// `fix` as it must be where it stands, or `None` if it would not compile there. `text` is what it replaces.
    pub fn fitted(&self, fix: Fix, text: &str) -> Option<Fix> {
        let is_name = fix.replacement.chars().all(|letter| letter.is_alphanumeric() || "_$.#".contains(letter));
        if self.shorthands.contains(&fix.span) {
            return Some(Fix { replacement: format!("{text}: {}", fix.replacement), ..fix });
        }
        (is_name || !self.irreplaceable.contains(&fix.span)).then_some(fix)
    }

    /// The locals mentioned inside `span`.
    pub fn mentioned_in(&self, span: Span) -> impl Iterator<Item = &Local> {
        let first = self.references.partition_point(|(mention, _)| mention.start < span.start);
        let inside = self.references[first..].iter().take_while(move |(mention, _)| mention.end <= span.end);
        inside.map(|(_, binding)| &self.bindings[*binding])
    }

    /// The local that is declared or mentioned at `span`.
    pub fn binding_at(&self, span: Span) -> Option<BindingId> {
        let index = self.references.binary_search_by_key(&span.start, |(mention, _)| mention.start).ok()?;
        Some(self.references[index].1)
    }

    /// The free name that is written at `span`.
    pub fn free_at(&self, span: Span) -> Option<&FreeName> {
        self.free.binary_search_by_key(&span, |name| name.span).ok().map(|index| &self.free[index])
    }

    /// The free names inside `span`.
    pub fn free_in(&self, span: Span) -> &[FreeName] {
        let before = |position| self.free.partition_point(|name| name.span.start < position);
        &self.free[before(span.start)..before(span.end)]
    }

    /// The locals that code at `position` can see, the innermost first.
    pub fn visible_at(&self, position: u32, space: Space) -> Vec<(BindingId, &Local)> {
        let sees = |local: &Local| local.scope.contains(position) && local.kind.spaces().contains(&space);
        let mut visible: Vec<_> = self.bindings.iter().filter(|(_, local)| sees(local)).collect();
        visible.sort_by_key(|(_, local)| local.scope.end - local.scope.start);
        visible
    }
}
