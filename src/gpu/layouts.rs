//! Turns reflection into wgpu's layouts.

use crate::reflect::{BufferUsage, Dimension, Entry, Reflection, Resource, ResourceKind, Scalar, Stage, Texel, Type};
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
    /// Immediates and binding arrays need this, since their defaults are 0.
    pub fn required_limits(&self) -> wgpu::Limits {
        let mut limits = wgpu::Limits::default();
        for (limit, &least) in self.limits.iter().filter(|(limit, least)| **least > limit.default_value()) {
            limit.set(&mut limits, least);
        }
        limits
    }

    /// The entries of each bind group's layout, from group 0 to the last one declared.
    pub fn bind_group_layout_entries(&self) -> Vec<Vec<wgpu::BindGroupLayoutEntry>> {
        let count = self.resources.last().map_or(0, |last| last.group + 1);
        (0..count)
            .map(|group| {
                self.resources.iter().filter(|resource| resource.group == group).map(Resource::layout_entry).collect()
            })
            .collect()
    }

    /// The `immediate_size` of a pipeline layout.
    pub fn immediate_size(&self) -> u32 {
        self.immediates.iter().map(|immediate| immediate.size.next_multiple_of(4)).max().unwrap_or(0)
    }

    /// Creates the layout of each bind group, and the pipeline layout that holds them.
    pub fn create_layouts(&self, device: &wgpu::Device) -> (Vec<wgpu::BindGroupLayout>, wgpu::PipelineLayout) {
        let create = |entries: &Vec<_>| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let groups: Vec<_> = self.bind_group_layout_entries().iter().map(create).collect();
        let bind_group_layouts = &groups.iter().map(Some).collect::<Vec<_>>();
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: self.immediate_size(),
        });
        (groups, pipeline)
    }
}

impl From<Stage> for ShaderStages {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::VERTEX,
            Stage::Fragment => Self::FRAGMENT,
            Stage::Compute => Self::COMPUTE,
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
    /// Its entry in a bind group layout, visible to the stages that use it. A float texture must be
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
            ResourceKind::StorageTexture { dimension, format, read, write } => BindingType::StorageTexture {
                access: match (read, write) {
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
        };
        let visibility = self.stages.iter().fold(ShaderStages::NONE, |all, stage| all | ShaderStages::from(*stage));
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
            .filter_map(|port| Some((port.parent, port.location()?, port.ty.vertex_format()?)))
            .collect();
        let layout = |run: &[(_, u32, VertexFormat)]| {
            let mut layout = VertexLayout::default();
            for &(_, shader_location, format) in run {
                layout.attributes.push(wgpu::VertexAttribute { format, offset: layout.stride, shader_location });
                layout.stride += format.size().next_multiple_of(4);
            }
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
            Scalar::Bool => return None,
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            Scalar::F32 => [Float32, Float32x2, Float32x3, Float32x4],
            Scalar::F16 => [Float16, Float16x2, Float16x4, Float16x4],
        };
        formats.get(length.checked_sub(1)? as usize).copied()
    }
}
