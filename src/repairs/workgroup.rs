//! Workgroup memory in SPIR-V and GLSL.

use super::toolkit::{Code, Editor, Index, Number, Path, Rule};
use naga::{
    AddressSpace, Barrier, BinaryOperator, Binding, BuiltIn, Expression, GlobalVariable, Handle, Scalar, Span,
    Statement, Type, TypeInner, UniqueArena,
};
use rustc_hash::FxHashMap;

/// naga has one invocation store a constant for each whole variable, and Mesa takes minutes to compile a large
/// one. Here the invocations share the work, in loops. The writer is told to zero nothing.
pub const ZERO_IN_LOOPS: Rule = Rule::Start(|code| code.entry.is_some() && used(*code).next().is_some(), zero_all);

fn used(code: Code<'_>) -> impl Iterator<Item = (Handle<GlobalVariable>, &GlobalVariable)> {
    let globals = code.facts.module.global_variables.iter();
    // A mesh entry's output and a task entry's payload are read when it ends, even if it never mentions them.
    let result = code.entry.and_then(|entry| match entry.stage {
        naga::ShaderStage::Task => entry.task_payload,
        _ => entry.mesh_info.as_ref().map(|mesh| mesh.output_variable),
    });
    globals.filter(move |(handle, global)| {
        result == Some(*handle) || global.space == AddressSpace::WorkGroup && !code.info[*handle].is_empty()
    })
}

fn zero_all(editor: &mut Editor) {
    let binding = Some(Binding::BuiltIn(BuiltIn::LocalInvocationIndex));
    let ty = editor.ty(TypeInner::Scalar(Scalar::U32));
    let arguments = &mut editor.function.arguments;
    let position = arguments.iter().position(|argument| argument.binding == binding).unwrap_or_else(|| {
        arguments.push(naga::FunctionArgument { name: Some("invocation".to_owned()), ty, binding });
        arguments.len() - 1
    });
    let index =
        Number { expr: editor.add(Expression::FunctionArgument(position as u32)), size: None, scalar: Scalar::U32 };
    for (global, _) in used(editor.old) {
        let root = editor.add(Expression::GlobalVariable(global));
        zero_together(editor, editor.old.global(root, global), index);
    }
    editor.push(Statement::ControlBarrier(Barrier::WORK_GROUP));
}

/// Deals the elements of the outermost arrays out among the invocations.
fn zero_together(editor: &mut Editor, path: Path, invocation: Number) {
    let code = editor.old;
    match code.inner(&path.ty) {
        TypeInner::Struct { .. } => editor
            .for_each_part(&path.ty, |editor, index| zero_together(editor, code.part(path.clone(), index), invocation)),
        array @ TypeInner::Array { .. } => {
            let sides = code.entry.map_or([1; 3], |entry| entry.workgroup_size);
            let (stride, length) = (sides.into_iter().fold(1, u32::saturating_mul), array.components().unwrap_or(0));
            editor.count(invocation, stride.min(length), length, |editor, index| {
                zero(editor, code.part(path.clone(), Index::Computed(index)))
            });
        }
        _ => {
            let is_first = editor.with_number(invocation, BinaryOperator::Equal, 0.);
            editor.when(is_first.expr, |editor| zero(editor, path.clone()));
        }
    }
}

fn zero(editor: &mut Editor, path: Path) {
    let code = editor.old;
    let ty = match *code.inner(&path.ty) {
        TypeInner::Struct { .. } | TypeInner::Array { .. } => {
            return editor.for_each_part(&path.ty, |editor, index| zero(editor, code.part(path.clone(), index)));
        }
        TypeInner::Atomic(scalar) => TypeInner::Scalar(scalar),
        ref other => other.clone(),
    };
    let ty = editor.ty(ty);
    let value = editor.add(Expression::ZeroValue(ty));
    editor.plain_store(&path, value);
}

/// naga's `subgroupBarrier` orders no memory that Vulkan knows (VUID-StandaloneSpirv-MemorySemantics-10870).
/// With both flags SPIR-V still waits only for the subgroup, which no other writer would.
pub const ORDER_AT_SUBGROUP_BARRIERS: Rule = Rule::Statement(
    |_, statement| matches!(statement, Statement::ControlBarrier(Barrier::SUB_GROUP)),
    |editor, _| editor.push(Statement::ControlBarrier(Barrier::SUB_GROUP | Barrier::WORK_GROUP)),
);

/// naga gives every SPIR-V array a stride and every struct offsets, which Vulkan forbids in workgroup memory
/// (VUID-StandaloneSpirv-None-10684). It gets types that nothing else has, and `text::spirv` strips those.
pub const DECLARE_OWN_TYPES: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(_, global)| global.space == AddressSpace::WorkGroup),
    |_, module| {
        let mut known = FxHashMap::default();
        for (_, global) in module.global_variables.iter_mut().filter(|(_, each)| each.space == AddressSpace::WorkGroup)
        {
            global.ty = own_type(&mut module.types, &mut known, global.ty);
        }
        for mesh in module.entry_points.iter_mut().flat_map(|entry| &mut entry.mesh_info) {
            for ty in [&mut mesh.vertex_output_type, &mut mesh.primitive_output_type] {
                *ty = own_type(&mut module.types, &mut known, *ty);
            }
        }
    },
);

pub const READ_BY_PARTS: Rule = Rule::Load(has_own_type, |editor, path| editor.load_parts(path));
pub const WRITE_BY_PARTS: Rule = Rule::Store(has_own_type, |editor, path, value| editor.store_parts(path, value));

fn has_own_type(code: &Code, path: &Path) -> bool {
    path.space == AddressSpace::WorkGroup
        && matches!(code.inner(&path.ty), TypeInner::Struct { .. } | TypeInner::Array { .. })
}

fn own_type(
    types: &mut UniqueArena<Type>,
    known: &mut FxHashMap<Handle<Type>, Handle<Type>>,
    ty: Handle<Type>,
) -> Handle<Type> {
    if let Some(&done) = known.get(&ty) {
        return done;
    }
    let Type { name, mut inner } = types[ty].clone();
    match &mut inner {
        TypeInner::Array { base, .. } => *base = own_type(types, known, *base),
        TypeInner::Struct { members, .. } => {
            members.iter_mut().for_each(|each| each.ty = own_type(types, known, each.ty))
        }
        _ => return ty,
    }
    // No name in the source has a space.
    let name = Some(format!("workgroup {}", name.as_deref().unwrap_or("array")));
    *known.entry(ty).or_insert(types.insert(Type { name, inner }, Span::UNDEFINED))
}
