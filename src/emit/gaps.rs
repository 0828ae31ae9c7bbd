//! What a target lacks although naga's validator lets it through.

use crate::passes::ir;
use crate::repairs::{Targets, depth};
use crate::{Shader, Span};
use naga::valid::ModuleInfo;
use naga::{Binding, BuiltIn, EntryPoint, Handle, Module, ShaderStage, Statement, Type, TypeInner};

impl Shader {
    /// A place in `module`, ours or a part of it, that `to` cannot express, and why.
    pub(super) fn gap(&self, module: &Module, info: &ModuleInfo, to: Targets) -> Option<(Span, &'static str)> {
        if to.contains(Targets::GLSL) {
            return depth::unwritable(module, info).map(|(span, reason)| (span.into(), reason));
        }
        let in_entry = module.entry_points.iter().find_map(|entry| {
            let reason = if to != Targets::SPIRV && has_wide_port(module, entry) {
                "it has no 64-bit inputs or outputs, so `bitcast` each to a `vec2u`"
            } else if to == Targets::HLSL && asks_for_its_subgroup(module, entry) {
                "naga cannot give a task or mesh entry the built-in values of its subgroup"
            } else {
                return None;
            };
            let index = self.module.entry_points.iter().position(|own| own.name == entry.name)?;
            Some((self.origins.entries[index].0, reason))
        });
        in_entry.or_else(|| {
            let span = (to == Targets::MSL).then(|| wide_subgroup_call(module, info))??;
            Some((span, "it has no subgroup or quad operations on 64 bits"))
        })
    }
}

fn has_wide_port(module: &Module, entry: &EntryPoint) -> bool {
    fn is_wide(module: &Module, ty: Handle<Type>) -> bool {
        match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => members.iter().any(|member| is_wide(module, member.ty)),
            TypeInner::Array { base, .. } => is_wide(module, base),
            ref inner => inner.scalar_width() == Some(8),
        }
    }
    let inputs = entry.function.arguments.iter().map(|argument| argument.ty);
    let of_mesh = entry.mesh_info.iter().flat_map(|mesh| [mesh.vertex_output_type, mesh.primitive_output_type]);
    inputs.chain(entry.function.result.iter().map(|result| result.ty)).chain(of_mesh).any(|ty| is_wide(module, ty))
}

fn asks_for_its_subgroup(module: &Module, entry: &EntryPoint) -> bool {
    use BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh)
        && ir::inputs(module, &entry.function).any(|input| {
            matches!(input, Binding::BuiltIn(NumSubgroups | SubgroupId | SubgroupInvocationId | SubgroupSize))
        })
}

fn wide_subgroup_call(module: &Module, info: &ModuleInfo) -> Option<Span> {
    ir::functions_with_info(module, info).find_map(|(function, info)| {
        let is_wide = |statement: &Statement| {
            matches!(*statement,
                Statement::SubgroupGather { argument, .. } | Statement::SubgroupCollectiveOperation { argument, .. }
                    if info[argument].ty.inner_with(&module.types).scalar_width() == Some(8))
        };
        ir::statements(&function.body).find(|(statement, _)| is_wide(statement)).map(|(_, span)| span.into())
    })
}
