//! Floats packed into a word, and taken out of one.

use super::toolkit::{Editor, Expr, Number, On, Rule};
use naga::BinaryOperator::{Add, And, InclusiveOr, Multiply, ShiftLeft};
use naga::{Expression, MathFunction as M, Scalar};

/// WGSL rounds a tie up. Each target's own function rounds it as it likes, and GLSL ES 3.00 has none for bytes.
pub const ROUND_TIES_UP: Rule = Rule::Value(
    On::MATH,
    |code, expr| matches!(code[expr], Expression::Math { fun, .. } if format(fun).is_some()),
    pack,
);

/// The bits of a lane, its lowest value, and the integer that stands for 1.
fn format(function: M) -> Option<(u32, f64, f64)> {
    match function {
        M::Pack4x8unorm => Some((8, 0., 255.)),
        M::Pack4x8snorm => Some((8, -1., 127.)),
        M::Pack2x16unorm => Some((16, 0., 65535.)),
        M::Pack2x16snorm => Some((16, -1., 32767.)),
        _ => None,
    }
}

fn pack(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::Math { fun, arg, .. } = editor.old[old] else { return editor.copy(old) };
    let Some((width, lowest, scale)) = format(fun) else { return editor.copy(old) };
    let bounded = editor.clamp(editor.number(arg), lowest, 1.);
    let scaled = editor.with_number(bounded, Multiply, scale);
    let raised = editor.with_number(scaled, Add, 0.5);
    let rounded = editor.math(M::Floor, raised, &[]);
    let whole = editor.cast(rounded, Scalar::I32);
    let bits = editor.bitcast(whole, Scalar::U32);
    let lanes = editor.with_number(bits, And, ((1u32 << width) - 1).into());
    let word = (1..u32::BITS / width).fold(editor.lane(lanes, 0), |word, index| {
        let lane = editor.lane(lanes, index);
        let moved = editor.with_number(lane, ShiftLeft, (width * index).into());
        editor.with(word, InclusiveOr, moved)
    });
    word.expr
}

/// In HLSL and GLSL ES 3.00 naga only divides, so the lowest integer unpacks to less than -1.
pub const BOUND_SNORM: Rule = Rule::Value(
    On::MATH,
    |code, expr| matches!(code[expr], Expression::Math { fun: M::Unpack4x8snorm | M::Unpack2x16snorm, .. }),
    |editor, old| {
        let lanes = Number { expr: editor.copy(old), ..editor.old.number(old) };
        // In a variable, since GLSL ES gives the bytes a low precision.
        editor.name(lanes.expr, "unpacked");
        let lowest = editor.like(-1., lanes);
        editor.math(M::Max, lanes, &[lowest]).expr
    },
);
