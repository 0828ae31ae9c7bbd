//! Turns reflection into wgpu's layouts.

use super::shared::create_group_layout;
use crate::reflect::{
    BufferUsage, Dimension, Entry, Feature, Limit, Reflection, Resource, ResourceKind, Scalar, Stage, Texel, Topology,
    Type,
};
use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess, TextureSampleType,
    VertexFormat,
};

impl Reflection {
    /// The features to ask for in `wgpu::DeviceDescriptor`. In a browser, ask only for those that
    /// the adapter has: wgpu offers no immediates, binding arrays or extra storage formats there.
    pub fn required_features(&self) -> wgpu::Features {
        self.features.iter().fold(wgpu::Features::empty(), |all, feature| all | feature.wgpu())
    }

    /// The limits to ask for in `wgpu::DeviceDescriptor`: wgpu's defaults, raised to [`Self::limits`].
    /// Immediates, binding arrays, ray queries and mesh shaders need this, since their defaults are 0.
    pub fn required_limits(&self) -> wgpu::Limits {
        raised(&self.limits)
    }

    /// The entries of each bind group's layout, from group 0 to the last one declared. Resources that share a slot
    /// get one entry. If none serves them all it is the first's, so take [`Self::for_entries`] for each pipeline.
    /// The buffers of kernels are left out.
    pub fn bind_group_layout_entries(&self) -> Vec<Vec<wgpu::BindGroupLayoutEntry>> {
        by_group(&by_slot(self.declared_resources()).0, |_| true)
    }

    /// The `immediate_size` of a pipeline layout.
    pub fn immediate_size(&self) -> u32 {
        self.immediates.iter().map(|immediate| immediate.size.next_multiple_of(4)).max().unwrap_or(0)
    }

    /// Creates the layout of each bind group, and the pipeline layout that holds them. They lack each
    /// [optional](Resource::optional) resource that does not [fit](Resource::fits) the device.
    pub fn create_layouts(&self, device: &wgpu::Device) -> (Vec<wgpu::BindGroupLayout>, wgpu::PipelineLayout) {
        let is_held = |resource: &Resource| !resource.optional || resource.fits(device);
        let (slots, _) = by_slot(self.declared_resources());
        let size = self.immediate_size();
        let size = if self.features.contains(&Feature::Immediates) { size } else { allowed_immediates(device, size) };
        create_layouts(device, &by_group(&slots, is_held), size)
    }
}

/// As many of `size` bytes as `device` can have, for shaders that may not use them.
pub(super) fn allowed_immediates(device: &wgpu::Device, size: u32) -> u32 {
    if device.features().contains(wgpu::Features::IMMEDIATES) {
        size.min(device.limits().max_immediate_size)
    } else {
        0
    }
}

pub(super) fn raised(least: &BTreeMap<Limit, u64>) -> wgpu::Limits {
    let mut limits = wgpu::Limits::default();
    for (limit, &least) in least.iter().filter(|(limit, least)| **least > limit.default_value()) {
        limit.set(&mut limits, least);
    }
    limits
}

/// For each slot, a resource that serves those in it. Also the first two that no one resource serves.
pub(super) fn by_slot<'r>(resources: impl IntoIterator<Item = &'r Resource>) -> (Vec<Resource>, Option<[Resource; 2]>) {
    let (mut slots, mut conflict) = (BTreeMap::new(), None);
    for resource in resources {
        let held = slots.entry((resource.group, resource.binding)).or_insert_with(|| resource.clone());
        if held.serve(resource) || resource.stages.is_empty() {
            continue;
        }
        // One that nothing uses gives way.
        if held.stages.is_empty() {
            *held = resource.clone();
        } else {
            conflict.get_or_insert_with(|| [held.clone(), resource.clone()]);
        }
    }
    (slots.into_values().collect(), conflict)
}

pub(super) fn by_group(
    slots: &[Resource],
    is_held: impl Fn(&Resource) -> bool,
) -> Vec<Vec<wgpu::BindGroupLayoutEntry>> {
    let mut groups = vec![Vec::new(); slots.last().map_or(0, |last| last.group as usize + 1)];
    slots.iter().filter(|each| is_held(each)).for_each(|each| groups[each.group as usize].push(each.layout_entry()));
    groups
}

pub(super) fn create_layouts(
    device: &wgpu::Device,
    groups: &[Vec<wgpu::BindGroupLayoutEntry>],
    immediate_size: u32,
) -> (Vec<wgpu::BindGroupLayout>, wgpu::PipelineLayout) {
    // An optional resource may have been all that the last groups had.
    let most = device.limits().max_bind_groups as usize;
    let count = groups.iter().rposition(|group| !group.is_empty()).map_or(0, |last| last + 1).max(most);
    let groups: Vec<_> = groups.iter().take(count).map(|entries| create_group_layout(device, entries)).collect();
    let bind_group_layouts = &groups.iter().map(Some).collect::<Vec<_>>();
    let descriptor = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size };
    let pipeline = device.create_pipeline_layout(&descriptor);
    (groups, pipeline)
}

impl From<Stage> for ShaderStages {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::VERTEX,
            Stage::Fragment => Self::FRAGMENT,
            Stage::Compute => Self::COMPUTE,
            Stage::Task => Self::TASK,
            Stage::Mesh => Self::MESH,
        }
    }
}

impl From<Topology> for wgpu::PrimitiveTopology {
    fn from(topology: Topology) -> Self {
        match topology {
            Topology::Points => Self::PointList,
            Topology::Lines => Self::LineList,
            Topology::Triangles => Self::TriangleList,
        }
    }
}

