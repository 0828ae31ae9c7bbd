//! Arrays in the structs of a function. FXC cannot write one at a run-time index (X3500), unless the
//! variable is itself an array. So it is made an array of one struct, which costs nothing.
//!
//! So is a workgroup variable that is one matrix, on which FXC may stop with an internal error.

use super::facts::{Facts, Holds};
use super::toolkit::{Code, Editor, Expr, Index, On, Path, Rule};
use crate::passes::ir;
use naga::{AddressSpace, ArraySize, Expression, Handle, Span, Statement, Type, TypeInner, UniqueArena};
use rustc_hash::FxHashSet;
use std::num::NonZeroU32;

pub const WRAP_GLOBALS: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(_, global)| is_wrapped(facts, global.space, global.ty)),
    |facts, module| {
        for (_, global) in module.global_variables.iter_mut().filter(|(_, each)| is_wrapped(facts, each.space, each.ty))
        {
            let ty = array_of_one(facts, &mut module.types, global.ty);
            let wrap = |init| Expression::Compose { ty, components: vec![init] };
            global.init = global.init.map(|init| module.global_expressions.append(wrap(init), Span::UNDEFINED));
            global.ty = ty;
        }
    },
);

pub const WRAP_VARIABLES: Rule = Rule::Value(
    On::NAME,
    |code, expr| {
        code[expr].needs_pre_emit()
            && matches!(*code.ty(expr), TypeInner::Pointer { base, space } if is_wrapped(code.facts, space, base))
    },
    wrap_variable,
);

/// Where the struct cannot be wrapped, the array is copied out and back.
pub const WRITE_THROUGH_A_COPY: Rule = Rule::Store(
    |code, path| written_struct(code, path).is_some_and(|ty| !code.facts.wrapped.contains(&ty)),
    write_through_a_copy,
);

fn is_own(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Function | AddressSpace::Private)
}

fn is_wrapped(facts: &Facts, space: AddressSpace, ty: Handle<Type>) -> bool {
    match space {
        AddressSpace::WorkGroup => matches!(facts.module.types[ty].inner, TypeInner::Matrix { .. }),
        _ => is_own(space) && facts.wrapped.contains(&ty),
    }
}

/// The type of the variable, if FXC would refuse a store to `path`.
fn written_struct(code: &Code, path: &Path) -> Option<Handle<Type>> {
    let ty = path.root_ty().filter(|ty| matches!(code.facts.module.types[*ty].inner, TypeInner::Struct { .. }))?;
    let mut computed = path.steps.iter().filter(|step| matches!(step.index, Index::Computed(_)));
    (is_own(path.space) && computed.any(|step| matches!(code.inner(&step.whole), TypeInner::Array { .. })))
        .then_some(ty)
}

/// The structs to wrap. Every variable of such a type is, so that any can be passed for another.
pub fn written_structs(facts: &Facts) -> FxHashSet<Handle<Type>> {
    let mut found = FxHashSet::default();
    for code in facts.functions() {
        found.extend(ir::statements(&code.function.body).filter_map(|(statement, _)| match *statement {
            Statement::Store { pointer, .. } => written_struct(&code, &code.path(pointer)),
            _ => None,
        }));
    }
    // DXC crashes on an array of one struct that holds a matrix. And an export keeps its signature.
    found.retain(|ty| !facts.holds(*ty, Holds::MORE_ROWS));
    if found.is_empty() {
        return found;
    }
    // Nor can a part of another variable be wrapped, to be passed.
    for code in facts.functions() {
        for (statement, _) in ir::statements(&code.function.body) {
            let Statement::Call { arguments, .. } = statement else { continue };
            for part in arguments.iter().filter(|argument| code.is_part(**argument)) {
                code.path(*part).ty.handle().inspect(|ty| _ = found.remove(ty));
            }
        }
    }
    for (_, function) in facts.module.functions.iter() {
        for argument in &function.arguments {
            if let TypeInner::Pointer { base, .. } = facts.module.types[argument.ty].inner
                && found.contains(&base)
                && facts.is_export(function)
            {
                found.remove(&base);
            }
        }
    }
    found
}

fn array_of_one(facts: &Facts, types: &mut UniqueArena<Type>, base: Handle<Type>) -> Handle<Type> {
    let stride = types[base].inner.size(facts.module.to_ctx());
    let inner = TypeInner::Array { base, size: ArraySize::Constant(NonZeroU32::MIN), stride };
    types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

fn wrap_variable(editor: &mut Editor, old: Expr) -> Expr {
    let TypeInner::Pointer { base, space } = *editor.old.ty(old) else { return editor.copy(old) };
    let base = array_of_one(editor.old.facts, editor.types, base);
    match editor.old[old] {
        Expression::LocalVariable(local) => editor.function.local_variables[local].ty = base,
        Expression::FunctionArgument(index) => {
            editor.function.arguments[index as usize].ty = editor.ty(TypeInner::Pointer { base, space });
        }
        _ => {}
    }
    let whole = editor.copy(old);
    editor.step(whole, Index::Fixed(0))
}

fn write_through_a_copy(editor: &mut Editor, path: Path, value: Expr) {
    let code = editor.old;
    let fields =
        path.steps.iter().take_while(|step| matches!(code.inner(&step.whole), TypeInner::Struct { .. })).count();
    let array = path.prefix(fields);
    let before = editor.load(array.clone());
    let copy = editor.spill(array.ty.handle().expect("an array has a handle"), before);
    editor.store(path.steps[fields..].iter().fold(copy.clone(), |whole, step| code.part(whole, step.index)), value);
    let after = editor.load(copy);
    editor.store(array, after);
}
