//! Arithmetic, bitwise and ordering operators.

use super::literal::{Hint, is_beyond_single};
use super::places::Storage;
use crate::frontend::builtins::Helper;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed, Typing};
use crate::frontend::constant::{Const, Folded, fold_binary, fold_plain};
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::tree::{Effects, Kind, VarKind};
use crate::frontend::types::{BOOL, BinaryOp, F32, PLAIN, Plain, Scalar, Ty, U32, UnaryOp};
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

/// How a number that is computed from `operands` came by its type.
pub fn typing_of<'t, 'a: 't>(operands: impl IntoIterator<Item = &'t Typed<'a>>) -> Typing {
    let mut typings = operands.into_iter().filter(|operand| !operand.ty.is_plain()).map(|operand| operand.typing);
    let first = typings.next().unwrap_or(Typing::Literal);
    if typings.all(|typing| typing == first) { first } else { Typing::Declared }
}

impl<'a> Checker<'a, '_> {
    pub fn unary(&mut self, unary: &'a ast::UnaryExpr, hint: Hint<'a>) -> Typed<'a> {
        let (written, span) = (unary.op, unary.at());
        let operand = match written {
            ast::UnaryOp::Void => return self.refuse(errors::void_operator(span)),
            ast::UnaryOp::TypeOf | ast::UnaryOp::Delete => {
                return self.refuse(errors::reflection_operator(span, written.as_str()));
            }
            _ => self.value(&unary.arg, hint),
        };
        let op = match (written, operand.ty, operand.ty.scalar()) {
            (_, Ty::Error, _) => return Typed::error(span),
            (ast::UnaryOp::Plus, BOOL, _) => return self.as_plain(operand),
            (ast::UnaryOp::Plus, ty, scalar)
                if ty.is_plain() || scalar.is_some_and(|scalar| scalar != Scalar::Bool) =>
            {
                return Typed { access: Access::Nothing, ..operand };
            }
            (ast::UnaryOp::Tilde, Ty::Plain(_) | Ty::Scalar(Scalar::F32 | Scalar::F16), _) => {
                let (operand, ones) = (self.as_plain(operand), self.literal(PLAIN, span, Const::Number(-1.)));
                return self.plain_binary(self.operation(ast::BinaryOp::BitXor, span), operand, ones);
            }
            (ast::UnaryOp::Minus, Ty::Plain(_), _) => return self.negated(operand, span),
            (ast::UnaryOp::Tilde, _, Some(scalar)) if scalar.is_integer() => UnaryOp::BitNot,
            (ast::UnaryOp::Minus, _, Some(scalar)) if scalar != Scalar::Bool && !scalar.is_unsigned() => {
                UnaryOp::Negate
            }
            (_, ty, _) => return self.refuse(errors::bad_operand(span, written.as_str(), (ty, &self.show(ty)))),
        };
        let value = operand.constant.map(|value| value.unary(op, operand.ty));
        Typed { typing: operand.typing, ..self.folded_node(Kind::Unary(op, operand.node), operand.ty, span, value) }
    }

    /// `-operand`, for a plain number.
    pub fn negated(&mut self, operand: Typed<'a>, span: Span) -> Typed<'a> {
        let Ty::Plain(plain) = operand.ty else { return Typed::error(span) };
        let value = operand.number().map(|value| Const::plain(-value));
        self.known_node(Kind::Unary(UnaryOp::Negate, operand.node), Ty::Plain(plain.with(plain)), span, value)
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
    pub fn binary(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Typed<'a> {
        let operation = match binary.op {
            ast::BinaryOp::NullishCoalescing => return self.coalesce(binary, hint),
            ast::BinaryOp::In | ast::BinaryOp::InstanceOf => {
                return self.refuse(errors::type_test_operator(binary.at(), binary.op.as_str()));
            }
            op => self.operation(op, binary.at()),
        };
        let hint = if operation.op.is_comparison() { Hint::None } else { hint };
        // These take their type from the other side, and run nothing.
        let needs_type = |side| syntax::bigint(side).is_some() || NumberLiteral::of(side).is_some_and(is_beyond_single);
        let is_swapped = needs_type(&binary.left) && !needs_type(&binary.right) && !operation.op.is_shift();
        let (first, second) = if is_swapped { (&binary.right, &binary.left) } else { (&binary.left, &binary.right) };
        let first = self.value(first, hint);
        let second = self.value(second, if first.ty.is_plain() { hint } else { Hint::Type(first.ty) });
        let (left, right) = if is_swapped { (second, first) } else { (first, second) };
        match operation.op {
            BinaryOp::Lt | BinaryOp::GtEq => self.refuse_sign_test(&left, &right, operation.span),
            BinaryOp::Gt | BinaryOp::LtEq => self.refuse_sign_test(&right, &left, operation.span),
            _ => {}
        }
        self.combine(operation, left, right)
    }

    /// `i - 1 < 0`, `i >= 0` and `i > -1` expect a number that can go below zero, as JavaScript's can.
    fn refuse_sign_test(&mut self, smaller: &Typed<'a>, larger: &Typed<'a>, span: Span) {
        let tested = match (smaller.number(), larger.number()) {
            // `u32(0)` shows that the author knows.
            (None, Some(0.)) if !self.request.sources.text(larger.span).ends_with(')') => smaller,
            (Some(-1.), None) => larger,
            _ => return,
        };
        if !matches!(tested.ty, Ty::Scalar(scalar) if scalar.is_unsigned()) {
            return;
        }
        let is_difference = matches!(self.kind(tested.node), Kind::Binary(BinaryOp::Sub, ..));
        let is_counter =
            matches!(self.storage(tested.node), (Storage::Var(id), true) if self.out.vars[id].kind == VarKind::Let);
        if tested.typing == Typing::Adopted || is_difference || is_counter {
            let error = if span.is_built_in() { errors::order_is_unsigned } else { errors::sign_test_of_unsigned };
            self.report(error(span));
        }
    }

    /// Types and folds `left op right`.
    pub fn combine(&mut self, operation: Operation, left: Typed<'a>, right: Typed<'a>) -> Typed<'a> {
        let (op, typing) = (operation.op, typing_of([&left, &right]));
        let is_float = |side: &Typed| matches!(side.ty, Ty::Scalar(Scalar::F32 | Scalar::F16));
        let counts_as_plain = |side: &Typed| {
            side.ty.is_plain()
                || op.is_bitwise() && is_float(side)
                || op == BinaryOp::Div && side.typing == Typing::Adopted
        };
        // A shift's amount has no say in its type, except that only a `u32` holds `0x80000000`.
        let is_plain_shift = op.is_shift()
            && counts_as_plain(&left)
            && right.ty.is_integer()
            && !(right.ty == U32 && left.number().is_some_and(|value| value > i32::MAX.into()));
        if counts_as_plain(&left) && counts_as_plain(&right) || is_plain_shift {
            let (left, right) = (self.as_plain(left), self.as_plain(right));
            return self.plain_binary(operation, left, right);
        }
        // `flags & TOP` is a `u32` here and signed in JavaScript, so only their bits make it equal `TOP`.
        let (left_ty, right_ty) = (left.ty, right.ty);
        let (left, right) = if op.is_equality() {
            (self.as_flags(left, right_ty), self.as_flags(right, left_ty))
        } else {
            (left, right)
        };
        if self.needs_exact_values(op, &left, &right) {
            return self.by_exact_values(operation, left, right);
        }
        if op == BinaryOp::Div
            && left.ty == U32
            && right.number().is_some_and(|value| value >= i32::MAX.into())
            && left.constant.is_none()
        {
            self.report(errors::quotient_is_all_but_zero(operation.span, self.quote(left.span)));
        }
        let left = self.beside(op, left, &right, false);
        let right = self.beside(op, right, &left, true);
        Typed { typing, ..self.declared_binary(operation, &left, &right) }
    }

    /// Whether a plain number stands beside an integer that may not hold it, and that would show.
    fn needs_exact_values(&self, op: BinaryOp, left: &Typed<'a>, right: &Typed<'a>) -> bool {
        let (plain, Ty::Scalar(scalar)) = (if left.ty.is_plain() { (left, right.ty) } else { (right, left.ty) }) else {
            return false;
        };
        let fits =
            plain.number().is_some_and(|value| scalar.holds(value)) || self.is_unsigned(plain) && scalar == Scalar::U32;
        let would_show = op.is_comparison() || scalar == Scalar::U32 && matches!(op, BinaryOp::Div | BinaryOp::Mod);
        plain.ty.is_plain() && Ty::Scalar(scalar).is_integer() && !fits && would_show
    }

    fn by_exact_values(&mut self, operation: Operation, left: Typed<'a>, right: Typed<'a>) -> Typed<'a> {
        let is_unsigned_remainder = operation.op == BinaryOp::Mod && left.ty == U32;
        let truncates = operation.op.is_comparison() && typing_of([&left, &right]) != Typing::Adopted;
        // No `u32` reaches such a divisor, so only the fraction can be meant.
        let is_scaled_down = right.number().is_some_and(|value| value > u32::MAX.into());
        let [left, right] = [left, right].map(|side| {
            let side = if truncates { self.truncated(side) } else { side };
            self.as_plain(side)
        });
        let result = self.plain_binary(operation, left, right);
        if is_unsigned_remainder && result.ty.is_plain() {
            self.exactly_to(result, Scalar::U32)
        } else if is_scaled_down {
            result
        } else {
            self.truncated(result)
        }
    }

    /// `side`, in the type that it takes beside a `peer`.
    fn beside(&mut self, op: BinaryOp, side: Typed<'a>, peer: &Typed<'a>, is_right: bool) -> Typed<'a> {
        let Some(scalar) = peer.ty.scalar() else { return side };
        if scalar == Scalar::F64 {
            return self.widened(side);
        }
        if scalar.is_long_or_short() && side.ty.is_plain() {
            return self.beside_long_or_short(op, side, scalar, is_right);
        }
        if op.is_bitwise() && !op.is_shift() && self.is_mere_bits(&side, scalar) {
            return self.as_bits(side, scalar);
        }
        if op.is_bitwise() && side.ty == F32 && scalar.is_integer() && !scalar.is_long_or_short() {
            return self.bits_of(side, scalar);
        }
        if !side.ty.is_plain() || !scalar.is_integer() {
            return self.adapt(side, scalar);
        }
        let is_negative = side.number().is_some_and(|value| value < 0. && Scalar::I32.holds(value));
        match op {
            // A constant amount keeps its value, so that one out of range is seen.
            _ if op.is_shift() && is_right && side.constant.is_some() => self.plain_to(side, Scalar::I32),
            _ if op.is_bitwise() => self.bits_of(side, scalar),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul if is_negative => self.wrapped_to(side, scalar),
            _ if peer.typing == Typing::Adopted => self.exactly_to(side, scalar),
            BinaryOp::Add | BinaryOp::Sub => self.plain_to(side, scalar),
            _ if op.is_comparison() => self.plain_to(side, scalar),
            _ => self.exactly_to(side, scalar),
        }
    }

    /// The plain number `side`, beside an integer of 64 or 16 bits.
    fn beside_long_or_short(&mut self, op: BinaryOp, side: Typed<'a>, scalar: Scalar, is_right: bool) -> Typed<'a> {
        // `~7` has ones all the way up. Another negative pattern, such as `1 << 31`, is not meant to.
        let is_complement = matches!(self.kind(side.node), Kind::Binary(BinaryOp::BitXor, _, ones) if self.tree().number(ones) == Some(-1.));
        let is_negative =
            side.number().is_some_and(|value| value < 0. && scalar.unsigned().holds(-value) && value.fract() == 0.);
        match op {
            _ if op.is_shift() && is_right => self.beside(op, side, &Typed::stand_in(U32, Span::default()), true),
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul if is_negative => self.wrapped_to(side, scalar),
            _ if op.is_bitwise() && is_negative && is_complement => self.wrapped_to(side, scalar),
            _ => self.exactly_to(side, scalar),
        }
    }

    /// `left op right` as JavaScript computes it.
    pub fn plain_binary(&mut self, operation: Operation, left: Typed<'a>, right: Typed<'a>) -> Typed<'a> {
        let (Ty::Plain(a), Ty::Plain(b), op) = (left.ty, right.ty, operation.op) else {
            return Typed::error(operation.span);
        };
        let [left, right] = [left, right].map(|side| if op.is_bitwise() { self.truncated(side) } else { side });
        let ty = match op {
            _ if op.is_comparison() => BOOL,
            _ if op.is_bitwise() => Ty::Plain(Plain::Bits),
            _ => Ty::Plain(a.with(b)),
        };
        if matches!(op, BinaryOp::Div | BinaryOp::Mod | BinaryOp::Exp) && right.constant.is_none() {
            // A condition may be guarding what the CPU executor would report.
            self.involves(Effects::WORK);
        }
        let value = left.number().zip(right.number()).map(|(a, b)| fold_plain(op, a, b));
        self.binary_node(operation, [&left, &right], ty, value)
    }

    fn declared_binary(&mut self, operation: Operation, left: &Typed<'a>, right: &Typed<'a>) -> Typed<'a> {
        let Operation { op, written, span, .. } = operation;
        if left.ty.is_error() || right.ty.is_error() {
            return Typed::error(span);
        }
        let Some(ty) = op.result_type(left.ty, right.ty) else {
            let (shown, cast) = ([left, right].map(|side| self.show(side.ty)), self.mending_cast(op, left, right));
            let (left, right) = ((left.ty, &*shown[0]), (right.ty, &*shown[1]));
            return self.refuse(errors::bad_operands(span, written.as_str(), left, right, cast));
        };
        let constants = left.constant.as_ref().zip(right.constant.as_ref());
        let value = constants.map(|(a, b)| fold_binary(op, (a, left.ty), (b, right.ty), ty));
        if left.ty.is_double() && value.is_none() {
            if op == BinaryOp::Exp && right.number() != Some(2.) {
                return self.refuse(errors::power_of_double(span));
            }
            self.involves(Effects::WORK);
        }
        if let (BinaryOp::Exp, None, Some(scalar)) = (op, &value, ty.scalar()) {
            let [base, exponent] = [left, right].map(|side| side.constant.as_ref().map(Const::numbers));
            let helper = Helper::for_power(scalar, base.as_deref(), exponent.as_deref());
            helper.into_iter().for_each(|helper| _ = self.out.helpers.entry(helper).or_default());
        }
        self.binary_node(operation, [left, right], ty, value)
    }

    /// Refuses a right operand that is a constant for which the operator has no value.
    fn binary_node(
        &mut self,
        operation: Operation,
        [left, right]: [&Typed<'a>; 2],
        ty: Ty<'a>,
        value: Option<Folded>,
    ) -> Typed<'a> {
        let Operation { op, span, is_reachable, .. } = operation;
        let bits = left.ty.scalar().map_or(32, Scalar::bits);
        let any_lane = |is_bad: &dyn Fn(&f64) -> bool| {
            right.constant.as_ref().is_some_and(|known| known.fitted(right.ty).iter().any(is_bad))
        };
        let kind = Kind::Binary(op, left.node, right.node);
        let error = match op {
            BinaryOp::Div | BinaryOp::Mod if any_lane(&|divisor| *divisor == 0.) => {
                errors::division_by_zero(right.span)
            }
            _ if op.is_shift() && any_lane(&|amount| !(0.0..bits.into()).contains(amount)) => {
                errors::shift_out_of_range(right.span, bits - 1)
            }
            _ => return self.folded_node(kind, ty, span, value),
        };
        if is_reachable || self.frame.function.is_none() { self.refuse(error) } else { self.node(kind, ty, span) }
    }

    /// The integer side and its conversion to a float, if that would let `op` take both and the
    /// result has to be a float. A sum may have been meant as an integer, which a float would round.
    fn mending_cast(&self, op: BinaryOp, left: &Typed<'a>, right: &Typed<'a>) -> Option<(Span, String)> {
        let (integer, float) =
            if left.ty.scalar().is_some_and(Scalar::is_integer) { (left, right) } else { (right, left) };
        let is_fraction = float.number().is_some_and(|value| value.fract() != 0.);
        let scalar = float.ty.scalar().filter(|scalar| *scalar == Scalar::F32);
        let cast =
            integer.ty.with_scalar(scalar.filter(|_| is_fraction || matches!(op, BinaryOp::Mul | BinaryOp::Div))?);
        let text = self.quote(integer.span).filter(|_| cast != integer.ty)?;
        op.result_type(cast, float.ty).map(|_| (integer.span, format!("{}({text})", self.show(cast))))
    }
}
