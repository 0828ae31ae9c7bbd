//! Binding arrays, where a writer expects what wgpu would have made of them.

use super::facts::Facts;
use super::toolkit::{Code, Editor, Expr, Index, On, Path, Rule};
use crate::passes::prune::parts;
use naga::{
    AddressSpace, ArraySize, BinaryOperator as Op, Expression, GlobalVariable, Handle, MathFunction, Module, Scalar,
    Span, Statement, Type, TypeInner,
};
use std::num::NonZeroU32;

/// Stands for no length. No real array is this long.
#[allow(dead_code, reason = "only some writers ask")]
pub const OPEN_LENGTH: NonZeroU32 = NonZeroU32::new(i32::MAX as u32).unwrap();

/// naga cannot write the bounds check of a binding array with no length. No type changes its handle.
#[allow(dead_code, reason = "only some writers ask")]
pub fn give_open_lengths(module: &mut Module) {
    for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        if let Type { ref name, inner: TypeInner::BindingArray { base, size: ArraySize::Dynamic } } =
            module.types[handle]
        {
            let inner = TypeInner::BindingArray { base, size: ArraySize::Constant(OPEN_LENGTH) };
            module.types.replace(handle, Type { name: name.clone(), inner });
        }
    }
}

/// In SPIR-V the struct of each buffer is a `Block`, which no other buffer may hold. naga wraps a single buffer's
/// struct to that end, and not an array's. So an array whose struct is in another buffer too gets a copy of it.
pub const DECLARE_OWN_ELEMENTS: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(handle, _)| shares_element(facts, handle)),
    |facts, module| {
        for (handle, global) in module.global_variables.iter_mut().filter(|(each, _)| shares_element(facts, *each)) {
            let TypeInner::BindingArray { base, size } = module.types[global.ty].inner else { continue };
            let mut own = module.types[base].clone();
            own.name = Some(format!(
                "{}_{}",
                own.name.unwrap_or_default(),
                global.name.as_deref().unwrap_or(&handle.index().to_string())
            ));
            let inner = TypeInner::BindingArray { base: module.types.insert(own, Span::UNDEFINED), size };
            global.ty = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        }
    },
);

pub const READ_BY_PARTS: Rule = Rule::Load(is_own_element, |editor, path| editor.load_parts(path));
pub const WRITE_BY_PARTS: Rule = Rule::Store(is_own_element, |editor, path, value| editor.store_parts(path, value));

/// naga's SPIR-V does not mark a varying index where it asks for a buffer's length, so all invocations get one
/// buffer's. Here each counts up to its own index, and those that ask together have the same count.
pub const MEASURE_IN_TURNS: Rule = Rule::Value(
    On::OTHER,
    |code, expr| {
        matches!(code[expr], Expression::ArrayLength(array)
            if matches!(code.path(array).steps.first().map(|step| step.index), Some(Index::Computed(index))
                if code.info[index.expr].uniformity.non_uniform_result.is_some()))
    },
    measure_in_turns,
);

/// No device binds more. It ends the count for an index out of range.
const MOST_BUFFERS: u32 = 1 << 20;

fn measure_in_turns(editor: &mut Editor, old: Expr) -> Expr {
    let Expression::ArrayLength(array) = editor.old[old] else { return editor.copy(old) };
    let mut path = editor.path(array);
    let Index::Computed(index) = path.steps[0].index else { return editor.copy(old) };
    let count = match editor.old.inner(&path.steps[0].whole) {
        TypeInner::BindingArray { size: ArraySize::Constant(count), .. } => count.get(),
        _ => MOST_BUFFERS,
    };
    let index = editor.unsigned_index(index);
    let last = editor.like((count - 1).into(), index);
    let own = editor.math(MathFunction::Min, index, &[last]);
    let word = editor.ty(TypeInner::Scalar(Scalar::U32));
    let (length, zero) = (editor.variable("length", word), editor.like(0., own));
    editor.count(zero, 1, count, |editor, turn| {
        let (is_own, is_past) = (editor.with(turn, Op::Equal, own), editor.with(turn, Op::Greater, own));
        editor.when(is_past.expr, |editor| editor.push(Statement::Break));
        path.steps[0].index = Index::Computed(turn);
        editor.when(is_own.expr, |editor| {
            let array = editor.pointer(&path);
            let value = editor.add(Expression::ArrayLength(array));
            editor.plain_store(&length, value);
        });
    });
    editor.load(length)
}

fn is_own_element(code: &Code, path: &Path) -> bool {
    path.steps.len() == 1 && path.global.is_some_and(|global| shares_element(code.facts, global))
}

fn shares_element(facts: &Facts, array: Handle<GlobalVariable>) -> bool {
    let Module { types, global_variables, .. } = facts.module;
    let global = &global_variables[array];
    let TypeInner::BindingArray { base, .. } = types[global.ty].inner else { return false };
    let mut holds: Vec<bool> = Vec::with_capacity(types.len());
    for (handle, ty) in types.iter() {
        holds.push(handle == base || parts(&ty.inner).iter().any(|part| holds[part.index()]));
    }
    global.space != AddressSpace::Handle
        && global_variables.iter().any(|(handle, other)| handle != array && holds[other.ty.index()])
}
