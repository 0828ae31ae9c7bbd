//! Expressions that are right only in a variable of their own.

use super::toolkit::{Code, Editor, Expr, Rule};
use naga::{Expression, MathFunction as M, ScalarKind};

/// naga writes these as chains of operators with no brackets around them, so a neighbour binds to one part.
pub const NAME_UNBRACKETED: Rule = Rule::Value(
    |code, expr| {
        matches!(code[expr], Expression::Math { fun: M::Pack4xU8 | M::Pack4xU8Clamp | M::Atanh, .. })
            && is_inlined(code, expr)
    },
    name,
);

/// naga writes a float in HLSL with no `f`, so DXC makes a choice between two of them a double.
pub const NAME_CHOICES_OF_LITERALS: Rule = Rule::Value(
    |code, expr| {
        matches!(code[expr], Expression::Select { accept, reject, .. }
            if code.ty(expr).scalar_kind() == Some(ScalarKind::Float)
                && code.literals(accept).and(code.literals(reject)).is_some())
            && is_inlined(code, expr)
    },
    name,
);

/// GLSL ES gives these results a low precision, and an operator on one and a literal works in that.
pub const NAME_NARROW_RESULTS: Rule = Rule::Value(
    |code, expr| {
        let Expression::Math { fun, .. } = code[expr] else { return false };
        let counts = matches!(
            fun,
            M::CountOneBits | M::CountLeadingZeros | M::CountTrailingZeros | M::FirstLeadingBit | M::FirstTrailingBit
        );
        (counts || matches!(fun, M::Unpack4x8unorm | M::Unpack2x16float | M::QuantizeToF16)) && is_inlined(code, expr)
    },
    name,
);

fn is_inlined(code: &Code, expr: Expr) -> bool {
    code.info[expr].ref_count == 1 && !code.function.named_expressions.contains_key(&expr)
}

fn name(editor: &mut Editor, old: Expr) -> Expr {
    let new = editor.copy(old);
    editor.name(new, "part")
}
