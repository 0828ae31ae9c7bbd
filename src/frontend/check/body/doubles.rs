//! Where a number that nobody has typed meets an `f64`.
//!
//! `0.1` is checked as an `f32` before anything shows that it need not be one. So what is made only of literals, plain
//! numbers and names of such things is made again in doubles, and has JavaScript's value.

use crate::Few;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::{Const, fold_binary, fold_builtin};
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::tree::Kind;
use crate::frontend::types::{BinaryOp, F32, F64, Scalar, Ty, UnaryOp};
use crate::source::Span;
use crate::stack::with_stack;

/// What a constant that is an `f32` only for want of an annotation would be as an `f64`.
#[derive(Clone, Copy)]
pub struct Unrounded {
    /// Its own value. A define may yet replace that.
    rounded: f64,
    double: f64,
}

/// What decides whether an unannotated variable is an `f64`. It is, once all three hold.
#[derive(Clone, Copy, Default)]
pub struct Digits {
    /// Nothing that it has been given is declared an `f32`.
    pub is_untyped: bool,
    /// It may hold what no integer can.
    pub is_fraction: bool,
    pub meets_double: bool,
}

impl<'a> Checker<'a, '_> {
    fn type_of(&self, node: NodeId) -> Ty<'a> {
        self.out.types[self.tree()[node].ty]
    }

    /// The value of the constant `node` in doubles, unless something in it is declared an `f32`.
    fn unrounded(&self, node: NodeId) -> Option<f64> {
        let (ty, value) = (self.type_of(node), self.tree().number(node)?);
        if ty != F32 && !ty.is_plain() || !self.spend(1, Cost::Step) {
            return None;
        }
        let operand = |inner| with_stack(|| self.unrounded(inner)).map(Const::Number);
        let named = |span: Span| self.unrounded_constants.get(&span).filter(|known| known.rounded == value);
        let double = match self.kind(node) {
            Kind::Literal => Some(value),
            Kind::Local(var) => named(self.out.vars[var].span).map(|known| known.double),
            Kind::Global(id) => named(self.out.globals[id].span).map(|known| known.double),
            Kind::Read(inner) | Kind::Convert(inner) | Kind::Pin(inner) | Kind::Pinned(inner) => {
                operand(inner)?.number()
            }
            Kind::Unary(UnaryOp::Negate, inner) if ty == F32 => operand(inner)?.number().map(|value| -value),
            Kind::Binary(op, left, right) if op.is_arithmetic() && ty == F32 => {
                fold_binary(op, (&operand(left)?, F64), (&operand(right)?, F64), F64).ok()?.number()
            }
            Kind::Builtin(builtin, arguments) if builtin.keeps_type() => {
                let values: Option<Few<_>> = self.tree()[arguments].iter().map(|each| operand(*each)).collect();
                let fold = |values: Few<Const>| {
                    let typed: Few<_> = values.iter().map(|value| (value, F64)).collect();
                    fold_builtin(builtin.op, &typed, F64)?.ok()?.number()
                };
                values.and_then(fold)
            }
            _ => None,
        };
        double.or(ty.is_plain().then_some(value))
    }

    /// Remembers the digits of `value`, which the unannotated constant declared at `name` starts as.
    pub fn note_unrounded(&mut self, name: Span, value: &Typed<'a>) {
        if let (F32, Some(rounded)) = (value.ty, value.number()) {
            match self.unrounded(value.node) {
                Some(double) => self.unrounded_constants.insert(name, Unrounded { rounded, double }),
                None => self.unrounded_constants.remove(&name),
            };
        }
    }

    /// The numbers that `node` computes with, if it could as well do so in doubles.
    fn arithmetic_operands(&self, node: NodeId) -> Option<Few<NodeId>> {
        let is_float = self.type_of(node) == F32;
        Some(match self.kind(node) {
            Kind::Unary(UnaryOp::Negate, inner) => [inner].into_iter().collect(),
            Kind::Convert(inner) if self.type_of(inner) == F32 || self.type_of(inner).is_plain() => {
                [inner].into_iter().collect()
            }
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, left, right)
            | Kind::Select(_, left, right)
            | Kind::If(_, left, Some(right)) => [left, right].into_iter().collect(),
            Kind::Binary(BinaryOp::Mod, left, right) if is_float => [left, right].into_iter().collect(),
            Kind::Builtin(builtin, arguments) if is_float && builtin.keeps_type() && builtin.family.admits(F64) => {
                self.tree()[arguments].iter().copied().collect()
            }
            _ => return None,
        })
    }

    /// Whether `node` is a plain number, or an `f32` in which nothing is declared one.
    pub fn is_untyped(&self, node: NodeId) -> bool {
        match (self.type_of(node), self.kind(node)) {
            (Ty::Plain(_), _) => true,
            (F32, _) if self.tree()[node].value.is_some() => self.unrounded(node).is_some(),
            (F32, Kind::Read(place)) => {
                matches!(self.kind(place), Kind::Local(var) if self.locals[var].digits.is_untyped)
            }
            (F32, _) if self.spend(1, Cost::Step) => self
                .arithmetic_operands(node)
                .is_some_and(|operands| operands.into_iter().all(|operand| with_stack(|| self.is_untyped(operand)))),
            _ => false,
        }
    }

    /// Whether `node` is a float, or a plain number that is made from a quotient.
    pub fn is_fraction(&self, node: NodeId) -> bool {
        match self.kind(self.tree().underlying(node)) {
            _ if !self.type_of(node).is_plain() => self.type_of(node) == F32,
            _ if let Some(value) = self.tree().number(node) => value.fract() != 0.,
            Kind::Binary(BinaryOp::Div, ..) => true,
            Kind::Local(var) => self.locals[var].digits.is_fraction,
            _ => self.arithmetic_operands(node).is_some_and(|operands| {
                self.spend(1, Cost::Step)
                    && operands.into_iter().any(|operand| with_stack(|| self.is_fraction(operand)))
            }),
        }
    }

    /// `typed`, which [`Self::is_untyped`], computed in doubles.
    pub fn as_double(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let (node, span) = (typed.node, typed.span);
        if let Some(value) = self.unrounded(node) {
            return self.literal(F64, span, Const::Number(value));
        }
        let Some(operands) = self.arithmetic_operands(node).filter(|_| self.type_of(node) == typed.ty) else {
            if let Kind::Local(var) = self.kind(self.tree().underlying(node))
                && !self.is_only_logged(self.out.vars[var].span, span)
            {
                self.locals[var].digits.meets_double = true;
                if let Digits { is_untyped: true, is_fraction: true, .. } = self.locals[var].digits {
                    self.retype(var, F64);
                }
            }
            return self.node(Kind::Convert(node), F64, span);
        };
        let double = |operand| {
            let operand = self.typed_node(operand);
            with_stack(|| self.as_double(operand))
        };
        let doubles: Few<_> = operands.into_iter().map(double).collect();
        let (first, last) = (doubles[0].node, doubles[doubles.len() - 1].node);
        let kind = match self.kind(node) {
            Kind::Unary(op, _) => Kind::Unary(op, first),
            Kind::Binary(op, ..) => Kind::Binary(op, first, last),
            Kind::Select(test, ..) => Kind::Select(test, first, last),
            Kind::If(test, ..) => Kind::If(test, first, Some(last)),
            Kind::Builtin(builtin, _) => self.builtin_node(builtin, &doubles),
            _ => Kind::Convert(first),
        };
        self.node(kind, F64, span)
    }

    /// `typed` as the operand of an operator whose other is made of `f64`.
    pub fn widened(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let typed = self.adapt(typed, Scalar::F64);
        if typed.ty.scalar() != Some(Scalar::F32) {
            return typed;
        }
        let ty = typed.ty.with_scalar(Scalar::F64);
        let kind = match ty {
            Ty::Matrix(columns, rows, _) if columns != rows => return typed,
            Ty::Matrix(..) => Kind::Compose(self.node_list([typed.node])),
            _ => Kind::Cast(typed.node),
        };
        self.folded_node(kind, ty, typed.span, typed.constant.map(|value| value.convert(typed.ty, ty)))
    }

    /// Refuses a cast between `f64` and a type that no routine reaches in one rounding.
    pub fn can_cast(&mut self, value: &Typed<'a>, to: Scalar) -> bool {
        let is_missing = match (value.ty.scalar(), to) {
            (Some(Scalar::F64), other) => other == Scalar::F16 || other.is_long_or_short(),
            (Some(other), Scalar::F64) => other.is_long_or_short(),
            _ => false,
        };
        if is_missing {
            self.report(errors::no_cast_of_double(value.span, &self.show(value.ty), to.name()));
        }
        !is_missing
    }
}
