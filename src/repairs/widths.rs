//! Integers of 64 and 16 bits.

use super::toolkit::{Code, Editor, Expr, Number, On, Rule};
use naga::{BinaryOperator as Op, Expression, Scalar, ScalarKind, VectorSize};

fn is_integer(scalar: Scalar) -> bool {
    matches!(scalar.kind, ScalarKind::Sint | ScalarKind::Uint)
}

/// The scalars that `expr` converts from and to.
fn conversion(code: &Code, expr: Expr) -> Option<(Scalar, Scalar)> {
    let Expression::As { expr, target } = code[expr] else { return None };
    Some((code.ty(expr).scalar()?, target))
}

/// naga's SPIR-V extends an integer by the sign of the wider type, and not by its own.
pub const WIDEN_BEFORE_THE_SIGN_CHANGES: Rule = Rule::Value(
    On::CAST,
    |code, expr| {
        conversion(code, expr).is_some_and(|(from, to)| {
            from.width < to.width && from.kind != to.kind && is_integer(from) && is_integer(to)
        })
    },
    |editor, old| {
        let Expression::As { expr, target } = editor.old[old] else { return editor.copy(old) };
        let value = editor.number(expr);
        let wide = editor.cast(value, Scalar { width: target.width, ..value.scalar });
        editor.bitcast(wide, target).expr
    },
);

/// naga's HLSL and MSL writers panic on a float that becomes an integer of 16 bits, and its SPIR-V lets
/// an `f16` of 32768 through.
pub const NARROW_FLOATS_BY_A_WORD: Rule = Rule::Value(
    On::CAST,
    |code, expr| matches!(conversion(code, expr), Some((Scalar::F32 | Scalar::F16, Scalar::I16 | Scalar::U16))),
    |editor, old| {
        let Expression::As { expr, target } = editor.old[old] else { return editor.copy(old) };
        let value = editor.number(expr);
        // The nearest floats that the integer holds.
        let (low, high) = match (value.scalar, target) {
            (Scalar::F16, Scalar::I16) => (-32768., 32752.),
            (Scalar::F16, _) => (0., 65504.),
            (_, Scalar::I16) => (-32768., 32767.),
            _ => (0., 65535.),
        };
        let bounded = editor.clamp(value, low, high);
        let word = editor.cast(bounded, Scalar { width: 4, ..target });
        editor.cast(word, target).expr
    },
);

/// C++ computes on a 16-bit scalar as an `int`, and naga's MSL leaves the result so. HLSL may widen what it shifts.
pub const CUT_TO_16_BITS: Rule = Rule::Value(
    On::OPERATOR,
    |code, expr| {
        let ty = code.ty(expr);
        let is_scalar = matches!(ty, naga::TypeInner::Scalar(_));
        matches!(ty.scalar(), Some(Scalar::I16 | Scalar::U16))
            && match code[expr] {
                Expression::Binary { op: Op::ShiftLeft | Op::ShiftRight, .. } => true,
                Expression::Binary { op, .. } => is_scalar && !matches!(op, Op::Divide | Op::Modulo),
                Expression::Unary { .. } => is_scalar,
                _ => false,
            }
    },
    |editor, old| {
        let target = editor.old.number(old).scalar;
        let expr = match editor.old[old] {
            // The product may overflow an `int`.
            Expression::Binary { op: Op::Multiply, left, right } => {
                let [left, right] = [left, right].map(|side| editor.cast(editor.number(side), Scalar::U32));
                editor.with(left, Op::Multiply, right).expr
            }
            _ => editor.copy(old),
        };
        editor.add(Expression::As { expr, target })
    },
);

/// naga's HLSL writer and its WGSL parser have no `bitcast` between widths, but for that between `f16` and 32 bits.
pub const BITCAST_BY_WORDS: Rule = Rule::Value(
    On::CAST,
    |code, expr| {
        let Expression::Bitcast { expr: value, .. } = code[expr] else { return false };
        let [from, to] = [value, expr].map(|each| code.number(each).scalar);
        from.width != to.width && [from, to].iter().any(|scalar| scalar.width != 4 && *scalar != Scalar::F16)
    },
    |editor, old| {
        let Expression::Bitcast { expr, .. } = editor.old[old] else { return editor.copy(old) };
        let words = with_width(editor, editor.number(expr), Scalar::U32);
        with_width(editor, words, editor.old.number(old).scalar).expr
    },
);

/// The bits of `value` as lanes of `to`, which is as wide as its own, half as wide or twice as wide.
fn with_width(editor: &mut Editor, value: Number, to: Scalar) -> Number {
    let (from, count) = (value.scalar, value.size.map_or(1, u32::from));
    let size = match count * u32::from(from.width) / u32::from(to.width) {
        1 => None,
        2 => Some(VectorSize::Bi),
        3 => Some(VectorSize::Tri),
        _ => Some(VectorSize::Quad),
    };
    if from.width == to.width {
        return editor.bitcast(value, to);
    }
    if from == Scalar::F16 || to == Scalar::F16 {
        let result = Number { size, scalar: to, ..value };
        let ty = editor.ty(result.inner());
        return Number { expr: editor.add(Expression::Bitcast { expr: value.expr, ty }), ..result };
    }
    let (lane, half) = (Scalar { kind: ScalarKind::Uint, ..to }, f64::from(8 * from.width.min(to.width)));
    let bits = editor.bitcast(value, Scalar { kind: ScalarKind::Uint, ..from });
    let old: Vec<_> = (0..count).map(|index| if count > 1 { editor.lane(bits, index) } else { bits }).collect();
    let mut new = Vec::new();
    if to.width < from.width {
        for whole in old {
            let high = editor.with_number(whole, Op::ShiftRight, half);
            new.extend([whole, high].map(|part| editor.cast(part, lane)));
        }
    } else {
        for pair in old.as_chunks::<2>().0 {
            let [low, high] = pair.map(|part| editor.cast(part, lane));
            let raised = editor.with_number(high, Op::ShiftLeft, half);
            new.push(editor.with(low, Op::InclusiveOr, raised));
        }
    }
    let mut result = Number { size, ..new[0] };
    if size.is_some() {
        let (ty, components) = (editor.ty(result.inner()), new.iter().map(|lane| lane.expr).collect());
        result.expr = editor.add(Expression::Compose { ty, components });
    }
    editor.bitcast(result, to)
}
