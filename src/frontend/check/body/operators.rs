//! Arithmetic, bitwise and ordering operators.

use super::literal::Hint;
use super::open::{Form, Operand, Rank};
use super::places::Storage;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::fold_binary;
use crate::frontend::errors;
use crate::frontend::syntax::At;
use crate::frontend::tree::{Kind, VarKind};
use crate::frontend::types::{BOOL, BinaryOp, Scalar, U32, UnaryOp};
use crate::source::Span;
use swc_ecma_ast as ast;

/// A binary operator where it stands.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: BinaryOp,
    pub written: ast::BinaryOp,
    pub span: Span,
    /// Whether it can run. A branch that a constant drops may be what guards a zero divisor.
    is_reachable: bool,
}

/// What an operator passes on to its operands of the hint for its result.
fn operand_hint(op: BinaryOp, hint: Hint) -> Hint {
    match op {
        BinaryOp::Exp => {
            hint.ty().filter(|ty| ty.scalar().is_some_and(Scalar::is_float)).map_or(Hint::None, Hint::Type)
        }
        BinaryOp::ZeroFillRShift => Hint::Integer,
        _ if op.is_bitwise() => hint.or_integer(),
        _ if op.is_arithmetic() => hint,
        _ => Hint::None,
    }
}

fn unary_hint(op: ast::UnaryOp, hint: Hint) -> Hint {
    if op == ast::UnaryOp::Tilde { hint.or_integer() } else { hint }
}

