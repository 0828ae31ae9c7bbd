//! The wgpu that every example needs: a device with no window, and a way to read results back.
//!
//! Rendering is offscreen, and a result is read through a staging buffer that the host can map.
//!
//! ```text
//! a pass -> a texture or a buffer -> a staging buffer -> bytes, or a PNG
//! ```
#![allow(dead_code, reason = "each example uses a part")]

mod rays;

#[allow(unused_imports, reason = "each example uses a part")]
pub use rays::Shape;
use std::error::Error;
use std::path::Path;
use wgpu::util::DeviceExt;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the default adapter, with those of `features` that it has, and its highest limits.
    pub fn open(features: wgpu::Features) -> Result<Self> {
        Self::open_with(features, wgpu::Adapter::limits)
    }

    /// Opens the default adapter, with as much of `features` and `limits` as it has.
    pub fn request(features: wgpu::Features, limits: wgpu::Limits) -> Result<Self> {
        Self::open_with(features, |adapter| limits.or_worse_values_from(&adapter.limits()))
    }

    fn open_with(features: wgpu::Features, limits: impl FnOnce(&wgpu::Adapter) -> wgpu::Limits) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features & adapter.features(),
            required_limits: limits(&adapter),
            experimental_features: experimental(features),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    pub fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A texture to draw into, and then to sample or read back.
    pub fn target(&self, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC;
        self.device.create_texture(&texture(size, format, usage)).create_view(&Default::default())
    }

    /// An `rgba8unorm` texture to sample.
    pub fn image(&self, size: [u32; 2], rgba: &[u8]) -> wgpu::TextureView {
        let descriptor = texture(size, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
        self.device
            .create_texture_with_data(&self.queue, &descriptor, Default::default(), rgba)
            .create_view(&Default::default())
    }

    /// Binds `resources` at 0, 1, 2 and so on.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) {
        self.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())));
    }

    /// One render pass, with a view for each layer of its targets. It clears the colour targets to `clear`, and depth to 1.
    pub fn draw(
        &self,
        colors: &[&wgpu::TextureView],
        clear: wgpu::Color,
        depth: Option<&wgpu::TextureView>,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), ..Default::default() };
        let attach =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.), ..Default::default() });
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &colors.iter().copied().map(attach).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            multiview_mask: colors.first().and_then(|view| views(view.texture().depth_or_array_layers())),
            ..Default::default()
        };
        self.submit(|encoder| record(&mut encoder.begin_render_pass(&descriptor)));
    }

    /// One render pass with several samples for each pixel, which are then averaged into `picture`.
    pub fn draw_smoothly(
        &self,
        picture: &wgpu::TextureView,
        sample_count: u32,
        depth: wgpu::TextureFormat,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let size = [picture.texture().width(), picture.texture().height()];
        let [view, depth] = &[picture.texture().format(), depth].map(|format| {
            let single = texture(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            self.device
                .create_texture(&wgpu::TextureDescriptor { sample_count, ..single })
                .create_view(&Default::default())
        });
        let (resolve_target, ops) = (Some(picture), Default::default());
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.), ..Default::default() });
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        };
        self.submit(|encoder| record(&mut encoder.begin_render_pass(&descriptor)));
    }

    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        self.read(buffer.size(), |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None))
    }

    /// The texels, layer after layer.
    pub fn read_texture(&self, view: &wgpu::TextureView) -> Result<Vec<u8>> {
        let texture = view.texture();
        let row = texture.width() * texture.format().block_copy_size(None).ok_or("this format cannot be copied")?;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded),
            rows_per_image: Some(texture.height()),
        };
        let rows =
            self.read((padded * texture.height() * texture.depth_or_array_layers()).into(), |encoder, buffer| {
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                )
            })?;
        Ok(rows.chunks(padded as usize).flat_map(|padded| &padded[..row as usize]).copied().collect())
    }

    fn read(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Vec<u8>> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        self.submit(|encoder| copy(encoder, &staging));
        staging.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(staging.get_mapped_range(..)?.to_vec())
    }

    /// Saves an RGBA target to the path on the command line, or else to `name`.
    pub fn save(&self, view: &wgpu::TextureView, name: &str) -> Result {
        save([view.texture().width(), view.texture().height()], &self.read_texture(view)?, name)
    }
}

/// Saves RGBA pixels to the path on the command line, or else to `name`.
pub fn save([width, height]: [u32; 2], pixels: &[u8], name: &str) -> Result {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| name.into());
    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels)?;
    println!("wrote {}", Path::new(&path).display());
    Ok(())
}

/// Ray queries and mesh shaders need this permission.
#[allow(unsafe_code)]
fn experimental(features: wgpu::Features) -> wgpu::ExperimentalFeatures {
    if features.intersects(wgpu::Features::all_experimental_mask()) {
        // SAFETY: wgpu asks only that the caller accepts that these features may have faults of their own.
        unsafe { wgpu::ExperimentalFeatures::enabled() }
    } else {
        wgpu::ExperimentalFeatures::disabled()
    }
}

pub fn texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// The multiview mask for `count` views. One view needs none.
pub fn views(count: u32) -> Option<std::num::NonZeroU32> {
    std::num::NonZeroU32::new((1 << count) - 1).filter(|_| count > 1)
}

pub fn nearer_wins(format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A pipeline that draws triangle lists.
pub fn pipeline<'a>(
    layout: Option<&'a wgpu::PipelineLayout>,
    vertex: wgpu::VertexState<'a>,
    fragment: Option<wgpu::FragmentState<'a>>,
    depth: Option<wgpu::TextureFormat>,
) -> wgpu::RenderPipelineDescriptor<'a> {
    let depth_stencil = depth.map(nearer_wins);
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex,
        fragment,
        depth_stencil,
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }
}

/// A vertex entry that reads no buffers.
pub fn vertex<'a>(module: &'a wgpu::ShaderModule, entry: &'a str) -> wgpu::VertexState<'a> {
    wgpu::VertexState { module, entry_point: Some(entry), compilation_options: Default::default(), buffers: &[] }
}

pub fn fragment<'a>(
    module: &'a wgpu::ShaderModule,
    entry: &'a str,
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::FragmentState<'a> {
    wgpu::FragmentState { module, entry_point: Some(entry), compilation_options: Default::default(), targets }
}

/// `pipeline`, with a mesh entry in place of its vertex entry.
pub fn meshes<'a>(
    pipeline: wgpu::RenderPipelineDescriptor<'a>,
    task: Option<&'a str>,
) -> wgpu::MeshPipelineDescriptor<'a> {
    let wgpu::VertexState { module, entry_point, compilation_options, .. } = pipeline.vertex;
    let task = task.map(|name| wgpu::TaskState {
        module,
        entry_point: Some(name),
        compilation_options: compilation_options.clone(),
    });
    wgpu::MeshPipelineDescriptor {
        label: pipeline.label,
        layout: pipeline.layout,
        task,
        mesh: wgpu::MeshState { module, entry_point, compilation_options },
        primitive: pipeline.primitive,
        depth_stencil: pipeline.depth_stencil,
        multisample: pipeline.multisample,
        fragment: pipeline.fragment,
        multiview: pipeline.multiview_mask,
        cache: None,
    }
}

pub fn compute<'a>(
    layout: Option<&'a wgpu::PipelineLayout>,
    module: &'a wgpu::ShaderModule,
    entry: &'a str,
) -> wgpu::ComputePipelineDescriptor<'a> {
    wgpu::ComputePipelineDescriptor {
        label: None,
        layout,
        module,
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    }
}
