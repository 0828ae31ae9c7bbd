//! JavaScript's truthiness, and the `&&` and `||` that give their operands.

use super::conditions::Condition;
use super::literal::Hint;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::Kind;
use crate::frontend::types::{Absence, BOOL, BinaryOp, PLAIN, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    /// The `bool` that `typed` is as a condition.
    pub fn truth_of(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let span = typed.span;
        match typed.ty {
            BOOL | Ty::Error => typed,
            // NaN is false too.
            Ty::Scalar(scalar) if scalar.is_float() => {
                let size = self.builtin_named("abs", [typed], span);
                self.compared_with(size, ast::BinaryOp::Gt, 0.)
            }
            Ty::Scalar(_) | Ty::Plain(_) => self.compared_with(typed, ast::BinaryOp::NotEqEq, 0.),
            Ty::Key(keys @ [first, ..]) if first.is_empty() => {
                let empty = self.literal(Ty::Key(keys), span, Const::Number(0.));
                self.node(Kind::Binary(BinaryOp::NotEqual, typed.node, empty.node), BOOL, span)
            }
            Ty::Optional(inner, _) if inner.is_object() || inner.lanes().is_some_and(|(lanes, _)| lanes > 1) => {
                self.is_not(typed, Absence::BOTH, span)
            }
            Ty::Optional(inner, _) if !matches!(inner, Ty::Matrix(..)) && !inner.is_handle() => {
                let (pin, pinned) = self.pin(&self.unread(typed));
                let (is_present, payload) = (self.is_not(pin, Absence::BOTH, span), self.narrowed(&pinned, *inner));
                let payload = self.read(payload);
                let truth = self.truth_of(payload);
                self.node(Kind::Binary(BinaryOp::LogicalAnd, is_present.node, truth.node), BOOL, span)
            }
            Ty::Optional(..) => self.is_not(typed, Absence::BOTH, span),
            ty if ty.is_object() || ty.is_handle() || matches!(ty, Ty::Key(_) | Ty::Absent(_)) => {
                self.sequence(|checker| {
                    checker.emit_effect(&typed);
                    // It is no constant, so that narrowing does not decide which code is dropped.
                    let truth = checker.literal(BOOL, span, !matches!(ty, Ty::Absent(_)));
                    checker.node(Kind::Convert(truth.node), BOOL, span)
                })
            }
            _ => self.coerce(typed, BOOL),
        }
    }

    fn compared_with(&mut self, typed: Typed<'a>, op: ast::BinaryOp, number: f64) -> Typed<'a> {
        let (operation, number) =
            (self.operation(op, typed.span), self.literal(PLAIN, typed.span, Const::Number(number)));
        self.combine(operation, typed, number)
    }

    /// `a && b` or `a || b` as a value, which is one of its operands.
    pub fn logical_value(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Condition<'a> {
        // The truth of the left side that decides the whole.
        let (decisive, span) = (binary.op == ast::BinaryOp::LogicalOr, binary.at());
        let (Condition { typed: left, split }, before) =
            self.with_effects(|checker| checker.logical_operand(&binary.left, hint));
        let (mut decided, mut undecided) = split.unwrap_or_else(|| (self.fork(), self.fork()));
        if !decisive {
            std::mem::swap(&mut decided, &mut undecided);
        }
        undecided.reachable &= left.ty != BOOL || left.truth() != Some(decisive);
        self.frame.flow = undecided;
        let hint = if decisive && hint == Hint::None { Hint::Type(left.ty) } else { hint };
        let (Condition { typed: right, split }, effects) =
            self.with_effects(|checker| checker.logical_operand(&binary.right, hint));
        let (holds, fails) = split.unwrap_or_else(|| (self.fork(), self.fork()));
        self.frame.flow.join(decided.clone());
        let (same, opposite) = if decisive { (holds, fails) } else { (fails, holds) };
        decided.join(same);
        let typed = match (left.ty, right.ty) {
            (BOOL, BOOL | Ty::Error) => self.short_circuit((left, before), (right, effects), decisive, span),
            (Ty::Error, _) | (_, Ty::Error) => Typed::error(span),
            (Ty::Vector(..) | Ty::Matrix(..), _) => self.coerce(left, BOOL),
            _ => self.either(left, right, decisive, hint, span),
        };
        Condition { typed, split: Some(if decisive { (decided, opposite) } else { (opposite, decided) }) }
    }

    /// The value of an operand of `&&` or `||`, with what its truth shows.
    pub fn logical_operand(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Condition<'a> {
        let expr = syntax::unparenthesized(expr);
        match expr {
            _ if !self.visit(expr.at()) => Typed::error(expr.at()).into(),
            Expr::Bin(binary) if matches!(binary.op, ast::BinaryOp::LogicalAnd | ast::BinaryOp::LogicalOr) => {
                with_stack(|| self.logical_value(binary, hint))
            }
            _ => self.narrowing_test(expr).unwrap_or_else(|| {
                let (typed, chain) = self.side(expr, hint);
                self.with_truth(typed, chain)
            }),
        }
    }

    /// `left` if its truth is `decisive`, and else `right`.
    fn either(&mut self, left: Typed<'a>, right: Typed<'a>, decisive: bool, hint: Hint<'a>, span: Span) -> Typed<'a> {
        let is_only_absent = !decisive && !left.ty.present().is_number() && left.ty.present() != BOOL;
        if is_only_absent && left.ty == left.ty.present() && left.ty.is_object() {
            return self.sequence(|checker| {
                checker.emit_effect(&left);
                Typed { constant: None, access: Access::Nothing, ..right }
            });
        }
        let (pin, pinned) = self.pin(&left);
        let test = self.truth_of(pin);
        let kept = match left.ty {
            Ty::Optional(inner, _) if decisive => self.narrowed(&pinned, *inner),
            Ty::Optional(_, Absence::BOTH) if is_only_absent => {
                let ty = self.out.types.optional(self.own_type(&right), Absence::BOTH);
                let is_null = self.is_not(pinned, Absence::UNDEFINED, span).node;
                let [null, undefined] = [Absence::NULL, Absence::UNDEFINED].map(|way| {
                    let absent = self.node(Kind::Nothing, Ty::Absent(way), span);
                    self.convert(absent, ty).node
                });
                self.node(Kind::If(is_null, null, Some(undefined)), ty, span)
            }
            Ty::Optional(inner, absence)
                if is_only_absent && !matches!(inner, Ty::Key([first, ..]) if first.is_empty()) =>
            {
                self.node(Kind::Nothing, Ty::Absent(absence), span)
            }
            _ => pinned,
        };
        let mut arms = [self.read(kept), right];
        let ty = self.common_type(&mut arms, hint, span);
        let [kept, other] = arms.map(|arm| self.convert(arm, ty));
        let (accept, reject) = if decisive { (kept, other) } else { (other, kept) };
        match test.truth() {
            Some(truth) => self.only_choice(if truth { accept } else { reject }, ty, span),
            None => self.node(Kind::If(test.node, accept.node, Some(reject.node)), ty, span),
        }
    }
}
