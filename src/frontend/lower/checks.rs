//! What JavaScript would get right or report, and a GPU passes over.
//!
//! The module says nothing of these, so they cost a GPU nothing. A table beside it names the expressions
//! that the CPU executor is to test. A claim is an expression that nothing uses, which the writers leave out.

use super::FunctionLowerer;

use super::place::{Place, Value};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Check, Claim, Kind};
use crate::frontend::types::{BinaryOp, Scalar, Ty};
use crate::source::Span;
use naga::{Expression, MathFunction, RelationalFunction, UnaryOperator};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn checked(&mut self, node: NodeId, check: Check) -> Place<'a> {
        let (tree, ty) = (self.tree, self.ty(node));
        let value = match (check, tree[node].kind) {
            (Check::Holds(claim), _) => {
                let holds = self.value(node);
                self.claim(holds, claim);
                return Place::nothing(Ty::Void);
            }
            (Check::Overflow, Kind::Binary(BinaryOp::Exp, base, exponent)) => {
                let operands = [base, exponent].map(|operand| self.value(operand));
                let [base, exponent] = operands.clone().map(|operand| self.cast(operand, Scalar::F32));
                let (size, one) = (self.apply(MathFunction::Abs, [&base]), self.like(1., &base));
                let size = self.apply(MathFunction::Max, [&size, &one]);
                let rough = self.apply(MathFunction::Pow, [&size, &exponent]);
                let fits = self.with_number(
                    &rough,
                    BinaryOp::Lt,
                    if ty == Ty::Scalar(Scalar::U32) { 4294967296. } else { 2147483648. },
                );
                self.claim(fits, Claim::Fits);
                let [base, exponent] = operands;
                self.power(base, exponent)
            }
            (Check::Divisor, Kind::Helper(helper, arguments)) => {
                let arguments: Vec<_> = tree[arguments].iter().map(|argument| self.value(*argument)).collect();
                let mut differs = self.with_number(&arguments[1], BinaryOp::NotEqual, 0.);
                if let Ty::Vector(..) = differs.ty {
                    let any = |[argument]: [_; 1]| Expression::Relational { fun: RelationalFunction::Any, argument };
                    differs = self.operation([differs], Ty::Scalar(Scalar::Bool), any);
                }
                self.claim(differs, Claim::NonzeroDivisor);
                self.helper(helper, &arguments, ty)
            }
            _ => self.marked(check, |lowerer| {
                let place = lowerer.evaluate(node, ty);
                lowerer.read(&place)
            }),
        };
        value.into()
    }

    /// Has the CPU executor stop unless every lane of `holds` is true.
    pub fn claim(&mut self, holds: Value<'a>, claim: Claim) {
        let fails = Expression::Unary { op: UnaryOperator::LogicalNot, expr: holds.expr };
        self.marked(Check::Holds(claim), |lowerer| lowerer.code.emit(fails, &[holds.expr]));
    }

    /// Gives what `emit` writes an empty span that stands for `check`. Unlike a handle, that survives any later
    /// rewriting, and tells this instance from another of the same source.
    fn marked<T>(&mut self, check: Check, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (span, checks) = (Span::from(self.code.span), &mut self.module.origins.checks);
        let mut marks = (1..=span.end).rev().map(|position| Span::new(position, position));
        let mark = marks.find(|mark| *checks.entry(*mark).or_insert((span, check)) == (span, check));
        self.code.span = mark.unwrap_or(span).into();
        let emitted = emit(self);
        self.code.span = span.into();
        emitted
    }
}
