//! Functions on bits, built from shifts and masks where a target has no sound ones of its own.

use super::toolkit::{Editor, Expr, Number, On, Rule};
use naga::BinaryOperator::{Add, And, Equal, ExclusiveOr, InclusiveOr, Multiply, ShiftLeft, ShiftRight, Subtract};
use naga::{Expression, MathFunction as M, Scalar};

const ALL: f64 = u32::MAX as f64;
const FRACTION_BITS: f64 = 23.;
const EXPONENT_BIAS: f64 = 127.;

/// GLSL ES 3.00 has no `ldexp`. HLSL's multiplies by `exp2`, which overflows where the product would not.
pub const SCALE_IN_TWO_STEPS: Rule = Rule::Value(
    On::MATH,
    |code, expr| {
        matches!(code[expr], Expression::Math { fun: M::Ldexp, .. }) && code.ty(expr).scalar() == Some(Scalar::F32)
    },
    |editor, old| {
        let Expression::Math { arg, arg1: Some(exponent), .. } = editor.old[old] else { return editor.copy(old) };
        let exponent = editor.clamp(editor.number(exponent), -252., 254.);
        let half = editor.with_number(exponent, ShiftRight, 1.);
        let halves = [half, editor.with(exponent, Subtract, half)];
        let scaled = halves.into_iter().fold(editor.number(arg), |x, half| {
            let biased = editor.with_number(half, Add, EXPONENT_BIAS);
            let bits = editor.with_number(biased, ShiftLeft, FRACTION_BITS);
            let power = editor.bitcast(bits, Scalar::F32);
            editor.with(x, Multiply, power)
        });
        scaled.expr
    },
);

/// These came in GLSL ES 3.10. For 3.00 naga calls them all the same, refuses them, or goes through a logarithm.
pub const BUILD_LATER_FUNCTIONS: Rule = Rule::Value(
    On::MATH,
    |code, expr| matches!(code[expr], Expression::Math { fun, .. } if builder(fun).is_some()),
    |editor, old| {
        let Expression::Math { fun, arg, arg1, arg2, arg3 } = editor.old[old] else { return editor.copy(old) };
        let arguments: Vec<_> =
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().map(|each| editor.number(each)).collect();
        match builder(fun) {
            Some(Builder::Number(build)) => {
                let result = build(editor, &arguments);
                editor.bitcast(result, editor.old.number(old).scalar).expr
            }
            Some(Builder::Frexp) => frexp(editor, old, arguments[0]),
            None => editor.copy(old),
        }
    },
);

enum Builder {
    Number(fn(&mut Editor, &[Number]) -> Number),
    Frexp,
}

fn builder(function: M) -> Option<Builder> {
    Some(Builder::Number(match function {
        M::Frexp => return Some(Builder::Frexp),
        M::CountOneBits => |editor, x| count_ones(editor, x[0]),
        M::ReverseBits => |editor, x| reverse(editor, x[0]),
        M::CountLeadingZeros => |editor, x| {
            let width = width(editor, x[0]);
            rest_of_word(editor, width)
        },
        M::FirstLeadingBit => |editor, x| first_leading(editor, x[0]),
        M::CountTrailingZeros => |editor, x| count_trailing(editor, x[0]),
        M::FirstTrailingBit => |editor, x| {
            let (count, is_zero) = (count_trailing(editor, x[0]), editor.with_number(x[0], Equal, 0.));
            editor.select_number(is_zero, ALL, count)
        },
        M::ExtractBits => |editor, x| extract(editor, x[0], x[1], x[2]),
        M::InsertBits => |editor, x| insert(editor, x[0], x[1], x[2], x[3]),
        M::Unpack4xU8 => |editor, x| bytes(editor, x[0], Scalar::U32),
        M::Unpack4xI8 => |editor, x| bytes(editor, x[0], Scalar::I32),
        M::Dot4U8Packed => |editor, x| dot(editor, x, Scalar::U32),
        M::Dot4I8Packed => |editor, x| dot(editor, x, Scalar::I32),
        _ => return None,
    }))
}

/// Each group of `width` bits at an even place, and each at an odd place moved down to it.
fn halves(editor: &mut Editor, x: Number, width: u32) -> [Number; 2] {
    let moved = editor.with_number(x, ShiftRight, width.into());
    [x, moved].map(|part| editor.with_number(part, And, (u32::MAX / ((1 << width) + 1)).into()))
}

const WIDTHS: [u32; 5] = [1, 2, 4, 8, 16];

fn count_ones(editor: &mut Editor, x: Number) -> Number {
    WIDTHS.into_iter().fold(editor.bitcast(x, Scalar::U32), |x, width| {
        let [even, odd] = halves(editor, x, width);
        editor.with(even, Add, odd)
    })
}