impl<'a> Checker<'a, '_> {
    pub fn unary(&mut self, unary: &'a ast::UnaryExpr, hint: Hint<'a>) -> Operand<'a> {
        let (op, span) = (unary.op, unary.at());
        match op {
            ast::UnaryOp::Void => return self.refuse(errors::void_operator(span)).into(),
            ast::UnaryOp::TypeOf | ast::UnaryOp::Delete => {
                return self.refuse(errors::reflection_operator(span, op.as_str())).into();
            }
            _ => {}
        }
        let operand = self.open_value(&unary.arg, unary_hint(op, hint));
        match operand.rank().max(if op == ast::UnaryOp::Tilde { Rank::Integer } else { Rank::Any }) {
            Rank::Typed => self.settle_unary(op, operand, span, hint).into(),
            rank => Operand::open(rank, span, Form::Unary(op, Box::new(operand))),
        }
    }

    pub fn settle_unary(
        &mut self,
        written: ast::UnaryOp,
        operand: Operand<'a>,
        span: Span,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let operand = self.settle_value(operand, unary_hint(written, hint));
        let op = match (written, operand.ty.scalar()) {
            _ if operand.ty.is_error() => return Typed::error(span),
            (ast::UnaryOp::Bang, Some(Scalar::Bool)) => UnaryOp::Not,
            (ast::UnaryOp::Tilde, Some(Scalar::I32 | Scalar::U32)) => UnaryOp::BitNot,
            (ast::UnaryOp::Minus, Some(Scalar::I32 | Scalar::F32 | Scalar::F16)) => UnaryOp::Negate,
            (ast::UnaryOp::Plus, Some(scalar)) if scalar != Scalar::Bool => {
                return Typed { span, access: Access::Nothing, ..operand };
            }
            _ => return self.refuse(errors::bad_operand(span, written.as_str(), (operand.ty, &self.show(operand.ty)))),
        };
        let value = operand.constant.map(|value| value.unary(op, operand.ty));
        Typed { inferred: operand.inferred, ..self.folded_node(Kind::Unary(op, operand.node), operand.ty, span, value) }
    }

    /// `written` is an operator that evaluates both its operands.
    pub fn operation(&self, written: ast::BinaryOp, span: Span) -> Operation {
        use ast::BinaryOp as Written;
        let op = match written {
            Written::Add => BinaryOp::Add,
            Written::Sub => BinaryOp::Sub,
            Written::Mul => BinaryOp::Mul,
            Written::Div => BinaryOp::Div,
            Written::Mod => BinaryOp::Mod,
            Written::Exp => BinaryOp::Exp,
            Written::BitAnd => BinaryOp::BitAnd,
            Written::BitOr => BinaryOp::BitOr,
            Written::BitXor => BinaryOp::BitXor,
            Written::LShift => BinaryOp::LShift,
            Written::RShift => BinaryOp::RShift,
            Written::ZeroFillRShift => BinaryOp::ZeroFillRShift,
            Written::Lt => BinaryOp::Lt,
            Written::LtEq => BinaryOp::LtEq,
            Written::Gt => BinaryOp::Gt,
            Written::GtEq => BinaryOp::GtEq,
            Written::EqEq | Written::EqEqEq => BinaryOp::Equal,
            Written::NotEq | Written::NotEqEq => BinaryOp::NotEqual,
            Written::LogicalAnd
            | Written::LogicalOr
            | Written::NullishCoalescing
            | Written::In
            | Written::InstanceOf => {
                unreachable!("`{written}` has a check of its own")
            }
        };
        Operation { op, written, span, is_reachable: self.frame.flow.reachable }
    }

    /// Any binary operator that does not narrow.
    pub fn binary(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Operand<'a> {
        let span = binary.at();
        let operation = match binary.op {
            ast::BinaryOp::NullishCoalescing => return self.coalesce(binary, hint).into(),
            ast::BinaryOp::In | ast::BinaryOp::InstanceOf => {
                return self.refuse(errors::type_test_operator(span, binary.op.as_str())).into();
            }
            op => self.operation(op, span),
        };
        let (op, inner) = (operation.op, operand_hint(operation.op, hint));
        let left = self.open_value(&binary.left, inner);
        let right = match &left {
            _ if op.is_shift() => self.value(&binary.right, Hint::Integer).into(),
            Operand::Typed(left) => self.open_value(&binary.right, self.hint_beside(left, inner)),
            Operand::Open(_) => self.open_value(&binary.right, inner),
        };
        let rank = match op {
            BinaryOp::ZeroFillRShift => Rank::Typed,
            _ if op.is_shift() => left.rank().max(Rank::Integer),
            _ if op.is_bitwise() => left.rank().max(right.rank()).max(Rank::Integer),
            _ if op.is_arithmetic() => left.rank().max(right.rank()),
            _ => Rank::Typed,
        };
        match rank {
            Rank::Typed => self.settle_binary(operation, [left, right], hint).into(),
            _ => Operand::open(rank, span, Form::Binary(operation, Box::new([left, right]))),
        }
    }

    /// Settles the firmer of two operands, and then the other beside it.
    pub fn settle_peers(&mut self, [left, right]: [Operand<'a>; 2], hint: Hint<'a>) -> [Typed<'a>; 2] {
        if left.follows(&right) {
            let right = self.settle_value(right, hint);
            [self.settle_value(left, self.hint_beside(&right, hint)), right]
        } else {
            let left = self.settle_value(left, hint);
            let right = self.settle_value(right, self.hint_beside(&left, hint));
            [left, right]
        }
    }

    pub fn settle_binary(&mut self, operation: Operation, operands: [Operand<'a>; 2], hint: Hint<'a>) -> Typed<'a> {
        let hint = operand_hint(operation.op, hint);
        let [left, right] = match operation.op.is_shift() {
            true => operands.map(|operand| self.settle_value(operand, hint)),
            false => self.settle_peers(operands, hint),
        };
        match operation.op {
            BinaryOp::Lt | BinaryOp::GtEq => self.refuse_sign_test(&left, &right, operation.span),
            BinaryOp::Gt | BinaryOp::LtEq => self.refuse_sign_test(&right, &left, operation.span),
            _ => {}
        }
        self.combine(operation, &left, &right)
    }

    /// `i - 1 < 0` and `i >= 0` expect a number that can go below zero, as JavaScript's can.
    fn refuse_sign_test(&mut self, tested: &Typed<'a>, bound: &Typed<'a>, span: Span) {
        if tested.ty != U32 || tested.constant.is_some() || bound.number() != Some(0.) {
            return;
        }
        let is_difference = matches!(self.kind(tested.node), Kind::Binary(BinaryOp::Sub, ..));
        let is_counter =
            matches!(self.storage(tested.node), (Storage::Var(id), true) if self.out.vars[id].kind == VarKind::Let);
        if tested.inferred || is_difference || is_counter {
            self.report(errors::sign_test_of_unsigned(span));
        }
    }

    /// Types and folds `left op right`.
    pub fn combine(&mut self, operation: Operation, left: &Typed<'a>, right: &Typed<'a>) -> Typed<'a> {
        let Operation { op, written, span, is_reachable } = operation;
        if left.ty.is_error() || right.ty.is_error() {
            return Typed::error(span);
        }
        let Some(ty) = op.result_type(left.ty, right.ty) else {
            let (shown, cast) = ([left, right].map(|side| self.show(side.ty)), self.mending_cast(op, left, right));
            let (left, right) = ((left.ty, &*shown[0]), (right.ty, &*shown[1]));
            return self.refuse(errors::bad_operands(span, written.as_str(), left, right, cast));
        };
        let kind = Kind::Binary(op, left.node, right.node);
        let any_lane = |is_bad: fn(&f64) -> bool| {
            right.constant.as_ref().is_some_and(|value| value.fitted(right.ty).iter().any(is_bad))
        };
        let undefined = match op {
            BinaryOp::Div | BinaryOp::Mod if any_lane(|divisor| *divisor == 0.) => {
                Some(errors::division_by_zero(right.span))
            }
            _ if op.is_shift() && any_lane(|amount| !(0.0..32.).contains(amount)) => {
                Some(errors::shift_out_of_range(right.span))
            }
            _ => None,
        };
        if let Some(error) = undefined {
            return if is_reachable || self.frame.function.is_none() {
                self.refuse(error)
            } else {
                self.node(kind, ty, span)
            };
        }
        let inferred = left.inferred && (right.inferred || op.is_shift());
        let is_exact = || left.number().zip(right.number()).is_some_and(|(a, b)| a % b == 0.);
        if op == BinaryOp::Div
            && ty.is_integer()
            && inferred
            && !is_exact()
            && !self.frame.loop_update.contains(span.start)
        {
            let operands = [left, right].map(|side| self.quote(side.span));
            return self.refuse(errors::division_would_truncate(span, operands, &self.show(ty)));
        }
        let constants = left.constant.as_ref().zip(right.constant.as_ref());
        let value = constants.map(|(a, b)| fold_binary(op, (a, left.ty), (b, right.ty), ty));
        Typed { inferred: inferred && ty != BOOL, ..self.folded_node(kind, ty, span, value) }
    }

    /// The integer side and its conversion to a float, if that would let `op` take both.
    fn mending_cast(&self, op: BinaryOp, left: &Typed<'a>, right: &Typed<'a>) -> Option<(Span, String)> {
        let (integer, float) =
            if left.ty.scalar().is_some_and(Scalar::is_integer) { (left, right) } else { (right, left) };
        let is_literal = float.inferred && float.constant.is_some();
        let cast = integer.ty.with_scalar(float.ty.scalar().filter(|scalar| scalar.is_float() && !is_literal)?);
        let text = self.quote(integer.span)?;
        op.result_type(cast, float.ty).map(|_| (integer.span, format!("{}({text})", self.show(cast))))
    }
}
