//! Makes the resources of a case on wgpu, and binds them.

use crate::case::{Case, SIDE};
use crate::headless::{self, Gpu, Result};
use naga_ts::gpu::Console;
use naga_ts::reflect::{BufferUsage, Dimension, Reflection, Resource, ResourceKind};
use wgpu::{BindingResource, BufferUsages};

pub struct Bound {
    pub layout: wgpu::PipelineLayout,
    pub group: Option<wgpu::BindGroup>,
    /// The buffer at binding 0.
    pub out: Option<wgpu::Buffer>,
}

/// The elements of one binding. Only one list has any.
#[derive(Default)]
struct Elements {
    buffers: Vec<wgpu::Buffer>,
    views: Vec<wgpu::TextureView>,
    samplers: Vec<wgpu::Sampler>,
    scenes: Vec<wgpu::Tlas>,
}

impl Elements {
    fn new(gpu: &Gpu, case: &Case, resource: &Resource) -> Result<Self> {
        let (mut made, missing) = (Self::default(), || format!("no comment fills `{}`", resource.name));
        for slot in (0..resource.count.unwrap_or(1)).map(|element| (resource.binding, element)) {
            match (&resource.kind, resource.layout_entry().ty) {
                (ResourceKind::Buffer { usage, .. }, _) => made.buffers.push(gpu.buffer(
                    &case.buffer(slot, *usage == BufferUsage::Uniform),
                    BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC,
                )),
                (ResourceKind::Sampler { .. }, _) => made.samplers.push(gpu.device.create_sampler(&Default::default())),
                (ResourceKind::AccelerationStructure { .. }, _) => {
                    made.scenes.push(gpu.scene(case.scenes.get(&slot).ok_or_else(missing)?))
                }
                (ResourceKind::StorageTexture { atomic, .. }, wgpu::BindingType::StorageTexture { format, .. }) => {
                    let mut usage = wgpu::TextureUsages::STORAGE_BINDING;
                    usage.set(wgpu::TextureUsages::STORAGE_ATOMIC, *atomic);
                    let texture = gpu.device.create_texture(&headless::texture([SIDE; 2], format, usage));
                    made.views.push(texture.create_view(&Default::default()));
                }
                (ResourceKind::Texture { dimension: Dimension::CubeArray, .. }, _) => {
                    let format = wgpu::TextureFormat::Rgba8Unorm;
                    let mut cubes = headless::texture([SIDE; 2], format, wgpu::TextureUsages::TEXTURE_BINDING);
                    cubes.size.depth_or_array_layers = 12;
                    let dimension = Some(wgpu::TextureViewDimension::CubeArray);
                    let view = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
                    made.views.push(gpu.device.create_texture(&cubes).create_view(&view));
                }
                _ => {
                    let (size, rgba) = case.textures.get(&slot).ok_or_else(missing)?;
                    made.views.push(gpu.image(*size, rgba));
                }
            }
        }
        Ok(made)
    }
}

impl Bound {
    pub fn new(gpu: &Gpu, case: &Case, reflection: &mut Reflection, console: &Console) -> Result<Self> {
        reflection.resources.retain(|each| !each.stages.is_empty() || (each.group, each.binding) == (0, 0));
        reflection.resources.dedup_by_key(|each| (each.group, each.binding));
        for open in reflection.resources.clone().iter().filter(|resource| resource.is_unsized) {
            reflection.set_count(&open.name, case.elements(open.binding));
        }
        let (layouts, layout) = reflection.create_layouts(&gpu.device);
        let made: Vec<_> =
            reflection.resources.iter().map(|resource| Elements::new(gpu, case, resource)).collect::<Result<_>>()?;
        let lists: Vec<(Vec<_>, Vec<_>, Vec<_>, Vec<_>)> = made
            .iter()
            .map(|each| {
                let buffers = each.buffers.iter().map(wgpu::Buffer::as_entire_buffer_binding).collect();
                (buffers, each.views.iter().collect(), each.samplers.iter().collect(), each.scenes.iter().collect())
            })
            .collect();
        let entries = reflection.resources.iter().zip(&lists).map(|(each, (buffers, views, samplers, scenes))| {
            let resource = match (&each.kind, each.count.is_some()) {
                _ if reflection.is_console(each) => console.binding(),
                (ResourceKind::Buffer { .. }, false) => BindingResource::Buffer(buffers[0].clone()),
                (ResourceKind::Buffer { .. }, true) => BindingResource::BufferArray(buffers),
                (ResourceKind::Sampler { .. }, false) => BindingResource::Sampler(samplers[0]),
                (ResourceKind::Sampler { .. }, true) => BindingResource::SamplerArray(samplers),
                (ResourceKind::AccelerationStructure { .. }, false) => {
                    BindingResource::AccelerationStructure(scenes[0])
                }
                (ResourceKind::AccelerationStructure { .. }, true) => {
                    BindingResource::AccelerationStructureArray(scenes)
                }
                (_, false) => BindingResource::TextureView(views[0]),
                (_, true) => BindingResource::TextureViewArray(views),
            };
            wgpu::BindGroupEntry { binding: each.binding, resource }
        });
        let entries = &entries.collect::<Vec<_>>();
        let create = |layout| gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let first = reflection.resources.iter().zip(&made).find(|(resource, _)| resource.binding == 0);
        let out = first.and_then(|(_, elements)| elements.buffers.first().cloned());
        Ok(Self { layout, group: layouts.first().map(create), out })
    }
}