fn reverse(editor: &mut Editor, x: Number) -> Number {
    WIDTHS.into_iter().fold(editor.bitcast(x, Scalar::U32), |x, width| {
        let [even, odd] = halves(editor, x, width);
        let raised = editor.with_number(even, ShiftLeft, width.into());
        editor.with(raised, InclusiveOr, odd)
    })
}

/// The number of bits up to the highest one.
fn width(editor: &mut Editor, x: Number) -> Number {
    let filled = WIDTHS.into_iter().fold(editor.bitcast(x, Scalar::U32), |x, width| {
        let moved = editor.with_number(x, ShiftRight, width.into());
        editor.with(x, InclusiveOr, moved)
    });
    count_ones(editor, filled)
}

fn rest_of_word(editor: &mut Editor, count: Number) -> Number {
    let word = editor.like(32., count);
    editor.with(word, Subtract, count)
}

fn first_leading(editor: &mut Editor, mut x: Number) -> Number {
    if x.scalar == Scalar::I32 {
        let sign = editor.with_number(x, ShiftRight, 31.);
        x = editor.with(x, ExclusiveOr, sign);
    }
    let width = width(editor, x);
    editor.with_number(width, Subtract, 1.)
}

fn count_trailing(editor: &mut Editor, x: Number) -> Number {
    let x = editor.bitcast(x, Scalar::U32);
    let (zeros, below) = (editor.with_number(x, ExclusiveOr, ALL), editor.with_number(x, Subtract, 1.));
    let trailing = editor.with(zeros, And, below);
    count_ones(editor, trailing)
}

/// The offset and the count of a field, cut to the word.
fn field(editor: &mut Editor, offset: Number, count: Number) -> (Number, Number) {
    let word = editor.like(32., offset);
    let offset = editor.math(M::Min, offset, &[word]);
    let room = rest_of_word(editor, offset);
    (offset, editor.math(M::Min, count, &[room]))
}

/// A shift by 32 is undefined. It comes only with an empty field, whose result is not used.
fn shift(editor: &mut Editor, x: Number, op: naga::BinaryOperator, count: Number) -> Number {
    let count = editor.with_number(count, And, 31.);
    editor.with(x, op, count)
}

fn extract(editor: &mut Editor, x: Number, offset: Number, count: Number) -> Number {
    let (offset, count) = field(editor, offset, count);
    let (spare, is_empty) = (rest_of_word(editor, count), editor.with_number(count, Equal, 0.));
    let above = editor.with(spare, Subtract, offset);
    let at_top = shift(editor, x, ShiftLeft, above);
    let bits = shift(editor, at_top, ShiftRight, spare);
    editor.select_number(is_empty, 0., bits)
}

fn insert(editor: &mut Editor, x: Number, bits: Number, offset: Number, count: Number) -> Number {
    let (offset, count) = field(editor, offset, count);
    let (spare, all) = (rest_of_word(editor, count), editor.like(ALL, count));
    let ones = shift(editor, all, ShiftRight, spare);
    let (mask, moved) = (shift(editor, ones, ShiftLeft, offset), shift(editor, bits, ShiftLeft, offset));
    let (differing, mask) = (editor.with(x, ExclusiveOr, moved), editor.bitcast(mask, x.scalar));
    let flips = editor.with(differing, And, mask);
    let (changed, is_empty) = (editor.with(x, ExclusiveOr, flips), editor.with_number(count, Equal, 0.));
    editor.select(is_empty, x, changed)
}

fn bytes(editor: &mut Editor, word: Number, scalar: Scalar) -> Number {
    let lanes = [24., 16., 8., 0.].map(|count| editor.with_number(word, ShiftLeft, count));
    let at_top = editor.four_lanes(lanes);
    let at_top = editor.bitcast(at_top, scalar);
    editor.with_number(at_top, ShiftRight, 24.)
}

fn dot(editor: &mut Editor, words: &[Number], scalar: Scalar) -> Number {
    let (left, right) = (bytes(editor, words[0], scalar), bytes(editor, words[1], scalar));
    Number { size: None, ..editor.math(M::Dot, left, &[right]) }
}

fn frexp(editor: &mut Editor, old: Expr, x: Number) -> Expr {
    let bits = editor.bitcast(x, Scalar::I32);
    let moved = editor.with_number(bits, ShiftRight, FRACTION_BITS);
    let biased = editor.with_number(moved, And, 255.);
    let (is_zero, exponent) =
        (editor.with_number(biased, Equal, 0.), editor.with_number(biased, Subtract, EXPONENT_BIAS - 1.));
    let excess = editor.with_number(exponent, ShiftLeft, FRACTION_BITS);
    let fraction = editor.with(bits, Subtract, excess);
    let fraction = editor.bitcast(fraction, Scalar::F32);
    let components = vec![editor.select(is_zero, x, fraction).expr, editor.select_number(is_zero, 0., exponent).expr];
    let ty = editor.old.info[old].ty.handle().expect("a struct has a handle");
    editor.add(Expression::Compose { ty, components })
}
