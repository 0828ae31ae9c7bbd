//! Operators and casts.

use super::FunctionLowerer;
use super::doubles::is_struct_of_doubles;
use super::place::Value;
use super::remainder::divides_exactly;
use super::types::vector_size;
use crate::frontend::types::{BinaryOp, Scalar, Ty, UnaryOp};
use naga::{BinaryOperator as Naga, Block, Expression, Statement, UnaryOperator};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// Emits an operation, which `build` makes from the expressions of `operands`.
    pub fn operation<const N: usize>(
        &mut self,
        mut operands: [Value<'a>; N],
        ty: Ty<'a>,
        build: impl FnOnce([super::builder::Expr; N]) -> Expression,
    ) -> Value<'a> {
        self.leave_to_run_time(&mut operands);
        let exprs = std::array::from_fn(|index| operands[index].expr);
        Value::new(self.code.emit(build(exprs), &exprs), ty)
    }

    /// Makes sure that WGSL takes at least one of `operands` for no constant.
    pub fn leave_to_run_time(&mut self, operands: &mut [Value<'a>]) {
        if operands.iter().all(|operand| self.code.is_constant(operand.expr)) {
            operands[0] = self.opaque(operands[0].clone());
        }
    }

    /// `value` with the lanes of `like`, if it is a scalar.
    pub fn splat(&mut self, value: Value<'a>, like: Ty<'a>) -> Value<'a> {
        let (Ty::Scalar(scalar), Ty::Vector(lanes, _)) = (value.ty, like) else { return value };
        let expr = match scalar {
            Scalar::F64 => self.compose(Ty::Vector(lanes, scalar), vec![value.expr; lanes.into()]).expr,
            _ => self.code.emit(Expression::Splat { size: vector_size(lanes), value: value.expr }, &[value.expr]),
        };
        Value { expr, ty: Ty::Vector(lanes, scalar), constant: value.constant.map(|lane| lane.repeat(lanes.into())) }
    }

    pub fn cast(&mut self, value: Value<'a>, scalar: Scalar) -> Value<'a> {
        let ty = value.ty.with_scalar(scalar);
        match value.constant.as_ref().map(|constant| constant.convert(value.ty, ty)) {
            _ if ty == value.ty => value,
            Some(Ok(constant)) => self.constant(&constant, ty),
            _ if ty.is_double() || value.ty.is_double() => self.cast_doubles(&value, scalar),
            _ => {
                self.module.ty(ty);
                self.operation([value], ty, |[expr]| Expression::As { expr, target: scalar.naga() })
            }
        }
    }

    pub fn not(&mut self, value: Value<'a>) -> Value<'a> {
        self.unary(UnaryOp::Not, value)
    }

    pub fn select(&mut self, condition: Value<'a>, accept: Value<'a>, reject: Value<'a>) -> Value<'a> {
        let ty = accept.ty;
        if is_struct_of_doubles(ty) {
            return self.select_doubles([&condition, &accept, &reject]);
        }
        self.operation([condition, accept, reject], ty, |[condition, accept, reject]| Expression::Select {
            condition,
            accept,
            reject,
        })
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value<'a>) -> Value<'a> {
        let op = match (op, value.ty) {
            (_, ty) if ty.is_double() => return self.negate_doubles(&value),
            (UnaryOp::Negate, Ty::Matrix(.., scalar)) => {
                let minus_one = self.number(scalar, -1.);
                return self.combine(BinaryOp::Mul, value, minus_one);
            }
            (UnaryOp::Negate, _) => UnaryOperator::Negate,
            (UnaryOp::BitNot, _) => UnaryOperator::BitwiseNot,
            (UnaryOp::Not, _) => UnaryOperator::LogicalNot,
        };
        let ty = value.ty;
        self.operation([value], ty, |[expr]| Expression::Unary { op, expr })
    }

    /// `left op right`, on scalars, vectors and matrices.
    pub fn combine(&mut self, op: BinaryOp, mut left: Value<'a>, mut right: Value<'a>) -> Value<'a> {
        let naga_op = match op {
            _ if left.ty.is_double() && op != BinaryOp::NotEqual => return self.combine_doubles(op, &left, &right),
            BinaryOp::Exp => return self.power(left, right),
            // A target's own `!=` may be false for a NaN.
            BinaryOp::NotEqual if left.ty.scalar().is_some_and(Scalar::is_float) => {
                let equal = self.combine(BinaryOp::Equal, left, right);
                return self.not(equal);
            }
            BinaryOp::Div if let Ty::Matrix(columns, ..) = left.ty => {
                let column = |column| {
                    let column = self.load(&self.part(left.clone().into(), column));
                    self.combine(op, column, right.clone()).expr
                };
                let columns = (0..columns.into()).map(column).collect();
                return self.compose(left.ty, columns);
            }
            BinaryOp::Add => Naga::Add,
            BinaryOp::Sub => Naga::Subtract,
            BinaryOp::Mul => Naga::Multiply,
            BinaryOp::Div => Naga::Divide,
            BinaryOp::Mod => Naga::Modulo,
            BinaryOp::BitAnd => Naga::And,
            BinaryOp::BitOr => Naga::InclusiveOr,
            BinaryOp::BitXor => Naga::ExclusiveOr,
            BinaryOp::LogicalAnd => Naga::LogicalAnd,
            BinaryOp::LogicalOr => Naga::LogicalOr,
            BinaryOp::LShift => Naga::ShiftLeft,
            BinaryOp::RShift | BinaryOp::ZeroFillRShift => Naga::ShiftRight,
            BinaryOp::Lt => Naga::Less,
            BinaryOp::LtEq => Naga::LessEqual,
            BinaryOp::Gt => Naga::Greater,
            BinaryOp::GtEq => Naga::GreaterEqual,
            BinaryOp::Equal => Naga::Equal,
            BinaryOp::NotEqual => Naga::NotEqual,
        };
        let scalar = left.ty.scalar().unwrap_or(Scalar::U32);
        if op == BinaryOp::ZeroFillRShift {
            left = self.cast(left, scalar.unsigned());
        }
        if matches!(naga_op, Naga::ShiftLeft | Naga::ShiftRight) {
            right = self.cast(right, Scalar::U32);
            // Only WGSL promises to use only the low bits of the amount.
            if right.constant.is_none() {
                let mask = self.number(Scalar::U32, (scalar.bits() - 1).into());
                right = self.combine(BinaryOp::BitAnd, right, mask);
            }
        }
        if self.is_formula && op == BinaryOp::LShift && matches!(left.ty, Ty::Scalar(Scalar::I32 | Scalar::U32)) {
            return self.shift_by_product(left, right);
        }
        if self.is_formula {
            (left, right) = self.within_domain(op, left, right);
        }
        // naga refuses a zero that it sees among the lanes of a divisor.
        if matches!(op, BinaryOp::Div | BinaryOp::Mod)
            && right.constant.is_none()
            && !self.is_formula
            && self.code.has_constant_part(right.expr)
        {
            let divisor = self.variable("divisor", right);
            right = self.load(&divisor);
        }
        if op != BinaryOp::Mul {
            left = self.splat(left, right.ty);
            right = self.splat(right, left.ty);
        }
        if op == BinaryOp::Mod && left.ty.scalar().is_some_and(Scalar::is_float) && !divides_exactly(&right) {
            return self.remainder(left, right);
        }
        let Some(ty) = op.result_type(left.ty, right.ty) else {
            return self.impossible("an operator has operands that it cannot take");
        };
        self.operation([left, right], ty, |[left, right]| Expression::Binary { op: naga_op, left, right })
    }

    /// Emits `accept` and `reject` as the arms of an `if`.
    pub fn branch(&mut self, condition: Value<'a>, accept: impl FnOnce(&mut Self), reject: impl FnOnce(&mut Self)) {
        let (accept, reject) = (self.block(accept), self.block(reject));
        self.code.push(Statement::If { condition: condition.expr, accept, reject });
    }

    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let (outer, span) = (self.code.open(), self.code.span);
        fill(self);
        self.code.span = span;
        self.code.close(outer)
    }
}
