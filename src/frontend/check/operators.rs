//! Arithmetic, bitwise and comparison operators.

use super::expr::Typed;
use super::literal::{Hint, is_arithmetic, is_bitwise, is_shift};
use super::{Checker, VarKind};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::constant::{Folded, fold_binary};
use crate::frontend::effects::Root;
use crate::frontend::syntax::At;
use crate::frontend::types::{BOOL, Scalar, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, BinaryOp, UnaryOp};

pub fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::EqEq | BinaryOp::EqEqEq | BinaryOp::NotEq | BinaryOp::NotEqEq)
}

/// The type of `left op right` on scalars, vectors and matrices.
pub fn result_type<'a>(op: BinaryOp, left: Ty<'a>, right: Ty<'a>) -> Option<Ty<'a>> {
    let (scalar, other) = (left.scalar()?, right.scalar()?);
    if is_shift(op) {
        let fits = scalar.is_integer() && other.is_integer() && left.with_scalar(other) == right;
        return fits.then(|| if op == BinaryOp::ZeroFillRShift { left.with_scalar(Scalar::U32) } else { left });
    }
    if scalar != other {
        return None;
    }
    let (is_number, is_matrix) =
        (scalar != Scalar::Bool, matches!(left, Ty::Matrix(..)) || matches!(right, Ty::Matrix(..)));
    match (op, left, right) {
        (BinaryOp::Mul, Ty::Matrix(..), Ty::Scalar(_)) => Some(left),
        (BinaryOp::Mul, Ty::Scalar(_), Ty::Matrix(..)) => Some(right),
        (BinaryOp::Mul, Ty::Matrix(columns, rows, _), Ty::Vector(lanes, _)) => {
            (columns == lanes).then_some(Ty::Vector(rows, scalar))
        }
        (BinaryOp::Mul, Ty::Vector(lanes, _), Ty::Matrix(columns, rows, _)) => {
            (rows == lanes).then_some(Ty::Vector(columns, scalar))
        }
        (BinaryOp::Mul, Ty::Matrix(inner, rows, _), Ty::Matrix(columns, met, _)) => {
            (inner == met).then_some(Ty::Matrix(columns, rows, scalar))
        }
        _ if is_matrix => (left == right && matches!(op, BinaryOp::Add | BinaryOp::Sub)).then_some(left),
        (BinaryOp::Exp, ..) => (left == right && scalar.is_float()).then_some(left),
        (_, Ty::Scalar(_), Ty::Vector(..)) if is_arithmetic(op) => is_number.then_some(right),
        (_, Ty::Vector(..), Ty::Scalar(_)) if is_arithmetic(op) => is_number.then_some(left),
        _ if left != right => None,
        _ if is_arithmetic(op) => is_number.then_some(left),
        (BinaryOp::BitAnd | BinaryOp::BitOr, Ty::Vector(_, Scalar::Bool), _) => Some(left),
        _ if is_bitwise(op) => scalar.is_integer().then_some(left),
        _ => (is_number || is_equality(op)).then(|| left.with_scalar(Scalar::Bool)),
    }
}

fn advice(op: BinaryOp, left: Ty, right: Ty) -> String {
    let advice = match (left.scalar(), right.scalar()) {
        _ if left.absence().is_possible() || right.absence().is_possible() => {
            "it may be absent here; test it first, or give a fallback with `??`"
        }
        _ if left.is_object() || right.is_object() => {
            "operators take numbers, vectors and matrices; use the fields, or a method"
        }
        (Some(Scalar::Bool), Some(Scalar::Bool)) => {
            "use `&&`, `||` and `!==` on booleans, and `&`, `|` or `select` on masks"
        }
        (Some(a), Some(b)) if is_bitwise(op) && (a.is_float() || b.is_float()) => {
            "bit operators take integers; convert with `i32(...)` or `u32(...)`"
        }
        (Some(a), Some(b)) if a != b && !is_shift(op) => {
            let wider = if a.is_float() || b == Scalar::Bool { a } else { b };
            return format!("values never convert by themselves; convert one side to `{}`", wider.name());
        }
        (Some(a), _) if op == BinaryOp::Exp && a.is_integer() => "`**` takes floats; convert with `f32(...)`, or shift",
        _ if matches!(left, Ty::Matrix(..)) || matches!(right, Ty::Matrix(..)) => {
            "matrices have `+`, `-` and `*`; in a product the columns on the left must equal the rows on the right"
        }
        (Some(_), Some(_)) => "give both sides the same lanes, with a constructor such as `vec3(x)` or a swizzle",
        _ => "this operator takes numbers",
    };
    advice.into()
}

