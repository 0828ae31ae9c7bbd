//! In SPIR-V and GLSL a barrier orders only the memory that is declared coherent, and naga declares none.
//!
//! wgpu takes the mark only on a device with a feature for it, so `parse` cannot give it.

use super::toolkit::Rule;
use crate::passes::ir;
use naga::valid::{GlobalUse, ModuleInfo};
use naga::{AddressSpace, Barrier, GlobalVariable, Handle, MemoryDecorations, Module, Statement};

pub const MARK_BUFFERS: Rule = Rule::Module(
    |facts| !shared_buffers(facts.module, facts.info).is_empty(),
    |facts, module| mark_buffers(module, facts.info),
);

pub fn mark_buffers(module: &mut Module, info: &ModuleInfo) {
    for buffer in shared_buffers(module, info) {
        module.global_variables[buffer].memory_decorations |= MemoryDecorations::COHERENT;
    }
}

/// The buffers that an entry with a storage barrier writes.
fn shared_buffers(module: &Module, info: &ModuleInfo) -> Vec<Handle<GlobalVariable>> {
    let mut waits: Vec<bool> = Vec::new();
    for function in ir::functions(module) {
        waits.push(ir::statements(&function.body).any(|(statement, _)| match *statement {
            Statement::ControlBarrier(barrier) => barrier.contains(Barrier::STORAGE),
            Statement::Call { function, .. } => waits[function.index()],
            _ => false,
        }));
    }
    let waiting = (0..module.entry_points.len()).filter(|index| waits[module.functions.len() + index]);
    let buffers =
        module.global_variables.iter().filter(|(_, global)| matches!(global.space, AddressSpace::Storage { .. }));
    let is_written = |buffer: Handle<GlobalVariable>| {
        waiting.clone().any(|index| info.get_entry_point(index)[buffer].contains(GlobalUse::WRITE))
    };
    buffers.map(|(buffer, _)| buffer).filter(|buffer| is_written(*buffer)).collect()
}
