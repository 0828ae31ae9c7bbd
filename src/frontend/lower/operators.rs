//! Operators, conversions and the expressions that branch.

use super::function::Body;
use super::place::Value;
use super::remainder::divides_exactly;
use super::types::vector_size;
use crate::frontend::check::{Fact, Meaning};
use crate::frontend::constant::Const;
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{BOOL, Scalar, Ty};
use naga::{BinaryOperator as Naga, Block, Expression, Statement, UnaryOperator};
use swc_ecma_ast::{self as ast, BinaryOp, UnaryOp};

impl<'a> Body<'_, '_, 'a> {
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
        let expr = self.code.emit(Expression::Splat { size: vector_size(lanes), value: value.expr }, &[value.expr]);
        Value { expr, ty: Ty::Vector(lanes, scalar), constant: value.constant.map(|lane| lane.repeat(lanes.into())) }
    }

    pub fn cast(&mut self, value: Value<'a>, scalar: Scalar) -> Value<'a> {
        let ty = value.ty.with_scalar(scalar);
        match value.constant.as_ref().map(|constant| constant.convert(value.ty, ty)) {
            _ if ty == value.ty => value,
            Some(Ok(constant)) => self.constant(&constant, ty),
            _ => {
                self.module.ty(ty);
                self.operation([value], ty, |[expr]| Expression::As { expr, target: scalar.naga() })
            }
        }
    }

    pub fn not(&mut self, value: Value<'a>) -> Value<'a> {
        let ty = value.ty;
        self.operation([value], ty, |[expr]| Expression::Unary { op: UnaryOperator::LogicalNot, expr })
    }

    pub fn select(&mut self, condition: Value<'a>, accept: Value<'a>, reject: Value<'a>) -> Value<'a> {
        let ty = accept.ty;
        self.operation([condition, accept, reject], ty, |[condition, accept, reject]| Expression::Select {
            condition,
            accept,
            reject,
        })
    }

    pub fn unary(&mut self, unary: &'a ast::UnaryExpr) -> Value<'a> {
        let value = self.value(&unary.arg);
        let op = match (unary.op, value.ty) {
            (UnaryOp::Minus, Ty::Matrix(.., scalar)) => {
                let minus_one = self.number(scalar, -1.);
                return self.combine(BinaryOp::Mul, value, minus_one);
            }
            (UnaryOp::Minus, _) => UnaryOperator::Negate,
            (UnaryOp::Tilde, _) => UnaryOperator::BitwiseNot,
            (UnaryOp::Bang, _) => UnaryOperator::LogicalNot,
            _ => return value,
        };
        let ty = value.ty;
        self.operation([value], ty, |[expr]| Expression::Unary { op, expr })
    }

    pub fn operand_types(&self, binary: &ast::BinExpr) -> [Ty<'a>; 2] {
        [&binary.left, &binary.right].map(|side| self.fact(syntax::unparenthesized(side).at()).whole_ty())
    }

    pub fn binary(&mut self, binary: &'a ast::BinExpr, fact: &Fact<'a>) -> Value<'a> {
        match binary.op {
            BinaryOp::LogicalAnd | BinaryOp::LogicalOr => self.logical(binary, matches!(fact.meaning, Meaning::Eager)),
            BinaryOp::NullishCoalescing => self.coalesce(binary, fact.ty),
            _ if self.operand_types(binary).iter().any(|ty| ty.scalar().is_none()) => self.compare_others(binary),
            op => {
                let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                self.combine(op, left, right)
            }
        }
    }

    /// `left op right`, on scalars, vectors and matrices.
    pub fn combine(&mut self, op: BinaryOp, mut left: Value<'a>, mut right: Value<'a>) -> Value<'a> {
        let naga_op = match op {
            BinaryOp::Exp => return self.power(left, right),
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
            BinaryOp::EqEq | BinaryOp::EqEqEq => Naga::Equal,
            _ => Naga::NotEqual,
        };
        if op == BinaryOp::ZeroFillRShift {
            left = self.cast(left, Scalar::U32);
        }
        if matches!(naga_op, Naga::ShiftLeft | Naga::ShiftRight) {
            right = self.cast(right, Scalar::U32);
            // Only WGSL promises to use the low five bits of the amount.
            if right.constant.is_none() {
                let mask = self.number(Scalar::U32, 31.);
                right = self.combine(BinaryOp::BitAnd, right, mask);
            }
        }
        // naga refuses a zero that it sees among the lanes of a divisor.
        if matches!(op, BinaryOp::Div | BinaryOp::Mod)
            && right.constant.is_none()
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
        let ty = crate::frontend::check::result_type(op, left.ty, right.ty).unwrap_or(BOOL);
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

    /// The value of a condition that is known when compiling.
    pub fn truth(&self, condition: &ast::Expr) -> Option<bool> {
        self.fact(syntax::unparenthesized(condition).at()).constant.as_ref().and_then(Const::truth)
    }

    fn logical(&mut self, binary: &'a ast::BinExpr, is_eager: bool) -> Value<'a> {
        // A constant left side that decides the result has made the whole a constant.
        if self.truth(&binary.left).is_some() {
            return self.value(&binary.right);
        }
        let left = self.condition(&binary.left);
        if is_eager {
            let right = self.value(&binary.right);
            return self.combine(binary.op, left, right);
        }
        let result = self.variable("condition", left.clone());
        let evaluate = |body: &mut Self| {
            let right = body.value(&binary.right);
            body.store(&result, right);
        };
        match binary.op {
            BinaryOp::LogicalAnd => self.branch(left, evaluate, |_| {}),
            _ => self.branch(left, |_| {}, evaluate),
        }
        self.load(&result)
    }

    pub fn conditional(&mut self, conditional: &'a ast::CondExpr, fact: &Fact<'a>) -> Value<'a> {
        if let Some(truth) = self.truth(&conditional.test) {
            return Value {
                constant: None,
                ..self.expect(if truth { &conditional.cons } else { &conditional.alt }, fact.ty)
            };
        }
        let condition = self.condition(&conditional.test);
        if matches!(fact.meaning, Meaning::Eager) {
            let (accept, reject) = (self.value(&conditional.cons), self.value(&conditional.alt));
            return self.select(condition, accept, reject);
        }
        let result = self.temporary("chosen", fact.ty);
        let arm = |body: &mut Self, expr| {
            let value = body.expect(expr, fact.ty);
            body.store(&result, value);
        };
        self.branch(condition, |body| arm(body, &conditional.cons), |body| arm(body, &conditional.alt));
        self.load(&result)
    }
}
