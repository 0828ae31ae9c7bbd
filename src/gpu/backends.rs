//! The module for a native device, with the repairs that its back end needs and no others.

use crate::repairs::{Level, Targets, coherence};
use crate::{Error, Shader};

impl Shader {
    pub(super) fn module_for(&self, device: &wgpu::Device) -> Result<naga::Module, Error> {
        let to = match device.adapter_info().backend {
            wgpu::Backend::Metal => Targets::MSL,
            wgpu::Backend::Dx12 => Targets::HLSL,
            // Compute came with the version after WebGL2's.
            wgpu::Backend::Gl if device.limits().max_compute_invocations_per_workgroup == 0 => {
                Targets::GLSL | Targets::WEBGL
            }
            wgpu::Backend::Gl => Targets::GLSL,
            _ => Targets::SPIRV,
        };
        let (module, info) = self.used();
        let repaired = crate::stack::with_room(|| self.repaired(module, info, Level::Device, to))?;
        let mut module = repaired.map_or_else(|| module.clone(), |(module, _)| module);
        if to.intersects(Targets::SPIRV | Targets::GLSL)
            && device.features().contains(wgpu::Features::MEMORY_DECORATION_COHERENT)
        {
            coherence::mark_buffers(&mut module, info);
        }
        Ok(module)
    }
}
