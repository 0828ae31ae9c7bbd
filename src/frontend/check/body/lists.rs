//! List literals, spreads of lists, and copies.

use super::literal::Hint;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Typed, Typing};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::Kind;
use crate::frontend::types::{Absence, F32, F64, Field, Length, PLAIN, Plain, Site, Struct, StructKind, Ty};
use crate::limits;
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub fn list(&mut self, list: &'a ast::ArrayLit, hint: Hint<'a>) -> Typed<'a> {
        let Some(elements) = list.elems.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
            return self.refuse(errors::hole_in_list(list.at()));
        };
        let wanted =
            hint.ty().filter(|ty| matches!(ty, Ty::Array(..) | Ty::Error) || self.out.types.list_length(*ty).is_some());
        let parts = self.elements(Vec::new(), &elements, wanted);
        self.list_of(parts, wanted, true, list.at())
    }

    /// How many elements or lanes a spread or a list pattern finds in a `ty`.
    pub fn spread_length(&self, ty: Ty<'a>) -> Option<usize> {
        if let Ty::Vector(lanes, _) = ty { Some(lanes.into()) } else { self.out.types.list_length(ty) }
    }

    /// The elements that `...expr` stands for.
    pub fn spread(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Vec<Typed<'a>> {
        let source = self.value(expr, hint);
        self.elements_of(source)
    }

    /// The elements or lanes of `source`. The first also evaluates it.
    pub fn elements_of(&mut self, source: Typed<'a>) -> Vec<Typed<'a>> {
        let Some(count) = self.spread_length(source.ty).filter(|count| *count <= limits::LIST_ELEMENTS) else {
            if !source.ty.is_error() {
                self.report(errors::not_spreadable(source.span, &self.show(source.ty)));
            }
            return vec![Typed::error(source.span)];
        };
        if !self.spend(2 * count, Cost::Node) {
            return vec![Typed::error(source.span)];
        }
        if count == 0 && !self.is_inert(source.node) {
            return vec![self.refuse(errors::empty_list(source.span))];
        }
        let (pin, pinned) = self.pin(&source);
        let element = |index| {
            let list = if index == 0 { pin.clone() } else { self.again(&pinned) };
            let part = self.constant_part(&list, index, source.span);
            self.read(part)
        };
        (0..count).map(element).collect()
    }

    /// The type that a list of the type `wanted` has at `index`.
    fn wanted_element(&self, wanted: Option<Ty<'a>>, index: usize) -> Option<Ty<'a>> {
        match wanted? {
            Ty::Struct(id) => self.out.types.structs[id].fields.get(index).map(|field| field.ty),
            ty => Some(self.out.types.part(ty, 0)),
        }
    }

    /// Checks the elements that are `written` after `parts`, for a list of the type `wanted` if there is one.
    pub fn elements(
        &mut self,
        mut parts: Vec<Typed<'a>>,
        written: &[&'a ast::ExprOrSpread],
        wanted: Option<Ty<'a>>,
    ) -> Vec<Typed<'a>> {
        for element in written {
            // With no type given, an object or a list takes that of the first.
            let first = parts
                .first()
                .map(|first| first.ty)
                .filter(|ty| ty.is_object() && self.is_like_literal(*ty, &element.expr));
            let expected = self.wanted_element(wanted, parts.len());
            match element.spread {
                _ if parts.len() > limits::LIST_ELEMENTS => break,
                Some(_) => {
                    let list = self.wanted_element(wanted, 0).map(|ty| self.out.types.array(ty, Length::Runtime));
                    parts.extend(self.spread(&element.expr, list.map_or(Hint::None, Hint::Type)));
                }
                None if let Some(ty) = expected => parts.push(self.leniently(&element.expr, Hint::Type(ty))),
                None => parts.push(self.value(&element.expr, first.map_or(Hint::None, Hint::Type))),
            }
        }
        parts
    }

    /// Whether `expr` may be a literal of the type `ty`, going by its length.
    fn is_like_literal(&self, ty: Ty<'a>, expr: &Expr) -> bool {
        let is_keys = matches!(ty, Ty::Array(Ty::Key(_), _));
        let list = syntax::unparenthesized(expr).as_array();
        list.is_none_or(|list| !is_keys && self.out.types.list_length(ty) == Some(list.elems.len()))
    }

    /// An array or, if it `may_mix` types, a tuple.
    pub fn list_of(&mut self, parts: Vec<Typed<'a>>, wanted: Option<Ty<'a>>, may_mix: bool, span: Span) -> Typed<'a> {
        if parts.len() > limits::LIST_ELEMENTS {
            return self.refuse(errors::list_is_too_long(span));
        }
        let common = if wanted.is_none() { self.element_types(&parts, may_mix, span) } else { Vec::new() };
        let give = |(index, part)| match self.wanted_element(wanted, index).or(common.get(index).copied()) {
            Some(ty) => self.coerce(part, ty),
            None => part,
        };
        let parts: Vec<_> = parts.into_iter().enumerate().map(give).collect();
        let ty = self.type_of_elements(&parts, wanted, may_mix, span);
        if ty.is_error() {
            return Typed::error(span);
        }
        let nodes = self.node_list(parts.iter().map(|part| part.node));
        let constant = parts.into_iter().map(|part| part.constant).collect::<Option<_>>().map(Const::List);
        self.known_node(Kind::Compose(nodes), ty, span, constant)
    }

    /// The types that `parts` take in a list with no declared type: one for all, where there is one.
    fn element_types(&mut self, parts: &[Typed<'a>], may_mix: bool, span: Span) -> Vec<Ty<'a>> {
        let keys = parts.iter().map(|part| if let Ty::Key(keys) = part.ty { Some(keys) } else { None });
        if let Some(keys) = keys.collect::<Option<Vec<_>>>() {
            return vec![self.out.types.keys(&keys); parts.len()];
        }
        let is_firm =
            |part: &&Typed| !part.ty.is_plain() && part.typing != Typing::Literal && !matches!(part.ty, Ty::Absent(_));
        let double = parts.iter().find(|part| part.ty == F64);
        let firm = double.or_else(|| parts.iter().find(is_firm)).or_else(|| parts.iter().find(|part| part.ty == F32));
        let leader =
            firm.or_else(|| parts.iter().find(|part| !matches!(part.ty, Ty::Plain(Plain::Literal) | Ty::Absent(_))));
        let Some(leader) = leader.or(parts.iter().find(|part| part.ty == PLAIN)).or(parts.first()) else {
            return Vec::new();
        };
        let absence = parts.iter().fold(Absence::default(), |absence, part| absence.or(part.ty.absence()));
        let shared = self.kept_type(leader, Site(span, 0));
        let shared = self.out.types.optional(shared, absence);
        let own = |(index, part): (usize, &Typed<'a>)| {
            // `[i, distance]` is a tuple, so that `i` is still a whole number when it is taken out.
            let stays_plain =
                may_mix && !matches!(part.ty, Ty::Plain(Plain::Literal | Plain::Rounded)) && shared == F32;
            let is_alike =
                self.takes_as_is(part, shared) && (part.ty.is_plain() && !stays_plain || !part.ty.is_plain());
            let is_base =
                matches!((part.ty, shared), (Ty::Struct(own), Ty::Struct(base)) if self.out.types.extends(own, base));
            let is_other_number =
                !part.ty.is_plain() && shared.is_plain() && part.ty.is_number() && shared.held() != part.ty;
            if is_alike && !is_base && !is_other_number {
                shared
            } else {
                self.kept_type(part, Site(span, index as u32 + 1))
            }
        };
        parts.iter().enumerate().map(own).collect()
    }

    /// A tuple of floats and plain numbers that is used as an array is made one, by a retry.
    pub fn as_array(&mut self, list: Typed<'a>) -> Typed<'a> {
        let Ty::Struct(id) = list.ty else { return list };
        let Struct { kind: StructKind::Tuple, ref fields, .. } = self.out.types.structs[id] else { return list };
        let site = |field: &Field| if let Ty::Plain(Plain::Shared(site)) = field.ty { Some(site) } else { None };
        let sites: Option<Vec<_>> = fields.iter().filter(|field| field.ty != F32).map(site).collect();
        let mut is_retried = false;
        sites.into_iter().flatten().for_each(|site| is_retried |= self.decide(site, F32));
        if is_retried { Typed::error(list.span) } else { list }
    }

    fn type_of_elements(&mut self, parts: &[Typed<'a>], wanted: Option<Ty<'a>>, may_mix: bool, span: Span) -> Ty<'a> {
        if parts.iter().any(|part| part.ty.is_error()) || wanted == Some(Ty::Error) {
            return Ty::Error;
        }
        if let Some(count) = wanted.and_then(|ty| self.out.types.list_length(ty)).filter(|count| *count != parts.len())
        {
            return self.refuse(errors::wrong_element_count(span, count, parts.len())).ty;
        }
        if parts.is_empty() {
            return self.refuse(errors::empty_list(span)).ty;
        }
        let types: Vec<_> = parts.iter().map(|part| part.ty).collect();
        if let Some(odd) =
            types.iter().position(|ty| *ty != types[0]).filter(|_| !may_mix || matches!(wanted, Some(Ty::Array(..))))
        {
            self.report_mismatch(&parts[odd], types[0]);
            return Ty::Error;
        }
        let types: Vec<_> = types.iter().zip(parts).map(|(ty, part)| self.require_value(*ty, part.span)).collect();
        let ty = self.list_type(&types, span);
        self.require_value(ty, span)
    }

    /// A new array or object with the parts of `source`. Inner objects stay shared unless `deep`.
    pub fn copy_of(&mut self, source: Typed<'a>, deep: bool, span: Span) -> Typed<'a> {
        let ty = self.require_value(source.ty, source.span);
        let kind = if deep { Kind::DeepCopy(source.node) } else { Kind::ShallowCopy(source.node) };
        self.known_node(kind, ty, span, source.constant)
    }
}
