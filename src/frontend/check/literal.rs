//! The types of literals, and of names that only literals initialise.
//!
//! A [`Hint`] travels down from a position to the literals in it. Between peers, such as the
//! operands of `+`, the one of higher [`Rank`] is checked first and gives the other its hint.

use super::expr::Typed;
use super::scope::Symbol;
use super::{Checker, GlobalKind, Inference, VarKind};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::builtins::CONSTANTS;
use crate::frontend::constant::Const;
use crate::frontend::ids::{GlobalId, VarId};
use crate::frontend::syntax::{self, At, CallSyntax, NumberLiteral};
use crate::frontend::types::{I32, Scalar, Ty};
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{BinaryOp, Expr, UnaryOp};

/// What a position would like. An expression with a type of its own ignores it.
#[derive(Clone, Copy, PartialEq)]
pub enum Hint<'a> {
    None,
    /// Either integer type, as an index takes.
    Integer,
    Type(Ty<'a>),
}

/// How firmly an expression has its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Any number type would do: `2`.
    Open,
    /// Either integer type: `1 << 2`.
    Integer,
    /// Either float type: `2.5`.
    Fraction,
    Typed,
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

    /// The hint for the peer of `typed`.
    pub fn beside(typed: &Typed<'a>) -> Self {
        if typed.inferred && typed.ty == I32 { Self::Integer } else { Self::Type(typed.ty) }
    }

    /// This hint, for an operand that must be an integer.
    pub fn or_integer(self) -> Self {
        if self.scalar().is_some_and(Scalar::is_integer) { self } else { Self::Integer }
    }
}

impl Inference {
    /// What a use under `hint` shows, if that is news.
    fn after(self, hint: Hint, takes_floats: bool) -> Option<Self> {
        match (self, hint.scalar()) {
            (Self::Decided(_), _) => None,
            (_, Some(scalar)) if scalar != Scalar::F32 || takes_floats => Some(Self::Decided(scalar)),
            (Self::Open, None) if hint == Hint::Integer => Some(Self::Integer),
            _ => None,
        }
    }

    pub(super) fn hint<'a>(self) -> Hint<'a> {
        match self {
            Self::Open => Hint::None,
            Self::Integer => Hint::Integer,
            Self::Decided(scalar) => Hint::Type(Ty::Scalar(scalar)),
        }
    }

    /// How a name starts whose initializer has `rank`.
    pub(super) fn of(rank: Rank) -> Option<Self> {
        match rank {
            Rank::Open => Some(Self::Open),
            Rank::Integer => Some(Self::Integer),
            _ => None,
        }
    }
}

pub fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor) || is_shift(op)
}

pub fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::LShift | BinaryOp::RShift | BinaryOp::ZeroFillRShift)
}

