//! List literals and object literals.

use super::expr::{Typed, Usage};
use super::literal::{Hint, Rank};
use super::{Checker, Meaning};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::effects::{Event, Step};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{Field, Length, Ty};
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// One entry of an object literal.
pub enum Entry<'a> {
    Value(Atom, Span, &'a Expr),
    Shorthand(&'a ast::Ident),
    Spread(&'a Expr),
}

impl<'a> Checker<'a, '_> {
    pub(super) fn list(&mut self, list: &'a ast::ArrayLit, hint: Hint<'a>) -> Typed<'a> {
        let Some(elements) = list.elems.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
            return self.fail(Code::BadLiteral, list.at(), "a list cannot have a hole", "write each element");
        };
        let wanted =
            hint.ty().filter(|ty| matches!(ty, Ty::Array(..) | Ty::Error) || self.out.types.list_length(*ty).is_some());
        self.elements(&elements, wanted, true, list.at())
    }

    /// The elements that `...expr` stands for.
    pub(super) fn spread(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Vec<Typed<'a>> {
        let source = self.value(expr, hint);
        let Some(count) = self.out.types.list_length(source.ty).filter(|count| *count <= limits::LIST_ELEMENTS) else {
            if !source.ty.is_error() {
                let message = format!("`{}` cannot be spread here", self.show(source.ty));
                self.error(Code::BadLiteral, source.span, message)
                    .help(format!("only an array of up to {} elements can", limits::LIST_ELEMENTS));
            }
            return vec![Typed::error(source.span)];
        };
        self.spend(2 * count, Cost::Node);
        if !self.out.types.part(source.ty, 0).is_object() {
            self.trace_read(&source);
        }
        (0..count).map(|index| self.constant_part(&source, index, source.span)).collect()
    }

    /// Builds an array or a tuple, of the type `wanted` if there is one.
    pub(super) fn elements(
        &mut self,
        written: &[&'a ast::ExprOrSpread],
        wanted: Option<Ty<'a>>,
        may_mix: bool,
        span: Span,
    ) -> Typed<'a> {
        let place = self.new_temporary(span);
        let expected = |checker: &Self, index: usize| match wanted {
            Some(Ty::Struct(id)) => checker.out.types.structs[id].fields.get(index).map(|field| field.ty),
            Some(ty) => Some(checker.out.types.part(ty, 0)),
            None => None,
        };
        // With no type given, literals take that of the first element that has one.
        let mut peer = Hint::None;
        let mut parts: Vec<Result<Typed, &Expr>> = Vec::new();
        for element in written.iter().take(limits::LIST_ELEMENTS + 1) {
            let hint = expected(self, parts.len()).map_or(peer, Hint::Type);
            let found = match element.spread {
                _ if parts.len() > limits::LIST_ELEMENTS => break,
                Some(_) => self.spread(
                    &element.expr,
                    expected(self, 0).map_or(Hint::None, |ty| Hint::Type(self.out.types.array(ty, Length::Runtime))),
                ),
                None if wanted.is_none()
                    && !matches!(&*element.expr, Expr::Cond(_))
                    && self.rank(&element.expr) < Rank::Typed =>
                {
                    parts.push(Err(&element.expr));
                    continue;
                }
                None if wanted.is_some() => vec![self.leniently(&element.expr, hint)],
                None => vec![self.value(&element.expr, hint)],
            };
            for mut typed in found {
                if let Some(ty) = expected(self, parts.len()) {
                    typed = self.coerce(typed, ty);
                }
                if peer == Hint::None && !matches!(typed.ty, Ty::Key(_)) {
                    peer = self.hint_beside(&typed, Hint::None);
                }
                self.share(place.join(&[self.step_to(Ty::Error, parts.len())]), &typed);
                parts.push(Ok(typed));
            }
        }
        if parts.len() > limits::LIST_ELEMENTS {
            return self.fail(
                Code::Limit,
                span,
                format!("a list has at most {} elements", limits::LIST_ELEMENTS),
                "keep large tables in a storage buffer",
            );
        }
        let peer = if matches!(peer, Hint::Integer | Hint::Type(Ty::Scalar(_))) { peer } else { Hint::None };
        let parts: Vec<_> =
            parts.into_iter().map(|part| part.unwrap_or_else(|literal| self.value(literal, peer))).collect();
        let ty = self.type_of_elements(&parts, wanted, may_mix, span);
        let is_exact = |(index, part): (usize, &Typed<'a>)| {
            part.constant.clone().filter(|_| !ty.is_error() && part.ty == self.out.types.part(ty, index))
        };
        let constant = parts.iter().enumerate().map(is_exact).collect::<Option<_>>().map(Const::List);
        Typed { meaning: Meaning::Construct, place: Some(place), ..Typed::constant(ty, span, constant) }
    }

    fn type_of_elements(&mut self, parts: &[Typed<'a>], wanted: Option<Ty<'a>>, may_mix: bool, span: Span) -> Ty<'a> {
        if parts.iter().any(|part| part.ty.is_error()) || wanted == Some(Ty::Error) {
            return Ty::Error;
        }
        if let Some(count) = wanted.and_then(|ty| self.out.types.list_length(ty)).filter(|count| *count != parts.len())
        {
            let message = format!("expected {}, found {}", super::call::counted(count, "element"), parts.len());
            return self.fail(Code::WrongCount, span, message, "write every element, or use `fill<T, N>(value)`").ty;
        }
        if parts.is_empty() {
            return self
                .fail(
                    Code::WrongCount,
                    span,
                    "an array has at least one element, and never grows",
                    "make one of its full size: `array<f32, 8>()`",
                )
                .ty;
        }
        let mut types: Vec<_> = parts.iter().map(|part| part.ty).collect();
        if let Some(keys) =
            types.iter().map(|ty| if let Ty::Key(keys) = ty { Some(*keys) } else { None }).collect::<Option<Vec<_>>>()
        {
            types.fill(self.out.types.keys(&keys));
        }
        if let Some(odd) =
            types.iter().position(|ty| *ty != types[0]).filter(|_| !may_mix || matches!(wanted, Some(Ty::Array(..))))
        {
            self.mismatch(&parts[odd], types[0]);
            return Ty::Error;
        }
        let types: Vec<_> = types.iter().zip(parts).map(|(ty, part)| self.require_value(*ty, part.span)).collect();
        let ty = self.list_type(&types, span);
        self.require_value(ty, span)
    }

    fn entries(&mut self, object: &'a ast::ObjectLit) -> Option<Vec<Entry<'a>>> {
        let entry = |written: &'a ast::PropOrSpread| match written {
            ast::PropOrSpread::Spread(spread) => Some(Entry::Spread(&spread.expr)),
            ast::PropOrSpread::Prop(entry) => match &**entry {
                ast::Prop::Shorthand(name) => Some(Entry::Shorthand(name)),
                ast::Prop::KeyValue(ast::KeyValueProp { key, value }) => {
                    let name = match key {
                        ast::PropName::Ident(name) => name.sym.clone(),
                        ast::PropName::Str(string) => syntax::text(string),
                        ast::PropName::Num(number) => number.value.to_string().into(),
                        ast::PropName::Computed(key) => self.constant_key(&key.expr)?,
                        ast::PropName::BigInt(_) => return None,
                    };
                    Some(Entry::Value(name, key.at(), value))
                }
                _ => None,
            },
        };
        let entries: Option<Vec<_>> = object.props.iter().map(entry).collect();
        if entries.is_none() {
            self.error(
                Code::BadLiteral,
                object.at(),
                "an object literal holds only `name: value`, `name` and `...object`",
            )
            .help("put methods in a class");
        }
        entries
    }

    /// The name that `[expr]: value` gives, if `expr` is constant.
    fn constant_key(&mut self, expr: &'a Expr) -> Option<Atom> {
        let key = self.value(expr, Hint::Integer);
        match (key.ty, key.number()?) {
            (Ty::Key(keys), rank) => Some(keys[rank as usize].clone()),
            (_, number) => Some(number.to_string().into()),
        }
    }

    /// The fields that a literal gives a value of `ty`.
    pub(super) fn slots(&self, ty: Ty<'a>) -> Vec<Field<'a>> {
        let slots = match ty {
            Ty::Struct(id) => self.out.types.structs[id].fields.clone(),
            Ty::Record(key, value, count) => {
                let name = |index: u32| {
                    if let Ty::Key(keys) = key { keys[index as usize].clone() } else { index.to_string().into() }
                };
                (0..count).map(|index| Field::new(name(index), Span::default(), *value)).collect()
            }
            _ => Vec::new(),
        };
        self.spend(slots.len(), Cost::Item);
        slots
    }

    pub(super) fn object_literal(&mut self, object: &'a ast::ObjectLit, hint: Hint<'a>) -> Typed<'a> {
        let span = object.at();
        let Some(entries) = self.entries(object) else { return Typed::error(span) };
        let place = self.new_temporary(span);
        // With no type given, the spreads are checked first, since their fields decide it.
        let mut early = Vec::new();
        let ty = match hint.ty() {
            Some(ty @ (Ty::Struct(_) | Ty::Record(..) | Ty::Error)) if self.out.types.list_length(ty).is_none() => ty,
            _ => self.struct_with_fields(&entries, &mut early, span),
        };
        let slots = self.slots(ty);
        if let Some(hidden) = slots.iter().find(|field| !field.is_public()) {
            let message =
                format!("`{}` has the hidden field `{}`, so a literal cannot build it", self.show(ty), hidden.name);
            return self.fail(Code::BadStruct, span, message, "use `new`");
        }
        if self.require_value(ty, span).is_error() {
            return Typed::error(span);
        }
        let (mut sources, mut constants) = (vec![None; slots.len()], vec![None; slots.len()]);
        let (mut early, mut is_sound, mut is_constant) =
            (early.into_iter(), !slots.iter().any(Field::marks_a_mistake), true);
        // The spreads that may lack a field which an earlier entry gives.
        let mut doubtful = vec![None; slots.len()];
        let mut spreads = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let mut omissible = Vec::new();
            let given = match *entry {
                Entry::Spread(expr) => {
                    let source = early.next().unwrap_or_else(|| self.value(expr, Hint::None));
                    let parts = self.spread_fields(&source);
                    is_sound &= parts.is_some();
                    spreads.push((position, source.ty, source.span));
                    omissible = self.slots(source.ty).into_iter().map(|field| field.omissible).collect();
                    parts
                        .into_iter()
                        .flatten()
                        .map(|(index, name)| {
                            (name, source.span, Err(self.constant_part(&source, index, source.span)), Some(index))
                        })
                        .collect()
                }
                Entry::Value(ref name, at, _) => vec![(name.clone(), at, Ok(entry), None)],
                Entry::Shorthand(name) => vec![(name.sym.clone(), name.at(), Ok(entry), None)],
            };
            for (name, at, value, part) in given {
                self.spend(Cost::Node as usize + slots.len() / 3, Cost::Glance);
                let Some(index) = slots.iter().position(|slot| slot.name == name) else {
                    let (near, shown) = (
                        self.nearest(&name, slots.iter().map(|slot| &slot.name)).filter(|_| part.is_none()),
                        self.show(ty),
                    );
                    if std::mem::take(&mut is_sound) || part.is_none() && !slots.iter().any(Field::marks_a_mistake) {
                        self.error(Code::UnknownName, at, format!("`{shown}` has no field `{name}`"))
                            .did_you_mean(near);
                    }
                    continue;
                };
                doubtful[index] = part.filter(|part| omissible[*part] && sources[index].is_some()).map(|_| at);
                let hint = Hint::Type(slots[index].ty);
                let typed = match value {
                    Ok(Entry::Shorthand(name)) => {
                        let typed = self.name(name, Usage::Read, hint);
                        self.record(typed, Usage::Read)
                    }
                    Ok(Entry::Value(.., expr) | Entry::Spread(expr)) => self.operand(expr, hint),
                    Err(part) => part,
                };
                let typed = self.read(typed);
                let typed = self.coerce(typed, slots[index].ty);
                self.share(place.join(&[self.step_to(ty, index)]), &typed);
                is_constant &= typed.constant.is_some();
                is_sound &= !typed.ty.is_error();
                (sources[index], constants[index]) = (Some((position, part)), typed.constant);
            }
        }
        for (name, at) in slots.iter().zip(doubtful).filter_map(|(slot, at)| Some((&slot.name, at?))) {
            let text = self.quote(at).unwrap_or("source");
            self.error(Code::BadLiteral, at, format!("whether this replaces `{name}` depends on whether it omits it or holds `undefined`, which a shader cannot tell apart"))
                .help(format!("say which you mean after the spread: `{name}: {text}.{name} ?? fallback`"));
        }
        let target = ty;
        for (position, ty, at) in spreads {
            let Ty::Struct(source) = ty else { continue };
            self.refuse_spread_arrow(source, target, at);
            let open = slots.iter().zip(&sources).filter(|(_, given)| given.is_none_or(|(entry, _)| entry < position));
            self.spreads.note(source, open.map(|(slot, _)| slot.name.clone()).collect(), at);
        }
        let missing: Vec<_> = slots
            .iter()
            .zip(&sources)
            .filter(|(slot, source)| source.is_none() && !slot.omissible)
            .map(|(slot, _)| format!("`{}`", slot.name))
            .collect();
        if is_sound && !missing.is_empty() {
            return self.fail(
                Code::WrongCount,
                span,
                format!("this `{}` lacks {}", self.show(ty), missing.join(", ")),
                "give every field a value",
            );
        }
        let constant = constants.into_iter().collect::<Option<_>>().filter(|_| is_constant).map(Const::List);
        Typed {
            meaning: Meaning::Fields(sources.into()),
            place: Some(place),
            ..Typed::constant(if is_sound { ty } else { Ty::Error }, span, constant)
        }
    }

    /// The public fields of a spread object, with their indices.
    pub(super) fn spread_fields(&mut self, source: &Typed<'a>) -> Option<Vec<(usize, Atom)>> {
        if !matches!(source.ty, Ty::Struct(_) | Ty::Record(..)) {
            if !source.ty.is_error() {
                let message = format!("`{}` has no fields to spread", self.show(source.ty));
                self.error(Code::BadLiteral, source.span, message).help("name the fields one by one");
            }
            return None;
        }
        let public = self.slots(source.ty).into_iter().enumerate().filter(|(_, field)| field.is_public());
        Some(public.map(|(index, field)| (index, field.name)).collect())
    }

    /// A new array or object with the parts of `source`. Inner objects stay shared unless `deep`.
    pub(super) fn copy_of(&mut self, source: &Typed<'a>, deep: bool, span: Span) -> Typed<'a> {
        let ty = self.require_value(source.ty, source.span);
        let place = ty.is_object().then(|| self.new_temporary(span));
        match (&place, &source.place) {
            (Some(to), Some(from)) if deep => {
                self.emit(Event::Clone { to: to.clone(), from: from.clone(), span: source.span })
            }
            (Some(place), _) if !deep && self.out.types.part(ty, 0).is_object() => {
                let each = self.part_of(source, Step::Any, self.out.types.part(ty, 0), span);
                self.share(place.join(&[Step::Any]), &each);
            }
            _ => self.trace_read(source),
        }
        Typed {
            meaning: Meaning::Copy { of_receiver: !deep },
            place,
            ..Typed::constant(ty, span, source.constant.clone())
        }
    }
}
