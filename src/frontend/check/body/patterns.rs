//! Patterns, which take a value apart to declare or to assign its parts.

use super::literal::Hint;
use super::names::Usage;
use super::places::Storage;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::tree::{Effects, VarKind};
use crate::frontend::types::Ty;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, ObjectPatProp, Pat};

impl<'a> Checker<'a, '_> {
    /// Declares the names in `pattern`, with the parts of `source`.
    pub fn destructure(&mut self, pattern: &'a Pat, source: Typed<'a>, kind: VarKind) {
        match pattern {
            Pat::Ident(name) => {
                let source = self.read(source);
                self.declare(name, source, kind);
            }
            Pat::Array(list) => {
                let source = self.list_source(list, source);
                let source = self.keep(&source);
                for (index, element) in list.elems.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let part = self.element_of(&source, index, element.at());
                    self.destructure(element, part, kind);
                }
            }
            Pat::Object(object) => {
                // A getter may do anything between one part and the next.
                let may_call = self.out.types.measure(source.ty).holds.instance;
                let source = if may_call { self.keep_object(&source) } else { self.keep(&source) };
                object.props.iter().for_each(|entry| self.destructure_entry(entry, &source, kind));
            }
            Pat::Assign(ast::AssignPat { left: inner, .. }) | Pat::Rest(ast::RestPat { arg: inner, .. }) => {
                let failed =
                    if source.ty.is_error() { source } else { self.refuse(errors::unsupported_pattern(pattern.at())) };
                self.destructure(inner, failed, kind);
            }
            Pat::Expr(_) | Pat::Invalid(_) => self.report(errors::unsupported_pattern(pattern.at())),
        }
    }

    fn destructure_entry(&mut self, entry: &'a ObjectPatProp, source: &Typed<'a>, kind: VarKind) {
        let mut part = |name: Option<&Atom>, at: Span| {
            let Some(name) = name else { return self.refuse(errors::unsupported_pattern(at)) };
            let object = self.again(source);
            let reference = self.property(object, name, at, at, Usage::Read);
            let part = self.get(reference);
            self.settle(part, Hint::None)
        };
        match entry {
            ObjectPatProp::Assign(entry) => {
                let part = if entry.value.is_none() {
                    part(Some(&entry.key.sym), entry.key.at())
                } else {
                    part(None, entry.at())
                };
                let part = self.read(part);
                self.declare(&entry.key, part, kind);
            }
            ObjectPatProp::KeyValue(entry) => {
                let part = part(entry.key.as_ident().map(|name| &name.sym), entry.key.at());
                self.destructure(&entry.value, part, kind);
            }
            ObjectPatProp::Rest(rest) => {
                let failed = part(None, rest.at());
                self.destructure(&rest.arg, failed, kind);
            }
        }
    }

    /// Checks that `source` has an element for each of `list`.
    fn list_source(&mut self, list: &ast::ArrayPat, source: Typed<'a>) -> Typed<'a> {
        match self.out.types.list_length(source.ty) {
            _ if source.ty.is_error() => source,
            Some(length) if length >= list.elems.len() => source,
            Some(length) => self.refuse(errors::pattern_is_too_long(list.at(), list.elems.len(), length)),
            None => self.refuse(errors::list_pattern_on_non_list(list.at(), &self.show(source.ty))),
        }
    }

    /// An element of the list that the leaf `source` stands for.
    pub fn element_of(&mut self, source: &Typed<'a>, index: usize, span: Span) -> Typed<'a> {
        if source.ty.is_error() {
            return source.clone();
        }
        let list = self.again(source);
        self.constant_part(&list, index, span)
    }

    /// `[a, b] = right`
    pub fn assign_list(&mut self, list: &'a ast::ArrayPat, right: &'a Expr) {
        let hint = self.hint_for_list(list, right);
        let source = self.value(right, hint);
        self.assign_elements(list, source);
    }

    /// In `[a, b] = [0, null]`, the literals take the types of the targets, if those are plain paths.
    fn hint_for_list(&mut self, list: &'a ast::ArrayPat, right: &'a Expr) -> Hint<'a> {
        let values = syntax::unparenthesized(right).as_array().map_or(&[][..], |list| &list.elems);
        if values.len() != list.elems.len() || values.iter().flatten().any(|value| value.spread.is_some()) {
            return Hint::None;
        }
        let type_of = |checker: &mut Self, element: &'a Option<Pat>| {
            let target = Some(Target::element(element.as_ref()?)).filter(|target| target.is_plain())?;
            let Typed { ty, inferred, .. } = checker.destination(target, Usage::Write, Hint::None).as_typed();
            let holds = checker.out.types.measure(ty).holds;
            let is_storable = ty.scalar().is_some() || matches!(ty, Ty::Key(_) | Ty::Optional(..)) || ty.is_object();
            (!inferred && is_storable && !holds.pins_to_memory()).then_some(ty)
        };
        let types: Option<Vec<_>> = self.peek(|checker| list.elems.iter().map(|each| type_of(checker, each)).collect());
        types
            .filter(|types| !types.is_empty())
            .map_or(Hint::None, |types| Hint::Type(self.list_type(&types, list.at())))
    }

    /// Each element is read just before it is assigned, so it shows the assignments before it.
    fn assign_elements(&mut self, list: &'a ast::ArrayPat, source: Typed<'a>) {
        let source = self.list_source(list, source);
        // Only the elements are used, so nothing can change a list that no name has.
        let is_temporary = self.storage(source.node).0 == Storage::Temporary;
        let source = if is_temporary { self.keep(&source) } else { self.keep_object(&source) };
        for (index, element) in list.elems.iter().enumerate() {
            let Some(target) = element.as_ref().map(Target::element) else { continue };
            let value = self.element_of(&source, index, target.span());
            if let Target::List(inner) = target {
                self.assign_elements(inner, value);
                continue;
            }
            let (destination, value) = (self.destination(target, Usage::Write, Hint::None), self.read(value));
            let destination = self.learn_from(destination, &value);
            let stored = self.store(destination, value, Effects::empty());
            self.emit_effect(&stored);
        }
    }
}
