//! Operations that a target leaves undefined, or gets wrong, at the ends of their range.

use super::toolkit::{Code, Editor, Expr, Number, Rule};
use naga::{BinaryOperator as Op, Expression, Literal, MathFunction as M, Scalar};

/// naga guards an integer divisor for every target but GLSL. `x / 0` is `x`, and `x % 0` is 0.
pub const GUARD_DIVISORS: Rule = Rule::Value(may_trap, guard_divisor);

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

/// FXC and SwiftShader take `tanh` as a quotient of exponentials, which overflow.
pub const BOUND_TANH: Rule =
    Rule::Value(|code, expr| matches!(code[expr], Expression::Math { fun: M::Tanh, .. }), bound_tanh);

fn bound_tanh(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::Math { arg, .. } = editor.old[old] else { return editor.copy(old) };
    let x = editor.number(arg);
    // From here on the result rounds to 1.
    let limit = if x.scalar == Scalar::F16 { 5. } else { 10. };
    let bounded = editor.clamp(x, -limit, limit);
    editor.math(M::Tanh, bounded, &[]).expr
}

/// In HLSL and GLSL ES 3.00 naga only divides, so the lowest integer unpacks to less than -1.
pub const BOUND_SNORM: Rule = Rule::Value(
    |code, expr| matches!(code[expr], Expression::Math { fun: M::Unpack4x8snorm | M::Unpack2x16snorm, .. }),
    |editor, old| {
        let lanes = Number { expr: editor.copy(old), ..editor.old.number(old) };
        let lowest = editor.like(-1., lanes);
        editor.math(M::Max, lanes, &[lowest]).expr
    },
);
