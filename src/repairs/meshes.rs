//! Task and mesh entries in HLSL. naga wraps each in a function that takes `local_invocation_index`, and declares
//! that twice if the entry has it too. So the entry works it out from `local_invocation_id`.

use super::toolkit::{Code, Editor, Expr, Index, Number, On, Rule};
use crate::passes::ir;
use crate::stack::with_stack;
use naga::{
    AddressSpace, BinaryOperator as Op, Binding, BuiltIn, EntryPoint, Expression, FunctionArgument, GlobalVariable,
    Handle, Module, Scalar, ShaderStage, Span, StructMember, Type, TypeInner, VectorSize,
};
use rustc_hash::FxHashMap;

const INDEX: Binding = Binding::BuiltIn(BuiltIn::LocalInvocationIndex);

fn takes_index(module: &Module, entry: &EntryPoint) -> bool {
    matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh)
        && ir::inputs(module, &entry.function).any(|input| *input == INDEX)
}

pub const CLEAR_INPUTS: Rule = Rule::Module(
    |facts| facts.module.entry_points.iter().any(|entry| takes_index(facts.module, entry)),
    |facts, module| {
        let entries = module.entry_points.iter_mut().zip(&facts.module.entry_points);
        entries.filter(|(_, old)| takes_index(facts.module, old)).for_each(|(new, _)| new.function.arguments.clear());
    },
);

/// Declares the inputs anew, each as a parameter of its own.
pub const TAKE_INPUTS: Rule = Rule::Value(
    On::NAME,
    |code, expr| {
        matches!(code[expr], Expression::FunctionArgument(_))
            && code.entry.is_some_and(|entry| takes_index(code.facts.module, entry))
    },
    |editor, old| {
        let Expression::FunctionArgument(index) = editor.old[old] else { return editor.copy(old) };
        let argument = &editor.old.function.arguments[index as usize];
        let TypeInner::Struct { members, .. } = editor.old.ty(old) else { return input(editor, argument.clone()) };
        let components = members.iter().map(|member| {
            input(
                editor,
                FunctionArgument { name: member.name.clone(), ty: member.ty, binding: member.binding.clone() },
            )
        });
        let components = components.collect();
        editor.add(Expression::Compose { ty: argument.ty, components })
    },
);

/// HLSL takes only a struct as a payload.
pub const DECLARE_PAYLOAD_STRUCTS: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(handle, _)| is_bare_payload(facts.module, handle)),
    |facts, module| {
        for (_, global) in module.global_variables.iter_mut().filter(|(each, _)| is_bare_payload(facts.module, *each)) {
            let span = module.types[global.ty].inner.size(facts.module.to_ctx());
            let members =
                vec![StructMember { name: Some("value".to_owned()), ty: global.ty, binding: None, offset: 0 }];
            // Only a vector of three is smaller than its alignment.
            let span = if matches!(module.types[global.ty].inner, TypeInner::Vector { .. }) {
                span.next_power_of_two()
            } else {
                span
            };
            let ty = Type { name: Some("Payload".to_owned()), inner: TypeInner::Struct { members, span } };
            global.ty = module.types.insert(ty, Span::UNDEFINED);
        }
    },
);

pub const ENTER_PAYLOAD_STRUCTS: Rule = Rule::Value(
    On::NAME,
    |code, expr| matches!(code[expr], Expression::GlobalVariable(global) if is_bare_payload(code.facts.module, global)),
    |editor, old| {
        let whole = editor.copy(old);
        editor.step(whole, Index::Fixed(0))
    },
);

fn is_bare_payload(module: &Module, global: Handle<GlobalVariable>) -> bool {
    let global = &module.global_variables[global];
    global.space == AddressSpace::TaskPayload && !matches!(module.types[global.ty].inner, TypeInner::Struct { .. })
}

/// naga does not declare the index for the wrapper of a task entry that has no memory to zero.
pub const MENTION_PAYLOAD: Rule = Rule::Start(
    |code| unmentioned_payload(code).is_some(),
    |editor| {
        let Some(payload) = unmentioned_payload(&editor.old) else { return };
        let mut root = editor.add(Expression::GlobalVariable(payload));
        if is_bare_payload(editor.old.facts.module, payload) {
            root = editor.step(root, Index::Fixed(0));
        }
        let mut path = editor.old.global(root, payload);
        while editor.old.inner(&path.ty).components().is_some() {
            path = editor.old.part(path, Index::Fixed(0));
        }
        let first = editor.load(path);
        editor.name(first, "unused");
    },
);

fn unmentioned_payload(code: &Code) -> Option<Handle<GlobalVariable>> {
    let entry = code.entry.filter(|entry| entry.stage == ShaderStage::Task)?;
    entry.task_payload.filter(|payload| code.info[*payload].is_empty())
}

fn input(editor: &mut Editor, argument: FunctionArgument) -> Expr {
    if argument.binding == Some(INDEX) {
        return index_from_id(editor);
    }
    let arguments = &mut editor.function.arguments;
    let position = arguments.iter().position(|known| known.binding == argument.binding).unwrap_or_else(|| {
        arguments.push(argument);
        arguments.len() - 1
    });
    editor.add(Expression::FunctionArgument(position as u32))
}

fn index_from_id(editor: &mut Editor) -> Expr {
    let entry = editor.old.entry.expect("only an entry has inputs");
    let (size, binding) = (VectorSize::Tri, Some(Binding::BuiltIn(BuiltIn::LocalInvocationId)));
    let ty = editor.ty(Scalar::U32.to_inner_vector(size));
    let expr = input(editor, FunctionArgument { name: Some("invocation".to_owned()), ty, binding });
    let id = Number { expr, size: Some(size), scalar: Scalar::U32 };
    let index = [1, 0].into_iter().fold(editor.lane(id, 2), |outer, axis| {
        let side = match entry.workgroup_size_overrides.and_then(|sides| sides[axis]) {
            Some(given) => {
                let expr = formula(editor, given, &mut FxHashMap::default());
                Number { expr: editor.add(Expression::As { expr, target: Scalar::U32 }), ..outer }
            }
            None => editor.like(entry.workgroup_size[axis].into(), outer),
        };
        let (before, own) = (editor.with(outer, Op::Multiply, side), editor.lane(id, axis as u32));
        editor.with(before, Op::Add, own)
    });
    editor.name(index.expr, "index")
}

/// Copies one of the module's own expressions into the function.
fn formula(editor: &mut Editor, expr: Expr, copies: &mut FxHashMap<Expr, Expr>) -> Expr {
    if let Some(&known) = copies.get(&expr) {
        return known;
    }
    let old = &editor.old.facts.module.global_expressions[expr];
    let new = ir::with_operands(old, |operand| with_stack(|| formula(editor, operand, copies)));
    *copies.entry(expr).or_insert(editor.add(new))
}
