//! Literals, and the hints that give them their types.

use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::types::{F32, I32, Scalar, Ty};
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::Expr;

/// What a position would like. An expression with a type of its own ignores it.
#[derive(Clone, Copy, PartialEq)]
pub enum Hint<'a> {
    None,
    /// Either integer type, as an index takes.
    Integer,
    Type(Ty<'a>),
}

impl<'a> Hint<'a> {
    pub fn ty(self) -> Option<Ty<'a>> {
        match self {
            Self::Type(ty) => Some(ty.present()),
            _ => None,
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        self.ty()?.scalar().filter(|scalar| *scalar != Scalar::Bool)
    }

    /// This hint, for an operand that must be an integer.
    pub fn or_integer(self) -> Self {
        if self.scalar().is_some_and(Scalar::is_integer) { self } else { Self::Integer }
    }
}

impl<'a> Checker<'a, '_> {
    pub fn number(&mut self, number: NumberLiteral, span: Span, hint: Hint<'a>) -> Typed<'a> {
        let scalar = match hint.scalar() {
            _ if hint == Hint::Type(Ty::Error) => return Typed::error(span),
            Some(scalar) if number.is_integer || scalar.is_float() => scalar,
            None if number.is_integer && hint == Hint::Integer && number.value > i32::MAX.into() => Scalar::U32,
            None if number.is_integer && hint == Hint::Integer => Scalar::I32,
            _ => Scalar::F32,
        };
        if !scalar.holds(number.value) {
            return self.refuse(errors::number_out_of_range(span, scalar));
        }
        let value = if scalar.is_float() { number.value } else { scalar.fit(number.value) };
        Typed { inferred: number.is_integer, ..self.literal(Ty::Scalar(scalar), span, Const::Number(value)) }
    }

    /// Checks `expr` in one of the few positions where `2.` and `1e3` may be integers too.
    pub fn leniently(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        match NumberLiteral::of(expr) {
            Some(number)
                if number.value.fract() == 0. && number.value >= 0. && hint.ty().is_some_and(Ty::is_integer) =>
            {
                self.number(NumberLiteral { is_integer: true, ..number }, syntax::unparenthesized(expr).at(), hint)
            }
            _ => self.value(expr, hint),
        }
    }

    /// The type whose only value is `text`.
    pub fn key_type(&mut self, text: Atom, span: Span) -> Ty<'a> {
        if text.len() > limits::NAME_BYTES {
            self.report_lasting(errors::key_is_too_long(span));
            return Ty::Error;
        }
        self.out.types.keys(&[&[text]])
    }

    pub fn key(&mut self, text: Atom, span: Span, hint: Hint<'a>) -> Typed<'a> {
        let Some(ty @ Ty::Key(members)) = hint.ty() else {
            let ty = self.key_type(text, span);
            return self.literal(ty, span, Const::Number(0.));
        };
        if let Some(rank) = members.iter().position(|member| *member == text) {
            return self.literal(ty, span, Const::Number(rank as f64));
        }
        let near = self.nearest(&text, members);
        self.report(errors::key_is_not_in_union(span, &text, &self.show(ty), near));
        Typed::error(span)
    }

    /// The hint for the peer of `leader`. One that is `f32` only for lack of news gives none.
    pub fn hint_beside(&self, leader: &Typed<'a>, outer: Hint<'a>) -> Hint<'a> {
        match (outer, leader.ty) {
            (Hint::Type(ty), own) if ty.scalar().is_some() && ty.scalar() == own.scalar() => outer,
            (_, F32) if leader.inferred => Hint::None,
            (_, I32) if leader.inferred => Hint::Integer,
            (_, own) => Hint::Type(own),
        }
    }
}
