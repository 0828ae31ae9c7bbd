//! A buffer, texture or sampler for each binding.

use super::values::Values;
use crate::session::{Session, note};
use anyhow::{Context, bail, ensure};
use naga_ts::reflect::{Dimension, Reflection, Resource, ResourceKind, Texel};
use std::collections::BTreeMap;
use std::path::PathBuf;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

/// The side of a placeholder texture.
const SIDE: u32 = 64;

pub struct Image {
    size: [u32; 2],
    rgba: Vec<u8>,
}

pub fn load(
    reflection: &Reflection,
    files: &[(String, PathBuf)],
    session: &mut Session,
) -> anyhow::Result<BTreeMap<String, Image>> {
    let mut images = BTreeMap::new();
    for (name, path) in files {
        let kind = reflection.resource(name).map(|resource| &resource.kind);
        ensure!(
            matches!(
                kind,
                Some(ResourceKind::Texture {
                    dimension: Dimension::D2 | Dimension::D2Array,
                    texel: Texel::F32,
                    multisampled: false,
                    ..
                })
            ),
            "the shader has no `texture_2d<f32>` called `{name}`"
        );
        images.insert(
            name.clone(),
            decode(&session.read(path)?).with_context(|| format!("cannot read {} as a PNG", path.display()))?,
        );
    }
    Ok(images)
}

fn decode(bytes: &[u8]) -> anyhow::Result<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size = <[u32; 2]>::from(reader.info().size());
    ensure!(size.iter().all(|side| *side <= 8192), "a side is over 8192 pixels");
    let mut pixels = vec![0; reader.output_buffer_size().context("it is too large")?];
    let rgba = match reader.next_frame(&mut pixels)?.color_type {
        png::ColorType::GrayscaleAlpha => {
            pixels.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => pixels,
    };
    Ok(Image { size, rgba })
}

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

pub fn bind(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    reflection: &Reflection,
    layouts: &[wgpu::BindGroupLayout],
    values: &Values,
    images: &BTreeMap<String, Image>,
) -> anyhow::Result<Vec<wgpu::BindGroup>> {
    let bound = reflection
        .resources
        .iter()
        .map(|resource| Ok((resource, create(device, queue, resource, values, images.get(&resource.name))?)))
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
    Ok((0..).zip(layouts).map(group).collect())
}

fn create(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    resource: &Resource,
    values: &Values,
    image: Option<&Image>,
) -> anyhow::Result<Bound> {
    let name = &resource.name;
    ensure!(resource.count.is_none(), "`render` cannot fill the binding array `{name}`");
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
        (&ResourceKind::StorageTexture { dimension, .. }, wgpu::BindingType::StorageTexture { format, .. }) => {
            (dimension, format, TextureUsages::STORAGE_BINDING, 1)
        }
        _ => bail!("`render` cannot fill the external texture `{name}`"),
    };
    let [width, height] = image.map_or([SIDE; 2], |image| image.size);
    let size = match dimension {
        Dimension::D1 => [width, 1, 1],
        Dimension::Cube | Dimension::CubeArray => [width, height, 6],
        _ => [width, height, 1],
    };
    let dimension = wgpu::TextureViewDimension::from(dimension);
    let descriptor = wgpu::TextureDescriptor {
        dimension: dimension.compatible_texture_dimension(),
        sample_count,
        ..describe(size, format, usage)
    };
    let filled = |rgba: &[u8]| device.create_texture_with_data(queue, &descriptor, Default::default(), rgba);
    let texture = match image {
        Some(image) => filled(&image.rgba),
        None if usage == TextureUsages::TEXTURE_BINDING && format == TextureFormat::Rgba8Unorm => {
            note(&format!("note: `{name}` is a magenta checkerboard; load a picture with --texture {name}=FILE.png\n"));
            let texel = |index: u32| {
                if (index % SIDE / 8 + index / SIDE / 8).is_multiple_of(2) {
                    [255, 0, 255, 255]
                } else {
                    [40, 40, 40, 255]
                }
            };
            filled(&(0..size.iter().product()).flat_map(texel).collect::<Vec<u8>>())
        }
        None => {
            note(&format!("note: the texture `{name}` is left at zero\n"));
            device.create_texture(&descriptor)
        }
    };
    Ok(Bound::View(
        texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() }),
    ))
}
