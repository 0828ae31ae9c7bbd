//! Expressions that are right only in a variable of their own.

use super::toolkit::{Code, Editor, Expr, On, Rule};
use naga::{AddressSpace, Expression, MathFunction as M, ScalarKind, Statement};

/// naga writes these as chains of operators with no brackets around them, so a neighbour binds to one part.
pub const NAME_UNBRACKETED: Rule = Rule::Value(
    On::MATH,
    |code, expr| {
        matches!(code[expr], Expression::Math { fun: M::Pack4xU8 | M::Pack4xU8Clamp | M::Atanh, .. })
            && is_inlined(code, expr)
    },
    name,
);

/// naga writes a float in HLSL with no `f`, so DXC makes a choice between two of them a double.
pub const NAME_CHOICES_OF_LITERALS: Rule = Rule::Value(
    On::OPERATOR,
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
    On::MATH,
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

/// naga's SPIR-V writer panics on an argument that points to a part of a variable, as one in WGSL may.
pub const PASS_PARTS_BY_COPY: Rule = Rule::Statement(
    |code, statement| matches!(statement, Statement::Call { arguments, .. } if arguments.iter().any(|each| is_local_part(code, *each))),
    |editor, statement| {
        let Statement::Call { function, ref arguments, result } = *statement else { return };
        let mut copies = Vec::new();
        let pass = |&argument: &Expr| {
            if !is_local_part(&editor.old, argument) {
                return editor.argument(argument);
            }
            let part = editor.path(argument);
            let ty = editor.handle(part.ty.clone());
            let before = editor.load(part.clone());
            let copy = editor.spill(ty, before);
            copies.push((part, copy.clone()));
            copy.root
        };
        let arguments = arguments.iter().map(pass).collect();
        let result = result.map(|result| editor.result(result));
        editor.push(Statement::Call { function, arguments, result });
        for (part, copy) in copies {
            let after = editor.load(copy);
            editor.store(part, after);
        }
    },
);

fn is_local_part(code: &Code, expr: Expr) -> bool {
    code.is_part(expr) && code.ty(expr).pointer_space() == Some(AddressSpace::Function)
}

fn is_inlined(code: &Code, expr: Expr) -> bool {
    code.info[expr].ref_count == 1 && !code.function.named_expressions.contains_key(&expr)
}

fn name(editor: &mut Editor, old: Expr) -> Expr {
    let new = editor.copy(old);
    editor.name(new, "part")
}
