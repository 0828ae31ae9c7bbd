//! The built-in inputs of a compute, task or mesh entry, where a struct holds them.

use super::toolkit::{Editor, Expr, On, Rule};
use naga::{Expression, FunctionArgument, TypeInner};

/// naga's HLSL looks for `num_workgroups`, `local_invocation_index` and the subgroup's values only among an
/// entry's own parameters. So each field becomes one.
pub const FLATTEN: Rule = Rule::Value(
    On::NAME,
    |code, expr| {
        matches!(code[expr], Expression::FunctionArgument(_))
            && code.entry.is_some_and(|entry| entry.stage.compute_like())
            && matches!(code.ty(expr), TypeInner::Struct { .. })
    },
    flatten,
);

fn flatten(editor: &mut Editor, old: Expr) -> Expr {
    let (&Expression::FunctionArgument(own), TypeInner::Struct { members, .. }) =
        (&editor.old[old], editor.old.ty(old))
    else {
        return editor.copy(old);
    };
    let ty = editor.function.arguments[own as usize].ty;
    // The first takes the struct's place and the others go last, so that no other parameter moves.
    let components = members.iter().enumerate().map(|(position, member)| {
        let argument = FunctionArgument { name: member.name.clone(), ty: member.ty, binding: member.binding.clone() };
        let arguments = &mut editor.function.arguments;
        let index = if position == 0 {
            arguments[own as usize] = argument;
            own
        } else {
            arguments.push(argument);
            arguments.len() as u32 - 1
        };
        editor.add(Expression::FunctionArgument(index))
    });
    let components = components.collect();
    editor.add(Expression::Compose { ty, components })
}
