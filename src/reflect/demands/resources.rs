//! What resources and immediates need: their slots, their sizes, and their number in each stage.

use super::{Limit, Meter, Part, Subject};
use crate::Shader;
use crate::frontend::kernels::KernelPlan;
use crate::passes::ir::resource_type;
use crate::reflect::{BufferUsage, Resource, ResourceKind, Stage};
use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ResourceBinding, ShaderStage, TypeInner};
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

    fn add_global(&mut self, shader: &Shader, handle: Handle<GlobalVariable>) {
        let (module, global) = (&shader.module, &shader.module.global_variables[handle]);
        let Some(ResourceBinding { group, binding }) = global.binding else { return };
        let (span, (ty, count)) = (module.global_variables.get_span(handle).into(), resource_type(module, global));
        let is_array = matches!(module.types[global.ty].inner, TypeInner::BindingArray { .. });
        let count = count.or(is_array.then_some(1));
        self.add((group, binding), Class::of(global.space, ty), count, &shader.visibility(handle), span);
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
        let of_kernels = shader.origins.kernels.first().map(|kernel| kernel.group);
        // The host binds each of them, used or not.
        for (handle, global) in module.global_variables.iter() {
            if shader.is_optional(handle) || global.space == AddressSpace::Immediate && shader.is_pruned(handle) {
                continue;
            }
            let subject = Subject::Named(global.name.as_deref().unwrap_or_default());
            let (span, (ty, _)) = (module.global_variables.get_span(handle).into(), resource_type(module, global));
            if let Some(ResourceBinding { group, binding }) = global.binding.filter(|at| Some(at.group) != of_kernels) {
                self.need(Limit::BindGroups, subject, &[(span, u64::from(group) + 1)]);
                self.need(Limit::BindingsInGroup, subject, &[(span, u64::from(binding) + 1)]);
                tally.add_global(shader, handle);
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

    /// A kernel has a pipeline layout of its own: each of the file's groups that it uses, and its buffers.
    pub(super) fn kernel_resources(&mut self, kernel: &KernelPlan) {
        let (shader, module, mut tally) = (self.shader, self.module, Tally::default());
        let is_step = |index: &usize| kernel.steps.iter().any(|step| step.entry == module.entry_points[*index].name);
        let steps: Vec<_> = (0..module.entry_points.len()).filter(is_step).collect();
        let is_used = |handle: Handle<GlobalVariable>| {
            steps.iter().any(|step| !shader.info.get_entry_point(*step)[handle].is_empty())
        };
        let slots = module.global_variables.iter().filter_map(|(handle, global)| Some((handle, global.binding?)));
        let declared: Vec<_> = slots.filter(|(_, at)| at.group != kernel.group).collect();
        let used: Vec<_> = declared.iter().filter(|(handle, _)| is_used(*handle)).map(|(_, at)| at).collect();
        for &(handle, at) in declared.iter().filter(|(_, at)| used.iter().any(|each| each.group == at.group)) {
            let is_alone = declared.iter().filter(|(_, other)| *other == at).count() == 1;
            if is_used(handle) || is_alone && !shader.is_optional(handle) {
                tally.add_global(shader, handle);
            }
        }
        let arrays = kernel.parameters.iter().filter_map(|each| Some((each.array.as_ref()?.binding, each.span)));
        let storage = arrays.chain(kernel.scratch.iter().map(|scratch| (scratch.binding, kernel.span)));
        let (subject, stage, mut bindings) = (Subject::Named(&kernel.name), Stage::Compute, 1);
        tally.add((kernel.group, 0), Class::UniformBuffer, None, &[stage], kernel.span);
        for (binding, span) in storage {
            tally.add((kernel.group, binding), Class::StorageBuffer, None, &[stage], span);
            bindings += 1;
        }
        self.need(Limit::BindGroups, subject, &[(kernel.span, u64::from(kernel.group) + 1)]);
        self.need(Limit::BindingsInGroup, subject, &[(kernel.span, bindings)]);
        let counted = tally.parts.iter().filter(|((_, each), _)| *each == stage);
        counted.for_each(|((limit, _), parts)| self.need(*limit, subject, parts));
    }
}
