//! `naga-ts render`.

mod resources;
mod values;

use crate::args::Render;
use crate::session::{Failure, Session, note};
use anyhow::{Context, anyhow, bail};
use naga_ts::Shader;
use naga_ts::naga::BuiltIn;
use naga_ts::reflect::{Entry, Reflection, Stage};
use values::Values;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub fn run(render: &Render, session: &mut Session) -> Result<(), Failure> {
    if !render.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(anyhow!("`render` writes a PNG, so end the output's name in .png").into());
    }
    let shader = session.compile(&render.file, &render.source)?;
    let mut reflection = shader.reflect();
    let fragment = choose(&reflection, Stage::Fragment, render.entry.as_deref(), "--entry")?
        .context("the shader has no fragment entry to draw")?;
    let vertex = choose(&reflection, Stage::Vertex, render.vertex_entry.as_deref(), "--vertex-entry")?;
    let values = Values::new(&reflection, &render.set)?;
    let images = resources::load(&reflection, &render.texture, session)?;
    let is_used = |name: &String| vertex.iter().chain([&fragment]).any(|entry| entry.uses.contains(name));
    reflection.resources.retain(|resource| is_used(&resource.name));
    reflection.immediates.retain(|immediate| is_used(&immediate.name));
    let unset = values.unset(&reflection);
    if !unset.is_empty() {
        note(&format!("note: left at zero: `{}`; give values with --set NAME=VALUE\n", unset.join("`, `")));
    }

    let (device, queue) = open_device(&reflection)?;
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let (layouts, layout) = reflection.create_layouts(&device);
    let groups = resources::bind(&device, &queue, &reflection, &layouts, &values, &images)?;
    let pipeline = create_pipeline(&device, &shader, vertex.as_ref(), &fragment, &layout, &values.overrides, session)?;
    let pixels = draw(&device, &queue, render.size, |pass| {
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        reflection
            .immediates
            .iter()
            .for_each(|immediate| pass.set_immediates(0, &values.bytes(&immediate.name, immediate.size)));
        pass.draw(0..if vertex.is_some() { render.vertices } else { 3 }, 0..1);
    });
    if let Some(error) = pollster::block_on(scope.pop()) {
        return Err(anyhow!("the device cannot draw this: {error}").into());
    }
    Ok(session.write(&[(&render.output, encode(render.size, &pixels?).context("cannot encode the PNG")?)])?)
}

fn choose(reflection: &Reflection, stage: Stage, name: Option<&str>, option: &str) -> anyhow::Result<Option<Entry>> {
    let entries: Vec<_> = reflection.entries.iter().filter(|entry| entry.stage == stage).collect();
    let (kind, names) = (
        format!("{stage:?}").to_lowercase(),
        entries.iter().map(|entry| format!(" `{}`", entry.name)).collect::<String>(),
    );
    match (name, entries.iter().find(|entry| name.is_none_or(|name| entry.name == name))) {
        (Some(name), None) => {
            bail!("the shader has no {kind} entry `{name}`; it has{}", if names.is_empty() { " none" } else { &names })
        }
        (None, _) if entries.len() > 1 => bail!("the shader has several {kind} entries; give {option} one of{names}"),
        (_, entry) => Ok(entry.copied().cloned()),
    }
}

fn open_device(reflection: &Reflection) -> anyhow::Result<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .context("found no GPU; on Linux, `mesa-vulkan-drivers` installs one that runs on the CPU")?;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: reflection.required_features() & adapter.features(),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).context("cannot open the GPU")
}

fn create_pipeline(
    device: &wgpu::Device,
    shader: &Shader,
    vertex: Option<&Entry>,
    fragment: &Entry,
    layout: &wgpu::PipelineLayout,
    overrides: &[(&str, f64)],
    session: &Session,
) -> Result<wgpu::RenderPipeline, Failure> {
    let screen = naga_ts::Frontend::new().compile_as("<screen triangle>", include_str!("screen.shade.ts"))?;
    let vertex_shader = if vertex.is_some() { shader } else { &screen };
    let (vertex_module, fragment_module) = (vertex_shader.create_module(device)?, shader.create_module(device)?);
    let options = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    // A mesh hides its far side; the screen triangle must show whatever depth it writes.
    let compare = if vertex.is_none() || fragment.outputs.iter().any(|port| port.is(BuiltIn::FragDepth)) {
        wgpu::CompareFunction::Always
    } else {
        wgpu::CompareFunction::LessEqual
    };
    let descriptor = wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: &vertex_module,
            entry_point: vertex.map(|entry| entry.name.as_str()),
            compilation_options: options(if vertex.is_some() { overrides } else { &[] }),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &fragment_module,
            entry_point: Some(&fragment.name),
            compilation_options: options(overrides),
            targets: &[Some(COLOR.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    };
    let warnings = naga_ts::gpu::check_pipeline(vertex_shader, shader, &descriptor)?;
    session.show(warnings.diagnostics(), warnings.sources());
    Ok(device.create_render_pipeline(&descriptor))
}

/// Runs one pass, and gives its target's bytes.
fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    [width, height]: [u32; 2],
    record: impl FnOnce(&mut wgpu::RenderPass),
) -> anyhow::Result<Vec<u8>> {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let [color, depth] =
        [COLOR, DEPTH].map(|format| device.create_texture(&resources::describe([width, height, 1], format, usage)));
    let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row) * u64::from(height),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    encoder.copy_texture_to_buffer(
        color.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        color.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let rows = buffer.get_mapped_range(..)?;
    Ok(rows.chunks(row as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect())
}

fn encode([width, height]: [u32; 2], pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}