impl From<Dimension> for wgpu::TextureViewDimension {
    fn from(dimension: Dimension) -> Self {
        match dimension {
            Dimension::D1 => Self::D1,
            Dimension::D2 => Self::D2,
            Dimension::D2Array => Self::D2Array,
            Dimension::D3 => Self::D3,
            Dimension::Cube => Self::Cube,
            Dimension::CubeArray => Self::CubeArray,
        }
    }
}

impl Resource {
    /// Whether `device` was given the features for it, and the limits that are 0 unless they are asked for.
    pub fn fits(&self, device: &wgpu::Device) -> bool {
        self.features.iter().all(|feature| device.features().contains(feature.wgpu()))
            && self.opt_in_limits().iter().all(|(limit, least)| limit.get(&device.limits()) >= *least)
    }

    /// Its entry in a bind group layout, visible to the stages that use it in any variant. A float texture must be
    /// filterable only if it is sampled.
    pub fn layout_entry(&self) -> wgpu::BindGroupLayoutEntry {
        let ty = match self.kind {
            ResourceKind::Buffer { usage, size, .. } => BindingType::Buffer {
                ty: match usage {
                    BufferUsage::Uniform => BufferBindingType::Uniform,
                    storage => BufferBindingType::Storage { read_only: storage == BufferUsage::Read },
                },
                has_dynamic_offset: false,
                min_binding_size: NonZeroU64::new(size.into()),
            },
            ResourceKind::Texture { dimension, texel, multisampled, sampled } => BindingType::Texture {
                sample_type: match texel {
                    Texel::F32 => TextureSampleType::Float { filterable: sampled },
                    Texel::I32 => TextureSampleType::Sint,
                    Texel::U32 => TextureSampleType::Uint,
                    Texel::Depth => TextureSampleType::Depth,
                },
                view_dimension: dimension.into(),
                multisampled,
            },
            ResourceKind::StorageTexture { dimension, format, read, write, atomic } => BindingType::StorageTexture {
                access: match (read, write) {
                    _ if atomic => StorageTextureAccess::Atomic,
                    (true, true) => StorageTextureAccess::ReadWrite,
                    (true, false) => StorageTextureAccess::ReadOnly,
                    (false, _) => StorageTextureAccess::WriteOnly,
                },
                format: wgpu_naga_bridge::map_storage_format_from_naga(format),
                view_dimension: dimension.into(),
            },
            ResourceKind::Sampler { comparison: true, .. } => BindingType::Sampler(SamplerBindingType::Comparison),
            ResourceKind::Sampler { filtering: true, .. } => BindingType::Sampler(SamplerBindingType::Filtering),
            ResourceKind::Sampler { .. } => BindingType::Sampler(SamplerBindingType::NonFiltering),
            ResourceKind::ExternalTexture => BindingType::ExternalTexture,
            ResourceKind::AccelerationStructure { vertex_return } => {
                BindingType::AccelerationStructure { vertex_return }
            }
        };
        let visibility = self.visibility.iter().fold(ShaderStages::NONE, |all, stage| all | ShaderStages::from(*stage));
        wgpu::BindGroupLayoutEntry {
            binding: self.binding,
            visibility,
            ty,
            count: self.count.and_then(NonZeroU32::new),
        }
    }
}

/// One vertex buffer that holds attributes one after another, with no gaps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexLayout {
    /// Bytes from one vertex to the next.
    pub stride: u64,
    /// The attributes, in the order of their declaration.
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl VertexLayout {
    /// The layout as a pipeline takes it.
    pub fn buffer(&self, step_mode: wgpu::VertexStepMode) -> wgpu::VertexBufferLayout<'_> {
        wgpu::VertexBufferLayout { array_stride: self.stride, step_mode, attributes: &self.attributes }
    }
}

impl Entry {
    /// The vertex buffers of a vertex entry: one for each struct that has attributes, and one for
    /// each run of attributes that are parameters themselves.
    pub fn vertex_layouts(&self) -> Vec<VertexLayout> {
        let attributes: Vec<_> = self
            .inputs
            .iter()
            .filter_map(|port| Some((port.parent, port.location()?, port.ty.vertex_format()?, port.alignment())))
            .collect();
        let layout = |run: &[(_, u32, VertexFormat, u32)]| {
            let mut layout = VertexLayout::default();
            for &(_, shader_location, format, alignment) in run {
                layout.stride = layout.stride.next_multiple_of(alignment.into());
                layout.attributes.push(wgpu::VertexAttribute { format, offset: layout.stride, shader_location });
                layout.stride += format.size().next_multiple_of(4);
            }
            layout.stride = layout.stride.next_multiple_of(run.iter().map(|each| each.3).max().unwrap_or(4).into());
            layout
        };
        attributes.chunk_by(|one, next| one.0 == next.0).map(layout).collect()
    }
}

impl Type {
    /// The vertex format that holds a scalar or a vector whole.
    pub(crate) fn vertex_format(&self) -> Option<VertexFormat> {
        use VertexFormat::*;
        let (scalar, length) = self.components()?;
        let formats = match scalar {
            Scalar::Bool | Scalar::I64 | Scalar::U64 => return None,
            // The shader reads its two words.
            Scalar::F64 => return (length == 1).then_some(Uint32x2),
            Scalar::I16 => [Sint16, Sint16x2, Sint16x4, Sint16x4],
            Scalar::U16 => [Uint16, Uint16x2, Uint16x4, Uint16x4],
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            Scalar::F32 => [Float32, Float32x2, Float32x3, Float32x4],
            Scalar::F16 => [Float16, Float16x2, Float16x4, Float16x4],
        };
        formats.get(length.checked_sub(1)? as usize).copied()
    }
}
