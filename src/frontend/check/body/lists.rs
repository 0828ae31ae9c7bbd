//! List literals, spreads of lists, and copies.

use super::literal::Hint;
use super::open::Operand;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::At;
use crate::frontend::tree::Kind;
use crate::frontend::types::{Length, Ty};
use crate::limits;
use crate::source::Span;
use smallvec::smallvec;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub fn list(&mut self, list: &'a ast::ArrayLit, hint: Hint<'a>) -> Typed<'a> {
        let Some(elements) = list.elems.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
            return self.refuse(errors::hole_in_list(list.at()));
        };
        let wanted =
            hint.ty().filter(|ty| matches!(ty, Ty::Array(..) | Ty::Error) || self.out.types.list_length(*ty).is_some());
        self.elements(&elements, wanted, true, list.at())
    }

    /// The elements that `...expr` stands for. The first also evaluates `expr`.
    pub fn spread(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Vec<Typed<'a>> {
        let source = self.value(expr, hint);
        let Some(count) = self.out.types.list_length(source.ty).filter(|count| *count <= limits::LIST_ELEMENTS) else {
            if !source.ty.is_error() {
                self.report(errors::not_spreadable(source.span, &self.show(source.ty)));
            }
            return vec![Typed::error(source.span)];
        };
        if !self.spend(2 * count, Cost::Node) {
            return vec![Typed::error(source.span)];
        }
        let (pin, pinned) = self.pin(&source);
        let element = |index| {
            let list = if index == 0 { pin.clone() } else { self.again(&pinned) };
            let part = self.constant_part(&list, index, source.span);
            self.read(part)
        };
        (0..count).map(element).collect()
    }

    /// Builds an array or a tuple, of the type `wanted` if there is one.
    pub fn elements(
        &mut self,
        written: &[&'a ast::ExprOrSpread],
        wanted: Option<Ty<'a>>,
        may_mix: bool,
        span: Span,
    ) -> Typed<'a> {
        let expected = |checker: &Self, index: usize| match wanted {
            Some(Ty::Struct(id)) => checker.out.types.structs[id].fields.get(index).map(|field| field.ty),
            Some(ty) => Some(checker.out.types.part(ty, 0)),
            None => None,
        };
        // With no type given, literals take that of the first element that has one.
        let (mut peer, mut parts) = (Hint::None, Vec::<Operand>::with_capacity(written.len()));
        for element in written.iter().take(limits::LIST_ELEMENTS + 1) {
            let hint = expected(self, parts.len()).map_or(peer, Hint::Type);
            let found: Few<_> = match element.spread {
                _ if parts.len() > limits::LIST_ELEMENTS => break,
                Some(_) => {
                    let list = expected(self, 0).map(|ty| self.out.types.array(ty, Length::Runtime));
                    self.spread(&element.expr, list.map_or(Hint::None, Hint::Type)).into()
                }
                None if wanted.is_some() => smallvec![self.leniently(&element.expr, hint)],
                None => match self.open(&element.expr, hint) {
                    operand if operand.waits() && !element.expr.is_cond() => {
                        parts.push(operand);
                        continue;
                    }
                    operand => smallvec![self.settle_value(operand, hint)],
                },
            };
            for mut typed in found {
                if let Some(ty) = expected(self, parts.len()) {
                    typed = self.coerce(typed, ty);
                }
                if peer == Hint::None && !matches!(typed.ty, Ty::Key(_)) {
                    peer = self.hint_beside(&typed, Hint::None);
                }
                parts.push(typed.into());
            }
        }
        if parts.len() > limits::LIST_ELEMENTS {
            return self.refuse(errors::list_is_too_long(span));
        }
        let peer = if matches!(peer, Hint::Integer | Hint::Type(Ty::Scalar(_))) { peer } else { Hint::None };
        let parts: Vec<_> = parts.into_iter().map(|part| self.settle_value(part, peer)).collect();
        let ty = self.type_of_elements(&parts, wanted, may_mix, span);
        if ty.is_error() {
            return Typed::error(span);
        }
        let convert = |(index, part)| self.convert(part, self.out.types.part(ty, index));
        let parts: Vec<_> = parts.into_iter().enumerate().map(convert).collect();
        let nodes = self.node_list(parts.iter().map(|part| part.node));
        let constant = parts.into_iter().map(|part| part.constant).collect::<Option<_>>().map(Const::List);
        self.known_node(Kind::Compose(nodes), ty, span, constant)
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
        let mut types: Vec<_> = parts.iter().map(|part| part.ty).collect();
        if let Some(keys) =
            types.iter().map(|ty| if let Ty::Key(keys) = ty { Some(*keys) } else { None }).collect::<Option<Vec<_>>>()
        {
            types.fill(self.out.types.keys(&keys));
        }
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
