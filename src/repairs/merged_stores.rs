//! FXC merges stores to neighbouring constant addresses of a buffer, even across a load of one of them.
//!
//! So where an entry reads a buffer that it writes, each store depends on a zero that FXC cannot see through.

use super::toolkit::{Code, Editor, Expr, Index, Number, Path, Rule};
use crate::passes::ir;
use naga::{AddressSpace, ArraySize, BinaryOperator as Op, Binding, BuiltIn, Expression, Scalar, TypeInner};

/// How many operations deep an address is searched for something that varies.
const SEARCH_DEPTH: u32 = 6;

pub const HIDE_ADDRESSES: Rule = Rule::Store(
    |code, path| {
        matches!(path.space, AddressSpace::Storage { .. })
            && path.global.is_some_and(|buffer| code.facts.rewritten.contains(&buffer))
            && !matches!(code.inner(&path.ty), TypeInner::Atomic(_))
            // HLSL is written for no array of buffers.
            && !path.steps.first().is_some_and(|step| matches!(code.inner(&step.whole), TypeInner::BindingArray { .. }))
            && !path.source.is_some_and(|pointer| varies(code, pointer, SEARCH_DEPTH))
    },
    hide_address,
);

/// Whether `expr` is seen to be no constant. A parameter or a counter may become one, since FXC inlines and unrolls.
fn varies(code: &Code, expr: Expr, depth: u32) -> bool {
    match code[expr] {
        // In a workgroup of one, FXC knows these.
        Expression::FunctionArgument(index) => {
            code.function.arguments[index as usize].binding.as_ref().is_some_and(|input| {
                !matches!(input, Binding::BuiltIn(BuiltIn::LocalInvocationId | BuiltIn::LocalInvocationIndex))
            })
        }
        Expression::Load { pointer } => {
            !matches!(code.ty(pointer).pointer_space(), Some(AddressSpace::Function | AddressSpace::Private))
        }
        Expression::AtomicResult { .. } => true,
        ref other => {
            let mut found = false;
            ir::operands(other, |operand| found = found || depth > 0 && varies(code, operand, depth - 1));
            found
        }
    }
}

/// `n * (n + 1)` is even for any `n`.
fn zero_from(editor: &mut Editor, n: Number) -> Number {
    let next = editor.with_number(n, Op::Add, 1.);
    let even = editor.with(n, Op::Multiply, next);
    editor.with_number(even, Op::And, 1.)
}

fn hide_address(editor: &mut Editor, mut path: Path, value: Expr) {
    let code = editor.old;
    let word = |expr| Number { expr, size: None, scalar: Scalar::U32 };
    let is_open = |whole: &TypeInner| matches!(whole, TypeInner::Array { size: ArraySize::Dynamic, .. });
    let (Some(buffer), Some(position)) =
        (path.global, path.steps.iter().position(|step| is_open(code.inner(&step.whole))))
    else {
        return store_in_a_branch(editor, path, value);
    };
    let zero = word(editor.once_for(buffer, |editor| {
        let array = editor.pointer(&path.prefix(position));
        let length = editor.add(Expression::ArrayLength(array));
        let zero = zero_from(editor, word(length));
        editor.name(zero.expr, "zero")
    }));
    let index = match path.steps[position].index {
        Index::Fixed(index) => editor.like(index.into(), zero),
        Index::Computed(index) => editor.unsigned_index(index),
    };
    path.steps[position].index = Index::Computed(editor.with(index, Op::Add, zero));
    editor.plain_store(&path, value);
}

/// With no length to start from, the zero comes from the word that is there. FXC merges nothing across a branch.
fn store_in_a_branch(editor: &mut Editor, path: Path, value: Expr) {
    let (code, mut first) = (editor.old, path.clone());
    while code.inner(&first.ty).components().is_some() {
        first = code.part(first, Index::Fixed(0));
    }
    // FXC has no other width.
    let Some(scalar) = code.inner(&first.ty).scalar().filter(|scalar| scalar.width == 4) else {
        return editor.plain_store(&path, value);
    };
    let there = Number { expr: editor.load(first), size: None, scalar };
    let there = editor.bitcast(there, Scalar::U32);
    let zero = zero_from(editor, there);
    let always = editor.with_number(zero, Op::Equal, 0.);
    editor.when(always.expr, |editor| editor.plain_store(&path, value));
}
