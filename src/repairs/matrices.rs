//! Matrices of two rows in HLSL structs. naga declares their columns apart, and often forgets that it did.

use super::facts::Holds;
use super::toolkit::{Index, On, Rule};
use naga::{AddressSpace, Expression, TypeInner, VectorSize};

/// naga's `SetMat` helpers take the struct by value, so they write to a copy.
pub const WRITE_FIELDS_BY_COLUMNS: Rule = Rule::Store(
    |code, path| {
        matches!(code.inner(&path.ty), TypeInner::Matrix { rows: VectorSize::Bi, .. })
            && path.steps.last().is_some_and(|step| matches!(code.inner(&step.whole), TypeInner::Struct { .. }))
            && !matches!(path.space, AddressSpace::Storage { .. })
    },
    |editor, path, value| {
        editor.for_each_part(&path.ty, |editor, index| {
            let column = editor.step(value, index);
            editor.store(editor.old.part(path.clone(), index), column);
        })
    },
);

/// naga casts a field that is an array of them back to matrices only where it loads that from memory.
pub const READ_ARRAYS_FROM_MEMORY: Rule = Rule::Value(
    On::ACCESS,
    |code, expr| {
        matches!(code[expr], Expression::AccessIndex { base, .. }
            if matches!(code.ty(base), TypeInner::Struct { .. })
                && code.info[expr].ty.handle().is_some_and(|ty| code.facts.is_two_row_array(ty)))
    },
    |editor, old| {
        let Expression::AccessIndex { base, index } = editor.old[old] else { return editor.copy(old) };
        let Some(ty) = editor.old.info[base].ty.handle() else { return editor.copy(old) };
        let whole = editor.spill(ty, editor.copy_of(base));
        editor.load(editor.old.part(whole, Index::Fixed(index)))
    },
);

/// Nor does it cast that field where it stores the struct in a buffer.
pub const WRITE_BUFFERS_BY_PARTS: Rule = Rule::Store(
    |code, path| {
        matches!(path.space, AddressSpace::Storage { .. })
            && path.ty.handle().is_some_and(|ty| code.facts.holds(ty, Holds::TWO_ROW_ARRAY_FIELD))
    },
    |editor, path, value| editor.store_parts(path, value),
);
