//! A wgpu buffer, texture or sampler for each binding.

use super::Supplies;
use super::images::Image;
use super::values::Values;
use anyhow::bail;
use naga_ts::reflect::{Reflection, Resource, ResourceKind, Texel};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

pub fn describe(
    [width, height, depth_or_array_layers]: [u32; 3],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers };
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

enum Bound {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// Refuses what no option can give, before a device is asked for it.
pub fn check(reflection: &Reflection) -> anyhow::Result<()> {
    for (index, resource @ Resource { name, group, binding, .. }) in reflection.resources.iter().enumerate() {
        let shares = |other: &&Resource| (other.group, other.binding) == (*group, *binding);
        if let Some(other) = reflection.resources[..index].iter().find(shares) {
            bail!("`{}` and `{name}` have one slot, so no pipeline can use both", other.name);
        }
        let sort = match resource.kind {
            _ if resource.count.is_some() => "binding array",
            ResourceKind::ExternalTexture => "external texture",
            ResourceKind::AccelerationStructure { .. } => "acceleration structure",
            _ => continue,
        };
        bail!("the command line cannot fill the {sort} `{name}`");
    }
    Ok(())
}

pub fn bind<'l>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    reflection: &Reflection,
    layouts: impl IntoIterator<Item = (u32, &'l wgpu::BindGroupLayout)>,
    Supplies { values, images, .. }: &Supplies,
    console: &naga_ts::gpu::Console,
) -> anyhow::Result<Vec<wgpu::BindGroup>> {
    let bound = reflection
        .resources
        .iter()
        .map(|resource| match reflection.is_console(resource) {
            true => Ok((resource, Bound::Buffer(console.buffer().clone()))),
            false => Ok((resource, create(device, queue, resource, values, images.get(&resource.name))?)),
        })
        .collect::<anyhow::Result<Vec<_>>>()?;
    let group = |(index, layout)| {
        let entries = bound.iter().filter(|(resource, _)| resource.group == index).map(|(resource, bound)| {
            wgpu::BindGroupEntry {
                binding: resource.binding,
                resource: match bound {
                    Bound::Buffer(buffer) => buffer.as_entire_binding(),
                    Bound::View(view) => BindingResource::TextureView(view),
                    Bound::Sampler(sampler) => BindingResource::Sampler(sampler),
                },
            }
        });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries.collect::<Vec<_>>(),
        })
    };
    Ok(layouts.into_iter().map(group).collect())
}

fn create(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    resource: &Resource,
    values: &Values,
    image: Option<&Image>,
) -> anyhow::Result<Bound> {
    let name = &resource.name;
    let (dimension, format, usage, sample_count) = match (&resource.kind, resource.layout_entry().ty) {
        (ResourceKind::Buffer { size, .. }, _) => {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
            return Ok(Bound::Buffer(device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: &values.bytes(name, *size),
                usage,
            })));
        }
        (&ResourceKind::Sampler { comparison, filtering }, _) => {
            let (filter, address) = (
                if filtering { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest },
                wgpu::AddressMode::Repeat,
            );
            let compare = comparison.then_some(wgpu::CompareFunction::LessEqual);
            return Ok(Bound::Sampler(device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address,
                address_mode_v: address,
                address_mode_w: address,
                mag_filter: filter,
                min_filter: filter,
                compare,
                ..Default::default()
            })));
        }
        (&ResourceKind::Texture { dimension, texel, multisampled, .. }, _) => {
            let format = match texel {
                Texel::F32 => TextureFormat::Rgba8Unorm,
                Texel::I32 => TextureFormat::Rgba8Sint,
                Texel::U32 => TextureFormat::Rgba8Uint,
                Texel::Depth => TextureFormat::Depth32Float,
            };
            if multisampled {
                (dimension, format, TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT, 4)
            } else {
                (dimension, format, TextureUsages::TEXTURE_BINDING, 1)
            }
        }
        (&ResourceKind::StorageTexture { dimension, atomic, .. }, wgpu::BindingType::StorageTexture { format, .. }) => {
            let atomic = if atomic { TextureUsages::STORAGE_ATOMIC } else { TextureUsages::empty() };
            (dimension, format, TextureUsages::STORAGE_BINDING | atomic, 1)
        }
        _ => bail!("the command line cannot fill `{name}`"),
    };
    let placeholder = Image::placeholder(dimension);
    let image = image.unwrap_or(&placeholder);
    let (size, dimension) = (image.extent(dimension), wgpu::TextureViewDimension::from(dimension));
    let descriptor = wgpu::TextureDescriptor {
        dimension: dimension.compatible_texture_dimension(),
        sample_count,
        ..describe(size, format, usage)
    };
    let texture = if usage == TextureUsages::TEXTURE_BINDING && format == TextureFormat::Rgba8Unorm {
        device.create_texture_with_data(queue, &descriptor, Default::default(), &image.rgba.repeat(size[2] as usize))
    } else {
        device.create_texture(&descriptor)
    };
    Ok(Bound::View(
        texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() }),
    ))
}
