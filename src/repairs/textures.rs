//! Texture calls that a writer gets wrong.

use super::toolkit::{Editor, Expr, Number, On, Rule};
use naga::{BinaryOperator as Op, Expression, ImageClass, ImageQuery, MathFunction, SampleLevel, Scalar, TypeInner};

/// To clamp unsigned coordinates in SPIR-V, naga builds a vector of them from signed ones, which is invalid.
pub const SIGN_COORDINATES: Rule = Rule::Value(
    On::OTHER,
    |code, expr| {
        matches!(code[expr], Expression::ImageLoad { coordinate, .. }
            if code.ty(coordinate).scalar() == Some(Scalar::U32))
    },
    |editor, old| {
        let mut load = editor.with_new_operands(old);
        if let (Expression::ImageLoad { coordinate: new, .. }, &Expression::ImageLoad { coordinate, .. }) =
            (&mut load, &editor.old.function.expressions[old])
        {
            *new = editor.bitcast(editor.number(coordinate), Scalar::I32).expr;
        }
        editor.add(load)
    },
);

/// naga's GLSL leaves `textureSampleBaseClampToEdge` to the sampler, which may repeat.
pub const CLAMP_TO_EDGE: Rule = Rule::Value(
    On::OTHER,
    |code, expr| {
        matches!(code[expr], Expression::ImageSample { clamp_to_edge: true, image, .. }
            if !matches!(code.ty(image), TypeInner::Image { class: ImageClass::External, .. }))
    },
    clamp_to_edge,
);

fn clamp_to_edge(editor: &mut Editor, old: Expr) -> Expr {
    let mut sample = editor.with_new_operands(old);
    if let Expression::ImageSample { image, coordinate, level, clamp_to_edge, .. } = &mut sample {
        let at = Number { expr: *coordinate, size: Some(naga::VectorSize::Bi), scalar: Scalar::F32 };
        let size = editor.add(Expression::ImageQuery { image: *image, query: ImageQuery::Size { level: None } });
        let size = editor.cast(Number { expr: size, scalar: Scalar::U32, ..at }, Scalar::F32);
        let (half, one) = (editor.like(0.5, at), editor.like(1., at));
        let first = editor.with(half, Op::Divide, size);
        let last = editor.with(one, Op::Subtract, first);
        (*coordinate, *clamp_to_edge) = (editor.math(MathFunction::Clamp, at, &[first, last]).expr, false);
        // naga's HLSL has `Zero` only for a comparison.
        *level = SampleLevel::Exact(editor.literal(Scalar::F32, 0.).expr);
    }
    editor.add(sample)
}