pub fn is_arithmetic(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Mod | BinaryOp::Exp)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn number(&mut self, number: NumberLiteral, span: Span, hint: Hint<'a>) -> Typed<'a> {
        let scalar = match hint.scalar() {
            _ if hint == Hint::Type(Ty::Error) => return Typed::error(span),
            Some(scalar) if number.is_integer || scalar.is_float() => scalar,
            None if number.is_integer && hint == Hint::Integer && number.value > i32::MAX.into() => Scalar::U32,
            None if number.is_integer && hint == Hint::Integer => Scalar::I32,
            _ => Scalar::F32,
        };
        if !scalar.holds(number.value) {
            let range = match scalar {
                Scalar::U32 => "0 to 4294967295",
                Scalar::I32 => "-2147483648 to 2147483647",
                Scalar::F16 => "magnitudes up to 65504",
                _ => "magnitudes up to 3.4e38",
            };
            let code = if scalar.is_float() { Code::BadConstant } else { Code::Mismatch };
            return self.fail(
                code,
                span,
                format!("this number does not fit `{}`", scalar.name()),
                format!("it holds {range}"),
            );
        }
        let value = if scalar.is_float() { number.value } else { scalar.fit(number.value) };
        Typed { inferred: number.is_integer, ..Typed::constant(Ty::Scalar(scalar), span, Const::Number(value)) }
    }

    /// Checks `expr` in one of the few positions where `2.` and `1e3` may be integers too.
    pub(super) fn leniently(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        match NumberLiteral::of(expr) {
            Some(number)
                if number.value.fract() == 0. && number.value >= 0. && hint.ty().is_some_and(Ty::is_integer) =>
            {
                let typed =
                    self.number(NumberLiteral { is_integer: true, ..number }, syntax::unparenthesized(expr).at(), hint);
                self.record(typed, super::expr::Usage::Read)
            }
            _ => self.value(expr, hint),
        }
    }

    /// The type whose only value is `text`.
    pub(super) fn key_type(&mut self, text: Atom, span: Span) -> Ty<'a> {
        if text.len() > limits::NAME_BYTES {
            self.lasting_error(Code::Limit, span, format!("a key is at most {} bytes long", limits::NAME_BYTES));
            return Ty::Error;
        }
        self.out.types.keys(&[&[text]])
    }

    pub(super) fn key(&mut self, text: Atom, span: Span, hint: Hint<'a>) -> Typed<'a> {
        let Some(ty @ Ty::Key(members)) = hint.ty() else {
            return Typed::constant(self.key_type(text, span), span, Const::Number(0.));
        };
        if let Some(rank) = members.iter().position(|member| *member == text) {
            return Typed::constant(ty, span, Const::Number(rank as f64));
        }
        let (near, ty) = (self.nearest(&text, members).map(|near| format!("{near:?}")), self.show(ty));
        self.error(Code::Mismatch, span, format!("{text:?} is not one of `{ty}`")).did_you_mean(near);
        Typed::error(span)
    }

    pub(super) fn rank(&mut self, expr: &'a Expr) -> Rank {
        if !self.spend(2, Cost::Glance) {
            return Rank::Typed;
        }
        crate::stack::with_stack(|| self.rank_of(syntax::unparenthesized(expr)))
    }

    fn highest_rank(&mut self, exprs: impl DoubleEndedIterator<Item = &'a Expr>) -> Rank {
        // Chains lean left, so the last operand is the quickest to settle it.
        let mut ranks = exprs.rev().map(|expr| self.rank(expr));
        ranks
            .try_fold(Rank::Open, |highest, rank| (rank != Rank::Typed).then_some(highest.max(rank)))
            .unwrap_or(Rank::Typed)
    }

    fn rank_of(&mut self, expr: &'a Expr) -> Rank {
        match expr {
            Expr::Lit(_) => match NumberLiteral::of(expr) {
                Some(number) if !number.is_integer => Rank::Fraction,
                Some(_) => Rank::Open,
                None => Rank::Typed,
            },
            Expr::TsConstAssertion(inner) => self.rank(&inner.expr),
            Expr::Unary(unary) if matches!(unary.op, UnaryOp::Minus | UnaryOp::Plus) => self.rank(&unary.arg),
            Expr::Unary(unary) if unary.op == UnaryOp::Tilde => self.rank(&unary.arg).max(Rank::Integer),
            Expr::Bin(binary) => match binary.op {
                BinaryOp::LShift | BinaryOp::RShift => self.rank(&binary.left).max(Rank::Integer),
                BinaryOp::ZeroFillRShift => Rank::Typed,
                op if is_bitwise(op) => {
                    self.highest_rank([&*binary.left, &binary.right].into_iter()).max(Rank::Integer)
                }
                op if is_arithmetic(op) => self.highest_rank([&*binary.left, &binary.right].into_iter()),
                _ => Rank::Typed,
            },
            Expr::Cond(conditional) => self.highest_rank([&*conditional.alt, &conditional.cons].into_iter()),
            Expr::Call(_) => {
                let Some((call, Some(Expr::Ident(name)))) = CallSyntax::of(expr) else { return Rank::Typed };
                let peers = match &*name.sym {
                    "select" | "min" | "max" => 2,
                    "clamp" => 3,
                    _ => return Rank::Typed,
                };
                match self.lookup(&name.sym, name.at()) {
                    None => self.highest_rank(call.arguments.iter().take(peers).map(|argument| &*argument.expr)),
                    Some(_) => Rank::Typed,
                }
            }
            Expr::Ident(_) | Expr::Member(_) => self.rank_of_name(expr),
            _ => Rank::Typed,
        }
    }

    fn rank_of_name(&mut self, expr: &'a Expr) -> Rank {
        let symbol = match expr {
            Expr::Member(member) => match (self.path(&member.obj), member.prop.as_ident()) {
                (Some(Symbol::Math), _) => return Rank::Fraction,
                (Some(Symbol::Class(class)), Some(name)) => self.static_field(class, &name.sym).map(|(_, field)| field),
                (Some(Symbol::Namespace(_)), _) => self.path(expr),
                _ => return Rank::Typed,
            },
            _ => self.path(expr),
        };
        let inference = match (symbol, expr) {
            (Some(Symbol::Var(var)), _) => self.out.vars[var].inference,
            (Some(Symbol::Global(global)), _) => self.out.globals[global].inference,
            (None, Expr::Ident(name)) if CONSTANTS.iter().any(|constant| name.sym == constant.name) => {
                return Rank::Fraction;
            }
            _ => None,
        };
        match inference {
            Some(Inference::Open) => Rank::Open,
            Some(Inference::Integer) => Rank::Integer,
            _ => Rank::Typed,
        }
    }

    /// Whether the second of two peers is to be checked first, so that it types the first.
    pub(super) fn second_leads(&mut self, first: &'a Expr, second: &'a Expr) -> bool {
        if syntax::string_literal(first).is_some() {
            return true;
        }
        let rank = self.rank(first);
        rank != Rank::Typed && self.rank(second) > rank
    }

    pub(super) fn infer_variable(&mut self, id: VarId, hint: Hint<'a>) {
        let var = &mut self.out.vars[id];
        let Some(inference) = var.inference.and_then(|known| known.after(hint, var.kind == VarKind::Counter)) else {
            return;
        };
        let (position, ty) = (var.span.start, Ty::Scalar(inference.scalar()));
        let changed = std::mem::replace(&mut var.ty, ty) != ty;
        var.inference = Some(inference);
        let owner = self.owner(id);
        owner.lessons.literals.insert(position, inference);
        owner.learnt |= changed;
    }

    pub(super) fn infer_global(&mut self, id: GlobalId, hint: Hint<'a>) {
        let global = &mut self.out.globals[id];
        let is_fresh = std::mem::take(&mut global.is_fresh);
        let Some(inference) = global.inference.and_then(|known| known.after(hint, false)) else { return };
        let ty = Ty::Scalar(inference.scalar());
        let fits = matches!(global.kind, GlobalKind::Constant(Const::Number(value)) if inference.scalar().holds(value));
        self.lessons.learnt |= std::mem::replace(&mut global.ty, ty) != ty && !(is_fresh && fits);
        self.lessons.constants.insert(global.span.start, inference);
        global.inference = Some(inference);
        // Until the next attempt, any value of the new type will do.
        if let GlobalKind::Constant(Const::Number(value)) = &mut global.kind {
            *value = inference.scalar().fit(*value);
        }
    }
}
