//! Operations that a target leaves undefined, or gets wrong, at the ends of their range.

use super::toolkit::{Code, Editor, Expr, Number, On, Rule};
use naga::{
    BinaryOperator as Op, Expression, Literal, MathFunction as M, Scalar, ScalarKind, Statement, SubgroupOperation,
};

/// naga guards an integer divisor for every target but GLSL. `x / 0` is `x`, and `x % 0` is 0.
pub const GUARD_DIVISORS: Rule = Rule::Value(On::OPERATOR, may_trap, guard_divisor);

fn may_trap(code: &Code, expr: Expr) -> bool {
    let Expression::Binary { op: Op::Divide | Op::Modulo, right, .. } = code[expr] else { return false };
    let is_safe = |lane: &Literal| !matches!(lane, Literal::U32(0) | Literal::I32(0 | -1));
    matches!(code.ty(expr).scalar(), Some(Scalar::I32 | Scalar::U32))
        && !code.literals(right).is_some_and(|lanes| lanes.iter().all(is_safe))
}

fn guard_divisor(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::Binary { op, left, right } = editor.old[old] else { return editor.copy(old) };
    let (left, right) = (editor.number(left), editor.number(right));
    let mut traps = editor.with_number(right, Op::Equal, 0.);
    if right.scalar == Scalar::I32 {
        let is_lowest = editor.with_number(left, Op::Equal, i32::MIN.into());
        let negates = editor.with_number(right, Op::Equal, -1.);
        let overflows = editor.with(is_lowest, Op::And, negates);
        traps = editor.with(traps, Op::InclusiveOr, overflows);
    }
    let divisor = editor.select_number(traps, 1., right);
    editor.with(left, op, divisor).expr
}

/// naga clamps a float that becomes an integer for every target but GLSL.
pub const SATURATE_CONVERSIONS: Rule = Rule::Value(
    On::CAST,
    |code, expr| {
        matches!(code[expr], Expression::As { expr, target: Scalar::I32 | Scalar::U32 }
            if code.ty(expr).scalar() == Some(Scalar::F32))
    },
    saturate,
);

fn saturate(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::As { expr, target } = editor.old[old] else { return editor.copy(old) };
    // The nearest floats that the integer holds.
    let (low, high) = if target == Scalar::I32 { (-2147483648., 2147483520.) } else { (0., 4294967040.) };
    let bounded = editor.clamp(editor.number(expr), low, high);
    editor.cast(bounded, target).expr
}

/// naga's MSL sums products that C++ takes as signed, whose overflow is undefined. Unsigned ones give the same bits.
pub const DOT_UNSIGNED: Rule = Rule::Value(
    On::MATH,
    |code, expr| {
        matches!(code[expr], Expression::Math { fun: M::Dot, .. })
            && matches!(code.ty(expr).scalar(), Some(Scalar::I32 | Scalar::I64 | Scalar::I16 | Scalar::U16))
    },
    |editor, old| {
        let Expression::Math { arg, arg1: Some(other), .. } = editor.old[old] else { return editor.copy(old) };
        let own = editor.old.number(old).scalar;
        let [left, right] = [arg, other].map(|side| {
            let bits = editor.bitcast(editor.number(side), unsigned(own));
            editor.cast(bits, Scalar { width: own.width.max(4), ..bits.scalar })
        });
        let sum = Number { size: None, ..editor.math(M::Dot, left, &[right]) };
        let bits = editor.cast(sum, unsigned(own));
        editor.bitcast(bits, own).expr
    },
);

fn unsigned(scalar: Scalar) -> Scalar {
    Scalar { kind: ScalarKind::Uint, ..scalar }
}

/// DXC's `WaveActiveBitAnd`, `Or` and `Xor` take only unsigned numbers, and naga passes signed ones.
pub const SUBGROUP_BITS_UNSIGNED: Rule = Rule::Statement(
    |code, statement| {
        use SubgroupOperation::{And, Or, Xor};
        matches!(*statement, Statement::SubgroupCollectiveOperation { op: And | Or | Xor, argument, .. }
            if code.ty(argument).scalar_kind() == Some(ScalarKind::Sint))
    },
    |editor, statement| {
        let Statement::SubgroupCollectiveOperation { op, collective_op, argument, result: old } = *statement else {
            return;
        };
        let own = editor.number(argument);
        let bits = editor.bitcast(own, unsigned(own.scalar));
        let ty = editor.ty(bits.inner());
        let result = editor.add_result(Expression::SubgroupOperationResult { ty });
        editor.push(Statement::SubgroupCollectiveOperation { op, collective_op, argument: bits.expr, result });
        let signed = editor.bitcast(Number { expr: result, ..bits }, own.scalar);
        editor.replace(old, signed.expr);
    },
);
