//! Patterns, which take a value apart to declare or to assign its parts.

use super::literal::Hint;
use super::names::Usage;
use super::places::Storage;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::tree::{Kind, VarKind};
use crate::frontend::types::{Absence, Field, Io, StructKind, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, ObjectPatProp, Pat};

/// What a pattern does with each part.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Declare(VarKind),
    Assign,
}

impl<'a> Checker<'a, '_> {
    /// Declares the names in `pattern`, with the parts of `source`.
    pub fn destructure(&mut self, pattern: &'a Pat, source: Typed<'a>, kind: VarKind) {
        self.take_apart(pattern, source, Mode::Declare(kind));
    }

    /// `const { sin, PI } = Math`, where `source` is no value. Says whether it is of this kind.
    pub fn destructure_names(&mut self, pattern: &'a Pat, source: &'a Expr, kind: VarKind) -> bool {
        let Some((entries, owner)) = syntax::simple_entries(pattern).zip(self.path(source)) else { return false };
        for (key, name) in entries {
            let Some(member) = self.member_of_name(owner, key, name.at(), name.at(), Usage::Read) else { return false };
            match self.get(member) {
                Typed { ty: Ty::Function(callable), .. } if kind == VarKind::Const => {
                    self.define(self.frame.scope, name, Symbol::Function(callable, None));
                }
                typed => self.declare_part(name, typed, kind),
            }
        }
        true
    }

    /// `[a, b] = right` or `({ a, b } = right)`
    pub fn assign_pattern(&mut self, target: Target<'a>, right: &'a Expr) {
        let hint = if let Target::List(list) = target { self.hint_for_list(list, right) } else { Hint::None };
        let source = self.value(right, hint);
        self.assign_part(target, |_| source);
    }

    fn take_apart(&mut self, pattern: &'a Pat, source: Typed<'a>, mode: Mode) {
        match (pattern, mode) {
            (Pat::Array(list), _) => self.take_list_apart(list, source, mode),
            (Pat::Object(object), _) => self.take_object_apart(object, source, mode),
            (Pat::Assign(ast::AssignPat { left, right, .. }), Mode::Declare(_)) => {
                let value = self.or_default(source, Some(right));
                self.take_apart(left, value, mode);
            }
            (Pat::Assign(ast::AssignPat { left, right, .. }), Mode::Assign) => {
                self.assign_part(Target::element(left), |checker| checker.or_default(source, Some(right)));
            }
            (_, Mode::Assign) => self.assign_part(Target::element(pattern), |_| source),
            (Pat::Ident(name), Mode::Declare(kind)) => self.declare_part(name, source, kind),
            _ => self.report(errors::unsupported_pattern(pattern.at())),
        }
    }

    fn declare_part(&mut self, name: &ast::Ident, part: Typed<'a>, kind: VarKind) {
        let part = self.read(part);
        self.declare(name, part, kind);
    }

    /// Finds `target`, and then assigns it what `part` gives.
    fn assign_part(&mut self, target: Target<'a>, part: impl FnOnce(&mut Self) -> Typed<'a>) {
        match target {
            Target::List(list) => {
                let source = part(self);
                self.take_list_apart(list, source, Mode::Assign);
            }
            Target::Object(object) => {
                let source = part(self);
                self.take_object_apart(object, source, Mode::Assign);
            }
            _ => {
                let destination = self.destination(target, Usage::Write);
                let (part, effects) = self.with_effects(part);
                let value = self.read(part);
                let stored = self.store(destination, value, effects);
                self.emit_effect(&stored);
            }
        }
    }

    /// `part`, or its default if it is `undefined`.
    fn or_default(&mut self, part: Typed<'a>, default: Option<&'a Expr>) -> Typed<'a> {
        let Some(default) = default else { return part };
        let part = self.read(part);
        self.or_else(part, Absence::UNDEFINED, default, Hint::None, default.at())
    }

    /// Each element is read only when its turn comes, so it shows what has run before that.
    fn take_list_apart(&mut self, list: &'a ast::ArrayPat, source: Typed<'a>, mode: Mode) {
        let source = self.list_source(list, source);
        let runs_nothing = mode != Mode::Assign && list.elems.iter().flatten().all(Pat::is_ident);
        // Only the elements are used, so nothing can change a list that no name has.
        let source = match () {
            _ if !source.ty.is_object() => {
                let value = self.read(source);
                self.keep(&value)
            }
            _ if runs_nothing || self.storage(source.node).0 == Storage::Temporary => self.keep(&source),
            _ => self.keep_object(&source),
        };
        for (index, element) in list.elems.iter().enumerate() {
            match element {
                None => {}
                Some(Pat::Rest(rest)) => {
                    let rest_of = index..self.spread_length(source.ty).unwrap_or(index);
                    let element = |index| {
                        let part = self.element_of(&source, index, rest.at());
                        self.read(part)
                    };
                    let parts = rest_of.map(element).collect();
                    let list =
                        if source.ty.is_error() { source.clone() } else { self.list_of(parts, None, true, rest.at()) };
                    self.take_apart(&rest.arg, list, mode);
                }
                Some(element) => {
                    let part = self.element_of(&source, index, element.at());
                    self.take_apart(element, part, mode);
                }
            }
        }
    }

    fn take_object_apart(&mut self, object: &'a ast::ObjectPat, source: Typed<'a>, mode: Mode) {
        // A getter, a default or an assignment may do anything between one part and the next.
        let runs_nothing = |entry: &ObjectPatProp| match entry {
            ObjectPatProp::Assign(entry) => entry.value.is_none(),
            ObjectPatProp::KeyValue(entry) => entry.value.is_ident(),
            ObjectPatProp::Rest(_) => false,
        };
        let is_quiet = mode != Mode::Assign
            && object.props.iter().all(runs_nothing)
            && !self.out.types.measure(source.ty).holds.instance;
        let source = if is_quiet { source } else { self.read(source) };
        let source = if is_quiet { self.keep(&source) } else { self.keep_object(&source) };
        let part = |checker: &mut Self, name: Option<&Atom>, at: Span| {
            let Some(name) = name else { return checker.refuse(errors::unsupported_pattern(at)) };
            let object = checker.again(&source);
            let reference = checker.property(object, name, at, at, Usage::Read);
            checker.get(reference)
        };
        for entry in &object.props {
            if mode != Mode::Assign && self.declare_missing_part(entry, source.ty) {
                continue;
            }
            match entry {
                ObjectPatProp::Assign(ast::AssignPatProp { key, value, .. }) => {
                    let defaulted = |checker: &mut Self| {
                        let part = part(checker, Some(&key.sym), key.at());
                        checker.or_default(part, value.as_deref())
                    };
                    match mode {
                        Mode::Declare(kind) => {
                            let part = defaulted(self);
                            self.declare_part(key, part, kind);
                        }
                        Mode::Assign => self.assign_part(Target::Name(key), defaulted),
                    }
                }
                ObjectPatProp::KeyValue(entry) => {
                    let part = part(self, entry.key.as_ident().map(|name| &name.sym), entry.key.at());
                    self.take_apart(&entry.value, part, mode);
                }
                ObjectPatProp::Rest(rest) => {
                    let named = |entry: &'a ObjectPatProp| match entry {
                        ObjectPatProp::KeyValue(entry) => Some(&entry.key.as_ident()?.sym),
                        other => Some(&other.as_assign()?.key.sym),
                    };
                    let others = self.other_fields(
                        &source,
                        &object.props.iter().filter_map(named).collect::<Vec<_>>(),
                        rest.at(),
                    );
                    self.take_apart(&rest.arg, others, mode);
                }
            }
        }
    }

    /// Declares the name in `entry` as missing, if it is for a field that this variant lacks. Says whether it is.
    fn declare_missing_part(&mut self, entry: &'a ObjectPatProp, whole: Ty<'a>) -> bool {
        let names = match entry {
            ObjectPatProp::Assign(entry) => Some((&entry.key.sym, &entry.key)),
            ObjectPatProp::KeyValue(entry) => entry.key.as_ident().map(|key| &key.sym).zip(entry.value.as_ident()),
            ObjectPatProp::Rest(_) => None,
        };
        let missing = names.and_then(|(key, name)| Some((name, self.missing_field(whole, key)?)));
        missing.inspect(|(name, condition)| self.define(self.frame.scope, name, Symbol::Missing(*condition))).is_some()
    }

    /// A new object with the fields of the leaf `source` that are not `taken`.
    fn other_fields(&mut self, source: &Typed<'a>, taken: &[&Atom], span: Span) -> Typed<'a> {
        // An instance has fields that its type does not show.
        let is_known = |id| self.class_of(id).is_none() && self.out.types.has_named_fields(source.ty);
        let fields = match source.ty {
            Ty::Struct(id) if !is_known(id) => return self.refuse(errors::unsupported_pattern(span)),
            _ => self.spread_fields(source),
        };
        let Some(mut fields) = fields else { return Typed::error(span) };
        fields.retain(|(_, field)| !taken.contains(&&field.name));
        if fields.is_empty() {
            return self.refuse(errors::empty_object_literal(span));
        }
        let entry = |(index, (part, _)): (u32, &(usize, Field<'a>))| {
            let value = self.element_of(source, *part, span);
            let value = self.read(value);
            self.void_node(Kind::Field(index, value.node), span)
        };
        let entries: Vec<_> = (0..).zip(&fields).map(entry).collect();
        let fields =
            fields.into_iter().map(|(_, field)| Field { readonly: false, io: Io::default(), ..field }).collect();
        let (ty, entries) = (self.anonymous_struct(span, StructKind::Plain, fields, None), self.node_list(entries));
        // What a derived object hides behind `source` comes along.
        if let (Ty::Struct(whole), Ty::Struct(rest)) = (source.ty, ty) {
            let derived = self.spreads.views.iter().filter(|((_, base), _)| *base == whole);
            let views: Vec<_> = derived.map(|((derived, _), at)| ((*derived, rest), *at)).collect();
            self.spreads.views.extend(views);
        }
        self.node(Kind::Object(entries), ty, span)
    }

    /// Checks that `source` has an element for each of `list`.
    fn list_source(&mut self, list: &ast::ArrayPat, source: Typed<'a>) -> Typed<'a> {
        match self.spread_length(source.ty) {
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

    /// In `[a, b] = [0, null]`, the literals take the types of the targets, if those are plain paths.
    fn hint_for_list(&mut self, list: &'a ast::ArrayPat, right: &'a Expr) -> Hint<'a> {
        let values = syntax::unparenthesized(right).as_array().map_or(&[][..], |list| &list.elems);
        if values.len() != list.elems.len() || values.iter().flatten().any(|value| value.spread.is_some()) {
            return Hint::None;
        }
        let type_of = |checker: &mut Self, element: &'a Option<Pat>| {
            let target = Some(Target::element(element.as_ref()?)).filter(|target| target.is_plain())?;
            let Typed { ty, .. } = checker.destination(target, Usage::Write).as_typed();
            let holds = checker.out.types.measure(ty).holds;
            let is_storable = ty.scalar().is_some() || matches!(ty, Ty::Key(_) | Ty::Optional(..)) || ty.is_object();
            (is_storable && !holds.pins_to_memory()).then_some(ty)
        };
        let types: Option<Vec<_>> = self.peek(|checker| list.elems.iter().map(|each| type_of(checker, each)).collect());
        types
            .filter(|types| !types.is_empty())
            .map_or(Hint::None, |types| Hint::Type(self.list_type(&types, list.at())))
    }
}
