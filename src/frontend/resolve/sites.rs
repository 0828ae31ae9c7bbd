//! Where a top-level name is written, one import at a time, for finding references and renaming.

use super::{Binding, Declared, Program, Space, WgslFile};
use crate::frontend::ids::ScopeId;
use crate::frontend::syntax::ParsedFile;
use crate::source::Span;
use swc_atoms::Atom;

/// One step from a name in an `import` or an `export` towards its declaration.
pub struct Forward {
    /// The name that it gives: `b` in `a as b`.
    pub given: Span,
    /// The name that it takes: `a`.
    pub taken: Span,
    /// Where that is exported or declared, unless it is nowhere.
    pub source: Option<Span>,
}

impl<'a> Program<'a> {
    /// Each file that has parsed, with its span.
    pub fn files(&self) -> impl Iterator<Item = (Span, &'a ParsedFile, Option<&'a WgslFile>)> {
        let written = self.parsed.iter().filter(|(span, _)| !span.is_built_in());
        written.map(|(span, file)| (*span, &file.syntax, file.wgsl.as_ref()))
    }

    /// The innermost file or namespace around `position`.
    pub fn scope_at(&self, position: u32) -> Option<ScopeId> {
        self.scopes.iter().filter(|(_, scope)| scope.extent.contains(position)).last().map(|(id, _)| id)
    }

    /// Like [`Self::member`], and also gives the declaration, import or export that enters the name.
    pub fn site(&self, scope: ScopeId, name: &Atom, space: Space) -> Option<(Span, Declared)> {
        let declared = self.member(scope, name, space)?;
        let site = self.with_stars(scope).into_iter().find_map(|scope| {
            let (binding, span) = self.scopes[scope].names.get(&(space, name.clone()))?;
            self.member(scope, name, space)?;
            Some(match binding {
                Binding::Local(_, _, taken) if name == "default" && span.start < taken.start => *taken,
                _ => *span,
            })
        });
        Some((site?, declared))
    }

    /// Like [`Self::site`], in `scope` or around it.
    pub fn nearest_site(&self, scope: ScopeId, name: &Atom, space: Space) -> Option<(Span, Declared)> {
        let mut around = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        around.find_map(|scope| {
            self.site(scope, name, space).or_else(|| self.site(self.scopes[scope].shared?, name, space))
        })
    }

    /// Where each name that a file or a namespace exports is written.
    pub fn exported_sites(&self) -> impl Iterator<Item = Span> {
        let exports = self.scopes.iter().filter(|(_, scope)| scope.extent == Span::default());
        exports.flat_map(|(_, scope)| scope.names.values().map(|(_, site)| *site))
    }

    /// The steps of every import and export. One that carries both a value and a type has two.
    pub fn forwards(&self) -> Vec<Forward> {
        let mut forwards = Vec::new();
        for (binding, given) in self.scopes.iter().flat_map(|(_, scope)| scope.names.values()) {
            let (Binding::Local(from, name, taken) | Binding::Import(from, name, taken)) = binding else { continue };
            let sources = [Space::Value, Space::Type].map(|space| self.site(*from, name, space).map(|(site, _)| site));
            let sources =
                if sources == [None; 2] { vec![None] } else { sources.into_iter().flatten().map(Some).collect() };
            forwards.extend(sources.into_iter().map(|source| Forward { given: *given, taken: *taken, source }));
        }
        forwards
    }
}
