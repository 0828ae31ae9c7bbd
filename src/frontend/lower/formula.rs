//! What is computed from overrides when a pipeline is made.
//!
//! A formula is lowered as a function. If that turns out to be one expression that naga can evaluate, the
//! expression moves among the module's own.

use super::builder::Expr;
use super::place::Value;
use super::{FunctionLowerer, Lowerer};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::types::{BinaryOp, Scalar, Ty};
use naga::BinaryOperator::ShiftLeft;
use naga::{Expression, Function, FunctionResult, MathFunction as M, Statement};
use rustc_hash::FxHashMap;

/// The functions that naga has no value for, on overrides.
#[rustfmt::skip]
const NOT_EVALUATED: &[M] = &[
    M::Modf, M::Frexp, M::Ldexp, M::Mix, M::SmoothStep, M::Transpose, M::Determinant, M::QuantizeToF16,
    M::Pack4x8snorm, M::Pack4x8unorm, M::Pack2x16snorm, M::Pack2x16unorm, M::Pack2x16float,
    M::Pack4xI8, M::Pack4xU8, M::Pack4xI8Clamp, M::Pack4xU8Clamp, M::Unpack4xI8, M::Unpack4xU8,
    M::Unpack4x8snorm, M::Unpack4x8unorm, M::Unpack2x16snorm, M::Unpack2x16unorm, M::Unpack2x16float,
];

/// Making a pipeline fails where a shader would wrap or go on, and evaluates both arms of a `?:`. So in a formula
/// the operands are moved to where that cannot happen, which changes no result that has a meaning.
impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn within_domain(&mut self, op: BinaryOp, left: Value<'a>, right: Value<'a>) -> (Value<'a>, Value<'a>) {
        match op {
            BinaryOp::Div | BinaryOp::Mod if right.constant.is_none() => {
                let (is_zero, one) = (self.with_number(&right, BinaryOp::Equal, 0.), self.like(1., &right));
                (left, self.select(is_zero, one, right))
            }
            _ => (left, right),
        }
    }

    /// `value << amount` as a product, which may wrap.
    pub fn shift_by_product(&mut self, value: Value<'a>, amount: Value<'a>) -> Value<'a> {
        let (one, scalar) = (self.like(1., &amount), value.ty.scalar().unwrap_or(Scalar::U32));
        if let Some(amount) = amount.constant.as_ref().and_then(Const::number) {
            return self.with_number(&value, BinaryOp::Mul, amount.exp2());
        }
        let ty = amount.ty;
        let factor =
            self.operation([one, amount], ty, |[left, right]| Expression::Binary { op: ShiftLeft, left, right });
        let factor = self.cast(factor, scalar);
        self.combine(BinaryOp::Mul, value, factor)
    }

    pub fn argument_within_domain(&mut self, function: M, argument: Value<'a>) -> Value<'a> {
        let test = match function {
            M::Sqrt => BinaryOp::Lt,
            M::Log | M::Log2 | M::InverseSqrt => BinaryOp::LtEq,
            _ => return argument,
        };
        let (is_outside, one) = (self.with_number(&argument, test, 0.), self.like(1., &argument));
        self.select(is_outside, one, argument)
    }
}

impl Lowerer<'_, '_> {
    /// The module's expression for `formula`.
    pub fn formula(&mut self, formula: InstanceId) -> Expr {
        let instance = &self.checked.instances[formula];
        let ty = self.ty(instance.result.unwrap_or(Ty::Error));
        let mut body = FunctionLowerer::new(self, self.plans.base(formula));
        (body.is_formula, body.code.function.result) = (true, Some(FunctionResult { ty, binding: None }));
        let (function, _) = body.finish();
        let mut statements = function.body.iter().filter(|statement| !matches!(statement, Statement::Emit(_)));
        let moved = match statements.next() {
            Some(Statement::Return { value: Some(value) }) => {
                self.move_out(&function, *value, &mut FxHashMap::default())
            }
            _ => None,
        };
        moved.unwrap_or_else(|| {
            self.report.push(errors::formula_is_too_hard(instance.span));
            self.module.global_expressions.append(Expression::ZeroValue(ty), instance.span.into())
        })
    }

    fn move_out(&mut self, function: &Function, expr: Expr, moved: &mut FxHashMap<Expr, Expr>) -> Option<Expr> {
        use Expression as E;
        if let Some(known) = moved.get(&expr) {
            return Some(*known);
        }
        let mut expression = function.expressions[expr].clone();
        let operands: Vec<&mut Expr> = match &mut expression {
            E::Literal(_) | E::Constant(_) | E::ZeroValue(_) | E::Override(_) => Vec::new(),
            E::Compose { components, .. } => components.iter_mut().collect(),
            E::AccessIndex { base: only, .. }
            | E::Splat { value: only, .. }
            | E::Swizzle { vector: only, .. }
            | E::Unary { expr: only, .. }
            | E::Relational { argument: only, .. }
            | E::As { expr: only, .. } => vec![only],
            E::Access { base: first, index: second } | E::Binary { left: first, right: second, .. } => {
                vec![first, second]
            }
            E::Select { condition, accept, reject } => vec![condition, accept, reject],
            E::Math { fun, arg, arg1, arg2, arg3 } if !NOT_EVALUATED.contains(fun) => {
                [Some(arg), arg1.as_mut(), arg2.as_mut(), arg3.as_mut()].into_iter().flatten().collect()
            }
            _ => return None,
        };
        for operand in operands {
            *operand = crate::stack::with_stack(|| self.move_out(function, *operand, moved))?;
        }
        let handle = self.module.global_expressions.append(expression, function.expressions.get_span(expr));
        moved.insert(expr, handle);
        Some(handle)
    }
}
