//! The layouts that the library makes for wgpu, as WebGPU's descriptors.

use crate::lowercase;
use naga_ts::gpu::VertexLayout;
use naga_ts::reflect::{Reflection, Stage};
use serde_json::{Value, json};
use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess};
use wgpu::{TextureSampleType, TextureViewDimension};

pub fn bind_group_layouts(reflection: &Reflection) -> Value {
    // A layout with an unused resource that needs a feature would fail on a device that can run the shader.
    let mut needed = reflection.clone();
    needed.resources.retain(|resource| !resource.optional);
    let groups = needed.bind_group_layout_entries();
    groups.iter().map(|group| json!({ "entries": group.iter().filter_map(entry).collect::<Value>() })).collect()
}

/// `None` for what WebGPU lacks. WGSL for a browser refuses a shader that uses it.
fn entry(entry: &wgpu::BindGroupLayoutEntry) -> Option<Value> {
    let (key, layout) = match entry.ty {
        _ if entry.count.is_some() => return None,
        BindingType::Buffer { ty, min_binding_size, .. } => {
            let ty = match ty {
                BufferBindingType::Uniform => "uniform",
                BufferBindingType::Storage { read_only: true } => "read-only-storage",
                BufferBindingType::Storage { read_only: false } => "storage",
            };
            ("buffer", json!({ "type": ty, "minBindingSize": min_binding_size.map_or(0, u64::from) }))
        }
        BindingType::Sampler(SamplerBindingType::NonFiltering) => ("sampler", json!({ "type": "non-filtering" })),
        BindingType::Sampler(ty) => ("sampler", json!({ "type": lowercase(ty) })),
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let sample_type = match sample_type {
                TextureSampleType::Float { filterable: true } => "float".into(),
                TextureSampleType::Float { filterable: false } => "unfilterable-float".into(),
                other => lowercase(other),
            };
            let dimension = dimension(view_dimension);
            ("texture", json!({ "sampleType": sample_type, "viewDimension": dimension, "multisampled": multisampled }))
        }
        BindingType::StorageTexture { access, format, view_dimension } => {
            let access = match access {
                StorageTextureAccess::WriteOnly => "write-only",
                StorageTextureAccess::ReadOnly => "read-only",
                StorageTextureAccess::ReadWrite => "read-write",
                StorageTextureAccess::Atomic => return None,
            };
            let (format, dimension) = (lowercase(format), dimension(view_dimension));
            ("storageTexture", json!({ "access": access, "format": format, "viewDimension": dimension }))
        }
        BindingType::ExternalTexture => ("externalTexture", json!({})),
        BindingType::AccelerationStructure { .. } => return None,
    };
    let flags = [(ShaderStages::VERTEX, 1), (ShaderStages::FRAGMENT, 2), (ShaderStages::COMPUTE, 4)];
    let visibility: u32 = flags.iter().filter(|(stage, _)| entry.visibility.contains(*stage)).map(|(_, bit)| bit).sum();
    Some(json!({ "binding": entry.binding, "visibility": visibility, key: layout }))
}

fn dimension(dimension: TextureViewDimension) -> &'static str {
    match dimension {
        TextureViewDimension::D1 => "1d",
        TextureViewDimension::D2 => "2d",
        TextureViewDimension::D2Array => "2d-array",
        TextureViewDimension::D3 => "3d",
        TextureViewDimension::Cube => "cube",
        TextureViewDimension::CubeArray => "cube-array",
    }
}

pub fn vertex_layouts(reflection: &Reflection) -> Value {
    let attribute = |each: &wgpu::VertexAttribute| json!({ "format": lowercase(each.format), "offset": each.offset, "shaderLocation": each.shader_location });
    let buffer = |layout: &VertexLayout| json!({ "arrayStride": layout.stride, "attributes": layout.attributes.iter().map(attribute).collect::<Value>() });
    let entries = reflection.entries.iter().filter(|entry| entry.stage == Stage::Vertex);
    entries.map(|entry| (&entry.name, entry.vertex_layouts().iter().map(buffer).collect::<Value>())).collect()
}
