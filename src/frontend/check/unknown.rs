//! Names that mean nothing: what to suggest, and how to find them in code that is never checked.

use super::Checker;
use super::items::classes::is_mixin;
use super::scope::Symbol;
use crate::budget::Cost;
use crate::diagnostic::suggest;
use crate::frontend::builtins::{Builtin, CONSTANTS, names};
use crate::frontend::errors;
use crate::frontend::errors::Sought;
use crate::frontend::ids::{BindingId, ScopeId};
use crate::frontend::resolve::{FreeName, ItemKind, Local, Position, Space};
use crate::frontend::types::Texture;
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;

/// What a search for a suggestion counts for, besides the names that it reads.
const LEAST_SEARCH: usize = limits::SUGGESTIONS / limits::DIAGNOSTICS;

impl<'a> Checker<'a, '_> {
    pub fn can_suggest(&self) -> bool {
        self.suggestions_left >= LEAST_SEARCH
    }

    pub fn nearest<S: AsRef<str>>(&mut self, name: &str, names: impl IntoIterator<Item = S>) -> Option<String> {
        // Each search reads every name, and only so many errors are shown.
        self.suggestions_left = self.suggestions_left.checked_sub(LEAST_SEARCH)?;
        let left = &mut self.suggestions_left;
        suggest::nearest(name, names.into_iter().inspect(|_| *left = left.saturating_sub(1)))
    }

    /// The names in `scope`, which is a file or a namespace, and around it.
    pub fn declared_names(&self, scope: ScopeId, space: Space) -> impl Iterator<Item = &'a Atom> + use<'a> {
        let program = self.program;
        let outer = std::iter::successors(Some(scope), |&scope| program.scopes[scope].parent);
        let names = outer.flat_map(|scope| program.names(scope)).take_while(|_| program.budget.spend(1, Cost::Step));
        names.filter(move |(of, _)| *of == space).map(|(_, name)| name)
    }

    /// The locals that the code at `span` can see, the innermost first.
    pub fn visible_locals(&self, span: Span, space: Space) -> Vec<(BindingId, &'a Local)> {
        let locals = self.program.locals(span);
        if self.spend(locals.bindings.len() / 4, Cost::Step) {
            locals.visible_at(span.start, space)
        } else {
            Vec::new()
        }
    }

    pub fn report_unknown(&mut self, sought: Sought, name: &Atom, span: Span) {
        if let Some(error) = errors::not_built(span, name) {
            return self.report_lasting(error);
        }
        let (space, other) = match sought {
            Sought::Type => (Space::Type, Space::Value),
            Sought::Function | Sought::Value => (Space::Value, Space::Type),
        };
        let near = self.can_suggest().then(|| self.nearest_visible(name, span, space)).flatten();
        let is_other_kind = self.visible_locals(span, other).iter().any(|(_, local)| local.name == *name)
            || self.find_top_level(name, other).is_some();
        let holder = self.home().filter(|_| space == Space::Value).and_then(|class| {
            let has = |is_static| self.find_member(class, name, is_static).is_some();
            has(false).then(|| "this".into()).or(has(true).then(|| self.classes[class].name.clone()))
        });
        let error = errors::unknown_name(span, name, sought, holder.as_deref(), is_other_kind, near);
        if space == Space::Type { self.report_lasting(error) } else { self.report(error) }
    }

    fn nearest_visible(&mut self, name: &str, span: Span, space: Space) -> Option<String> {
        let mut names: Vec<_> = self.visible_locals(span, space).iter().map(|(_, local)| local.name.as_str()).collect();
        names.sort_unstable();
        names.extend(self.declared_names(self.outermost(self.frame.scope), space).map(Atom::as_str));
        names.extend(names::COMMON_TYPES);
        match space {
            Space::Type => names.extend(Texture::NAMES.into_iter().chain(names::WRAPPERS)),
            Space::Value => {
                names.extend(Builtin::all().iter().map(|builtin| builtin.name));
                names.extend(CONSTANTS.map(|constant| constant.name));
            }
        }
        self.nearest(name, names)
    }

    /// Reports the names that `unit` cannot declare, and notes that it has been checked.
    pub fn note_checked(&mut self, unit: Span, extent: Span) {
        let mistakes = &self.program.locals(extent).mistakes;
        if self.checked_units.insert(unit) && self.spend(mistakes.len(), Cost::Step) {
            let inside = mistakes.iter().filter(|error| extent.contains(error.span.start));
            self.lasting.0.extend(inside.take(limits::DIAGNOSTICS + 1).cloned());
        }
    }

    /// Reports the mistaken names in the code of the compiled file that had no instance: a generic
    /// that nothing calls has no types to check, but its names are bound all the same.
    pub fn check_unchecked_names(&mut self) {
        let (program, root) = (self.program, self.program.root.span);
        let locals = program.locals(root);
        self.lasting.0.extend(locals.mistakes.iter().cloned());
        let items = program.items.iter().map(|(_, item)| item).filter(|item| root.contains(item.span.start));
        let mut items = items.filter(|item| !matches!(item.kind, ItemKind::Snapshot(_)));
        let (mut item, mut next) = (None, items.next());
        for free in &locals.free {
            let Some(unit) = free.unit.filter(|unit| !self.checked_units.contains(unit)) else { continue };
            while next.is_some_and(|next| next.span.start <= free.span.start) {
                (item, next) = (next, items.next());
            }
            let Some(item) = item else { continue };
            self.frame.scope = match (&item.kind, self.item_values.get(&(item as *const _))) {
                // The types in a mixin's signature are for `tsc` alone.
                (ItemKind::Function(syntax, _), _) if is_mixin(syntax).is_some() && syntax.body.span() == unit => {
                    continue;
                }
                (_, Some(Some(Symbol::Class(class)))) => self.classes[*class].scope,
                _ => item.scope,
            };
            self.check_name(free);
        }
    }

    /// Reports the unknown names in code or a type that a variant may have left unchecked.
    pub fn check_names_in(&mut self, span: Span) {
        let names = self.program.locals(span).free_in(span);
        if self.spend(names.len(), Cost::Item) && names.iter().any(|name| !self.is_known(name)) {
            self.in_declaration(self.frame.scope, span, |checker| {
                names.iter().for_each(|name| checker.check_name(name))
            });
        }
    }

    fn check_name(&mut self, free: &FreeName) {
        if !self.is_known(free) && self.spend(1, Cost::Node) {
            let sought = match free.position {
                Position::Value => Sought::Value,
                Position::Callee => Sought::Function,
                Position::Type => Sought::Type,
            };
            self.report_unknown(sought, &free.name, free.span);
        }
    }

    fn is_known(&mut self, FreeName { name, position, span, .. }: &FreeName) -> bool {
        let is_type = *position == Position::Type
            && (names::is_type(name)
                || self.find_top_level(name, Space::Type).is_some()
                || self.class_in_a_namespace(name, *span).is_some());
        is_type
            || *position != Position::Type && names::is_value(name)
            || self.find_top_level(name, Space::Value).is_some()
    }
}
