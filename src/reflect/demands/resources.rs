//! What resources and immediates need: their slots, their sizes, and their number in each stage.

use super::{Limit, Meter, Part, Subject};
use crate::passes::ir::resource_type;
use naga::{AddressSpace, ImageClass, ShaderStage, TypeInner};
use std::collections::BTreeMap;

/// The kinds of resource that a device counts apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    UniformBuffer,
    StorageBuffer,
    Texture,
    StorageTexture,
    Sampler,
}

impl Class {
    /// The limits that one resource, or each element of a binding array, counts towards in a stage.
    pub fn limits(self, is_array: bool) -> &'static [Limit] {
        match self {
            Self::Sampler if is_array => &[Limit::BindingArrayElements, Limit::BindingArraySamplers],
            _ if is_array => &[Limit::BindingArrayElements],
            Self::UniformBuffer => &[Limit::UniformBuffers, Limit::Buffers],
            Self::StorageBuffer => &[Limit::StorageBuffers, Limit::Buffers],
            Self::Texture => &[Limit::SampledTextures],
            Self::StorageTexture => &[Limit::StorageTextures],
            Self::Sampler => &[Limit::Samplers],
        }
    }

    fn of(space: AddressSpace, ty: &TypeInner) -> Self {
        match (space, ty) {
            (_, TypeInner::Sampler { .. }) => Self::Sampler,
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Self::StorageTexture,
            (_, TypeInner::Image { .. }) => Self::Texture,
            (AddressSpace::Uniform, _) => Self::UniformBuffer,
            _ => Self::StorageBuffer,
        }
    }
}

impl Meter<'_> {
    pub(super) fn resources(&mut self) {
        // The host binds each of them, used or not.
        for (handle, global) in self.module.global_variables.iter() {
            let (subject, span) = (
                Subject::Named(global.name.as_deref().unwrap_or_default()),
                self.module.global_variables.get_span(handle).into(),
            );
            if let Some(slot) = global.binding {
                self.need(Limit::BindGroups, subject, &[(span, u64::from(slot.group) + 1)]);
                self.need(Limit::BindingsInGroup, subject, &[(span, u64::from(slot.binding) + 1)]);
            }
            let limits: &[_] = match global.space {
                AddressSpace::Uniform => &[Limit::UniformBufferSize, Limit::BufferSize],
                AddressSpace::Storage { .. } => &[Limit::StorageBufferSize, Limit::BufferSize],
                AddressSpace::Immediate => &[Limit::ImmediateSize],
                _ => continue,
            };
            let size = self.module.types[global.ty].inner.size(self.module.to_ctx()).next_multiple_of(4);
            limits.iter().for_each(|limit| self.need(*limit, subject, &[(span, size.into())]));
        }
        self.resources_of_stage(ShaderStage::Vertex, "vertex");
        self.resources_of_stage(ShaderStage::Fragment, "fragment");
        self.resources_of_stage(ShaderStage::Compute, "compute");
    }

    fn resources_of_stage(&mut self, stage: ShaderStage, name: &'static str) {
        let (shader, module) = (self.shader, self.module);
        let entries = || module.entry_points.iter().enumerate().filter(|(_, entry)| entry.stage == stage);
        let mut counted = BTreeMap::<_, Vec<Part>>::new();
        for (handle, global) in module.global_variables.iter().filter(|(_, global)| global.binding.is_some()) {
            if entries().any(|(index, _)| !shader.info.get_entry_point(index)[handle].is_empty()) {
                let (ty, count) = resource_type(module, global);
                let part = (module.global_variables.get_span(handle).into(), count.unwrap_or(1).into());
                for limit in Class::of(global.space, ty).limits(count.is_some()) {
                    counted.entry(*limit).or_default().push(part);
                }
            }
        }
        if stage == ShaderStage::Vertex {
            let most = entries().map(|(_, entry)| self.vertex_buffers(entry)).max_by_key(Vec::len);
            counted.entry(Limit::Buffers).or_default().extend(most.into_iter().flatten());
        }
        counted.iter().for_each(|(limit, parts)| self.need(*limit, Subject::Stage(name), parts));
    }
}
