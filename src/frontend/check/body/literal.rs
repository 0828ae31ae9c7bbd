//! Literals, and the hints that give them their types.

use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Typed, Typing};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::types::{F32, F64, PLAIN, Scalar, Ty};
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::Expr;

/// What a position would like. An expression with a type of its own ignores it.
#[derive(Clone, Copy, PartialEq)]
pub enum Hint<'a> {
    None,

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
}

/// Whether an `f32` would overflow on it, or lose it.
pub fn is_beyond_single(number: NumberLiteral) -> bool {
    number.value != 0. && !(number.value as f32).is_normal()
}

impl<'a> Checker<'a, '_> {
    pub fn number_literal(&mut self, number: NumberLiteral, span: Span, hint: Hint<'a>) -> Typed<'a> {
        match hint.scalar() {
            Some(Scalar::F64) if number.value.is_infinite() => {
                self.refuse(errors::number_out_of_range(span, Scalar::F64))
            }
            Some(Scalar::F64) if is_beyond_single(number) => self.literal(F64, span, Const::Number(number.value)),
            // A plain number has no -0.
            Some(Scalar::F64) if number.value == 0. => {
                let is_integer = number.is_integer && number.value.is_sign_positive();
                self.number(NumberLiteral { is_integer, ..number }, span)
            }
            _ => self.number(number, span),
        }
    }

    pub fn number(&mut self, number: NumberLiteral, span: Span) -> Typed<'a> {
        match number {
            _ if !Scalar::F32.holds(number.value) => self.refuse(errors::number_out_of_range(span, Scalar::F32)),
            NumberLiteral { value, is_integer: true } => self.literal(PLAIN, span, Const::plain(value)),
            NumberLiteral { value, .. } => {
                Typed { typing: Typing::Literal, ..self.literal(F32, span, Const::Number(value)) }
            }
        }
    }

    /// `5n`. It has no type of its own, since a `bigint` never wraps.
    pub fn bigint(&mut self, value: i128, span: Span, hint: Hint<'a>) -> Typed<'a> {
        match hint.scalar().filter(|scalar| matches!(scalar, Scalar::I64 | Scalar::U64)) {
            Some(scalar) if scalar.range().contains(&value) => {
                self.literal(Ty::Scalar(scalar), span, Const::integer(value))
            }
            Some(scalar) => self.refuse(errors::number_out_of_range(span, scalar)),
            None if hint == Hint::Type(Ty::Error) => Typed::error(span),
            None => self.refuse(errors::bigint_literal(span)),
        }
    }

    /// Checks `expr` in one of the few positions where `2.0` and `1e3` may be integers too.
    pub fn leniently(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        match NumberLiteral::of(expr) {
            Some(number)
                if number.value.fract() == 0.
                    && number.value >= 0.
                    && hint.ty().is_some_and(|ty| ty.held().is_integer()) =>
            {
                self.number(NumberLiteral { is_integer: true, ..number }, syntax::unparenthesized(expr).at())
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
}