impl<'a> Checker<'a, '_> {
    pub(super) fn folded(&mut self, ty: Ty<'a>, span: Span, value: Option<Folded>) -> Typed<'a> {
        match value.transpose() {
            Ok(constant) => Typed::constant(ty, span, constant),
            Err(_) => {
                let message = format!("this constant has no value in `{}`", self.show(ty));
                self.fail(
                    Code::BadConstant,
                    span,
                    message,
                    "it is too large, or its arguments are outside the function's domain",
                )
            }
        }
    }

    pub(super) fn unary(&mut self, unary: &'a ast::UnaryExpr, hint: Hint<'a>) -> Typed<'a> {
        let (op, span) = (unary.op, unary.at());
        let operand = match op {
            UnaryOp::Minus | UnaryOp::Plus => self.value(&unary.arg, hint),
            UnaryOp::Tilde => self.value(&unary.arg, hint.or_integer()),
            UnaryOp::Bang => {
                let operand = self.value(&unary.arg, Hint::None);
                self.assume_tested(&operand, BOOL);
                let split = self.frame.split.take().filter(|(tested, ..)| *tested == operand.span);
                self.frame.split = split.map(|(_, holds, fails)| (span, fails, holds));
                operand
            }
            UnaryOp::Void => {
                return self.fail(
                    Code::JavaScriptOnly,
                    span,
                    "a shader has no `void` operator",
                    "write the call alone, or `undefined`",
                );
            }
            _ => {
                return self.fail(
                    Code::JavaScriptOnly,
                    span,
                    format!("a shader has no `{op}`"),
                    "types and fields are fixed when compiling; test an optional with `!== undefined`",
                );
            }
        };
        let (fits, help) = match (op, operand.ty.scalar()) {
            _ if operand.ty.is_error() => return operand,
            (UnaryOp::Bang, scalar) => (
                scalar == Some(Scalar::Bool),
                "there is no truthiness; compare it, as in `x === 0` or `x === undefined`",
            ),
            (UnaryOp::Tilde, scalar) => (scalar.is_some_and(Scalar::is_integer), "`~` takes an integer"),
            (UnaryOp::Minus, Some(Scalar::U32)) => (false, "convert with `i32(...)` first, or write `0 - x` to wrap"),
            (_, scalar) => (scalar.is_some_and(|scalar| scalar != Scalar::Bool), "it takes a number"),
        };
        if !fits {
            return self.fail(Code::Mismatch, span, format!("`{op}` cannot take `{}`", self.show(operand.ty)), help);
        }
        let value = operand.constant.map(|value| value.unary(op, operand.ty));
        Typed { inferred: operand.inferred, ..self.folded(operand.ty, span, value) }
    }

    pub(super) fn binary(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Typed<'a> {
        let (op, span) = (binary.op, binary.at());
        let hint = match op {
            BinaryOp::LogicalAnd | BinaryOp::LogicalOr => return self.logical(binary),
            BinaryOp::NullishCoalescing => return self.coalesce(binary, hint),
            BinaryOp::In | BinaryOp::InstanceOf => {
                return self.fail(
                    Code::JavaScriptOnly,
                    span,
                    format!("a shader has no `{op}`"),
                    "a value carries no type at run time; keep an enum field that says what it is",
                );
            }
            BinaryOp::Exp => {
                hint.ty().filter(|ty| ty.scalar().is_some_and(Scalar::is_float)).map_or(Hint::None, Hint::Type)
            }
            BinaryOp::ZeroFillRShift => Hint::Integer,
            _ if is_bitwise(op) => hint.or_integer(),
            _ if is_arithmetic(op) => hint,
            _ => Hint::None,
        };
        let (left, right) = if is_shift(op) {
            (self.value(&binary.left, hint), self.value(&binary.right, Hint::Integer))
        } else if self.second_leads(&binary.left, &binary.right) {
            let start = self.mark();
            let right = self.value(&binary.right, hint);
            let middle = self.mark();
            let left = self.value(&binary.left, self.hint_beside(&right, hint));
            self.spend(self.mark() - start, Cost::Glance);
            self.frame.instance.trace.events[start..].rotate_left(middle - start);
            (left, right)
        } else {
            let left = self.value(&binary.left, hint);
            let hint = self.hint_beside(&left, hint);
            (left, self.value(&binary.right, hint))
        };
        if is_equality(op) && !(left.ty.scalar().is_some() && right.ty.scalar().is_some()) {
            return self.compare_others(op, left, right, span);
        }
        match op {
            BinaryOp::Lt | BinaryOp::GtEq => self.refuse_sign_test(&binary.left, &left, &right, span),
            BinaryOp::Gt | BinaryOp::LtEq => self.refuse_sign_test(&binary.right, &right, &left, span),
            _ => {}
        }
        self.combine(op, &left, &right, span, self.frame.in_update)
    }

    /// `i - 1 < 0` and `i >= 0` expect a number that can go below zero, as JavaScript's can.
    fn refuse_sign_test(&mut self, written: &ast::Expr, tested: &Typed<'a>, bound: &Typed<'a>, span: Span) {
        if tested.ty != Ty::Scalar(Scalar::U32) || tested.constant.is_some() || bound.number() != Some(0.) {
            return;
        }
        let is_difference =
            crate::frontend::syntax::unparenthesized(written).as_bin().is_some_and(|binary| binary.op == BinaryOp::Sub);
        let root = tested.place.as_ref().filter(|place| place.path.is_empty()).map(|place| place.root);
        let is_counter =
            matches!(root, Some(Root::Var(id)) if matches!(self.out.vars[id].kind, VarKind::Let | VarKind::Counter));
        if tested.inferred || is_difference || is_counter {
            self.error(Code::Mismatch, span, "this tests the sign of a `u32`, which wraps around and is never below 0")
                .help("count with `i32`, as in `let i = i32(xs.length) - 1`, or test before subtracting");
        }
    }

    /// The hint for the peer of `leader`. One that is `f32` only for lack of news gives none.
    pub(super) fn hint_beside(&self, leader: &Typed<'a>, outer: Hint<'a>) -> Hint<'a> {
        let is_undecided = leader.inferred && leader.ty == crate::frontend::types::F32;
        match outer {
            Hint::Type(ty) if ty.scalar() == leader.ty.scalar() && ty.scalar().is_some() => outer,
            _ if is_undecided => Hint::None,
            _ => Hint::beside(leader),
        }
    }

    /// Types and folds `left op right`. `may_truncate` exempts a `/` from the rule on inferred integers.
    pub(super) fn combine(
        &mut self,
        op: BinaryOp,
        left: &Typed<'a>,
        right: &Typed<'a>,
        span: Span,
        may_truncate: bool,
    ) -> Typed<'a> {
        if left.ty.is_error() || right.ty.is_error() {
            return Typed::error(span);
        }
        let Some(ty) = result_type(op, left.ty, right.ty) else {
            let message = format!("`{op}` cannot take `{}` and `{}`", self.show(left.ty), self.show(right.ty));
            let failed = self.fail(Code::Mismatch, span, message, advice(op, left.ty, right.ty));
            self.offer_cast(op, left, right);
            return failed;
        };
        let known = right.constant.as_ref().map(|value| value.fitted(right.ty)).unwrap_or_default();
        // A branch that a constant drops may be what guards against these.
        let is_undefined = is_shift(op) && known.iter().any(|amount| !(0.0..32.).contains(amount))
            || matches!(op, BinaryOp::Div | BinaryOp::Mod) && known.contains(&0.);
        if is_undefined && !self.frame.flow.reachable && self.frame.function.is_some() {
            return Typed::new(ty, span);
        }
        if is_undefined && is_shift(op) {
            return self.fail(Code::Mismatch, right.span, "a shift moves by 0 to 31 bits", "use a smaller amount");
        }
        if is_undefined {
            return self.fail(
                Code::Mismatch,
                right.span,
                "this divisor is zero",
                "a GPU need not have infinities; use a large number such as `1e30`",
            );
        }
        let inferred = left.inferred && (right.inferred || is_shift(op));
        let is_exact = left.number().zip(right.number()).is_some_and(|(a, b)| a % b == 0.);
        if op == BinaryOp::Div && ty.is_integer() && inferred && !is_exact && !may_truncate {
            let [text, divisor] = [left, right].map(|side| self.quote(side.span).unwrap_or("..."));
            let float =
                |text: &str| if text.parse::<u32>().is_ok() { format!("{text}.") } else { format!("f32({text})") };
            let fraction = format!("{} / {}", float(text), float(divisor));
            let help = format!(
                "write `{fraction}` for a fraction; to truncate, declare an operand `{0}` or write `{0}({text})`",
                self.show(ty)
            );
            return self.fail(
                Code::Mismatch,
                span,
                "this `/` would truncate, although neither operand is declared an integer",
                help,
            );
        }
        let value = left
            .constant
            .as_ref()
            .zip(right.constant.as_ref())
            .map(|(a, b)| fold_binary(op, (a, left.ty), (b, right.ty), ty));
        Typed { inferred: inferred && ty != BOOL, ..self.folded(ty, span, value) }
    }

    /// Adds a fix to the last error, if making its integer side a float would mend it.
    fn offer_cast(&mut self, op: BinaryOp, left: &Typed<'a>, right: &Typed<'a>) {
        let (integer, float) =
            if left.ty.scalar().is_some_and(Scalar::is_integer) { (left, right) } else { (right, left) };
        let Some(scalar) =
            float.ty.scalar().filter(|scalar| scalar.is_float() && !(float.inferred && float.constant.is_some()))
        else {
            return;
        };
        let cast = integer.ty.with_scalar(scalar);
        if let (Some(text), Some(_)) = (self.quote(integer.span), result_type(op, cast, float.ty)) {
            let replacement = format!("{}({text})", self.show(cast));
            if let Some(error) = self.frame.instance.report.0.last_mut() {
                error
                    .help(format!("values never convert by themselves; write `{replacement}`"))
                    .fix(integer.span, replacement);
            }
        }
    }
}
