//! Indices that are known only at run time.

use super::toolkit::{Code, Editor, Expr, Index, Number, On, Path, Rule};
use naga::{AddressSpace, ArraySize, BinaryOperator as Op, Expression, MathFunction, TypeInner};

/// naga's GLSL writer takes a policy for indices, and ignores it.
pub const CLAMP: Rule = Rule::Value(On::ACCESS, |code, expr| matches!(code[expr], Expression::Access { .. }), clamp);

/// naga's MSL clamps an index into an array of buffers, but not where it looks up that buffer's size.
pub const CLAMP_BUFFERS: Rule = Rule::Value(
    On::ACCESS,
    |code, expr| {
        matches!(code[expr], Expression::Access { base, .. }
            if matches!(*code.ty(base), TypeInner::Pointer { base, .. }
                if matches!(code.facts.module.types[base].inner, TypeInner::BindingArray { .. })))
    },
    clamp,
);

fn clamp(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::Access { base, index } = editor.old[old] else { return editor.copy(old) };
    let (code, pointee) = (editor.old, editor.old.ty(base).pointer_base_type());
    let whole = pointee.as_ref().map_or(code.ty(base), |pointee| code.inner(pointee));
    let length = match (whole, whole.components()) {
        (_, Some(length)) => Ok(length),
        (TypeInner::BindingArray { size: ArraySize::Constant(length), .. }, _) => Ok(length.get()),
        (TypeInner::Array { size: ArraySize::Dynamic, .. }, _) => Err(editor.pointer(&editor.path(base))),
        (&TypeInner::Array { size: ArraySize::Pending(_), .. }, _) | (_, None) => return editor.copy(old),
    };
    let index = editor.unsigned_index(editor.number(index));
    let last = match length {
        Ok(length) => editor.like((length - 1).into(), index),
        Err(array) => {
            let length = Number { expr: editor.add(Expression::ArrayLength(array)), ..index };
            editor.with_number(length, Op::Subtract, 1.)
        }
    };
    let index = editor.math(MathFunction::Min, index, &[last]);
    editor.copy_with_index(old, index.expr)
}

/// FXC cannot write a lane or a column at a run-time index (X3500). And where the matrix has two rows
/// and is in a struct, naga's helper writes to a copy.
pub const WRITE_LANES_BY_BRANCHES: Rule = Rule::Store(
    |code, path| !matches!(path.space, AddressSpace::Storage { .. }) && computed_lane(code, path).is_some(),
    write_by_branches,
);

/// The first step that picks a lane or a column at run time, its index, and how many there are.
fn computed_lane(code: &Code, path: &Path) -> Option<(usize, Number, u32)> {
    path.steps.iter().enumerate().find_map(|(position, step)| match (step.index, code.inner(&step.whole)) {
        (Index::Computed(index), &(TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. })) => {
            Some((position, index, size as u32))
        }
        _ => None,
    })
}

fn write_by_branches(editor: &mut Editor, path: Path, value: Expr) {
    let Some((position, index, count)) = computed_lane(&editor.old, &path) else { return };
    let index = editor.unsigned_index(index);
    for lane in 0..count {
        // An index out of range is clamped, as on the other targets.
        let is_chosen =
            editor.with_number(index, if lane + 1 == count { Op::GreaterEqual } else { Op::Equal }, lane.into());
        let mut path = path.clone();
        path.steps[position].index = Index::Fixed(lane);
        editor.when(is_chosen.expr, |editor| editor.store(path, value));
    }
}
