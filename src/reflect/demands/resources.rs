//! What resources and immediates need: their slots, their sizes, and their number in each stage.

use super::{Limit, Meter, Part, Subject};
use crate::passes::ir::resource_type;
use crate::reflect::{BufferUsage, Resource, ResourceKind, Stage};
use naga::{AddressSpace, ImageClass, ShaderStage, TypeInner};
use std::collections::{BTreeMap, BTreeSet};

/// The kinds of resource that a device counts apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    UniformBuffer,
    StorageBuffer,
    Texture,
    StorageTexture,
    ExternalTexture,
    Sampler,
    AccelerationStructure,
}

impl Class {
    /// The limits that one resource, or each element of a binding array, counts towards in a stage, and how much.
    fn limits(self, is_array: bool) -> &'static [(Limit, u64)] {
        use Limit::*;
        match self {
            Self::Sampler if is_array => &[(BindingArrayElements, 1), (BindingArraySamplers, 1)],
            Self::AccelerationStructure if is_array => {
                &[(BindingArrayElements, 1), (BindingArrayAccelerationStructures, 1)]
            }
            _ if is_array => &[(BindingArrayElements, 1)],
            Self::UniformBuffer => &[(UniformBuffers, 1), (Buffers, 1)],
            Self::StorageBuffer => &[(StorageBuffers, 1), (Buffers, 1)],
            Self::Texture => &[(SampledTextures, 1)],
            Self::StorageTexture => &[(StorageTextures, 1)],
            Self::ExternalTexture => &[(SampledTextures, 4), (Samplers, 1), (UniformBuffers, 1), (Buffers, 1)],
            Self::Sampler => &[(Samplers, 1)],
            Self::AccelerationStructure => &[(AccelerationStructures, 1), (Buffers, 1)],
        }
    }

    fn of(space: AddressSpace, ty: &TypeInner) -> Self {
        match (space, ty) {
            (_, TypeInner::Sampler { .. }) => Self::Sampler,
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Self::StorageTexture,
            (_, TypeInner::Image { class: ImageClass::External, .. }) => Self::ExternalTexture,
            (_, TypeInner::Image { .. }) => Self::Texture,
            (_, TypeInner::AccelerationStructure { .. }) => Self::AccelerationStructure,
            (AddressSpace::Uniform, _) => Self::UniformBuffer,
            _ => Self::StorageBuffer,
        }
    }

    fn of_kind(kind: &ResourceKind) -> Self {
        match kind {
            ResourceKind::Buffer { usage: BufferUsage::Uniform, .. } => Self::UniformBuffer,
            ResourceKind::Buffer { .. } => Self::StorageBuffer,
            ResourceKind::Texture { .. } => Self::Texture,
            ResourceKind::StorageTexture { .. } => Self::StorageTexture,
            ResourceKind::ExternalTexture => Self::ExternalTexture,
            ResourceKind::Sampler { .. } => Self::Sampler,
            ResourceKind::AccelerationStructure { .. } => Self::AccelerationStructure,
        }
    }
}

/// A group and a binding.
type Slot = (u32, u32);

/// What the entries of a pipeline layout count towards each limit, in each stage.
#[derive(Default)]
struct Tally {
    parts: BTreeMap<(Limit, Stage), Vec<Part>>,
    /// Resources of one class that share a slot count once.
    seen: BTreeSet<(Slot, Class, Option<u32>, Stage)>,
}

impl Tally {
    fn add(&mut self, slot: Slot, class: Class, count: Option<u32>, stages: &[Stage], span: crate::Span) {
        for &stage in stages.iter().filter(|stage| self.seen.insert((slot, class, count, **stage))) {
            for &(limit, each) in class.limits(count.is_some()) {
                self.parts.entry((limit, stage)).or_default().push((span, each * u64::from(count.unwrap_or(1))));
            }
        }
    }
}

/// What `resources` count towards each limit in each stage, as one pipeline layout.
pub(crate) fn count_in_stages<'r>(
    resources: impl IntoIterator<Item = &'r Resource>,
) -> BTreeMap<(Limit, Stage), Vec<Part>> {
    let mut tally = Tally::default();
    for each in resources.into_iter().filter(|resource| !resource.optional) {
        tally.add(
            (each.group, each.binding),
            Class::of_kind(&each.kind),
            each.count,
            &each.visibility,
            each.origin.span,
        );
    }
    tally.parts
}

impl Meter<'_> {
    pub(super) fn resources(&mut self) {
        let (shader, module, mut tally) = (self.shader, self.module, Tally::default());
        // The host binds each of them, used or not.
        for (handle, global) in module.global_variables.iter() {
            if shader.is_optional(handle) || global.space == AddressSpace::Immediate && shader.is_pruned(handle) {
                continue;
            }
            let subject = Subject::Named(global.name.as_deref().unwrap_or_default());
            let (span, (ty, count)) = (module.global_variables.get_span(handle).into(), resource_type(module, global));
            if let Some(naga::ResourceBinding { group, binding }) = global.binding {
                self.need(Limit::BindGroups, subject, &[(span, u64::from(group) + 1)]);
                self.need(Limit::BindingsInGroup, subject, &[(span, u64::from(binding) + 1)]);
                let is_array = matches!(module.types[global.ty].inner, TypeInner::BindingArray { .. });
                let count = count.or(is_array.then_some(1));
                tally.add((group, binding), Class::of(global.space, ty), count, &shader.visibility(handle), span);
            }
            let limits: &[_] = match global.space {
                AddressSpace::Uniform => &[Limit::UniformBufferSize, Limit::BufferSize],
                AddressSpace::Storage { .. } => &[Limit::StorageBufferSize, Limit::BufferSize],
                AddressSpace::Immediate => &[Limit::ImmediateSize],
                AddressSpace::TaskPayload => &[Limit::TaskPayloadSize],
                _ => continue,
            };
            let size = ty.size(module.to_ctx()).next_multiple_of(4);
            limits.iter().for_each(|limit| self.need(*limit, subject, &[(span, size.into())]));
        }
        let vertex_entries = module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
        if let Some(most) = vertex_entries.map(|entry| self.vertex_buffers(entry)).max_by_key(Vec::len) {
            tally.parts.entry((Limit::Buffers, Stage::Vertex)).or_default().extend(most);
        }
        tally.parts.iter().for_each(|((limit, stage), parts)| self.need(*limit, Subject::Stage(stage.name()), parts));
    }
}
