//! Draws a scene on wgpu, or calls a kernel there.

use super::{Scene, Supplies, console, resources, waiting};
use crate::args::Run;
use crate::session::{Failure, Session};
use anyhow::{Context, anyhow};
use naga_ts::cpu::{Call, Packed};
use naga_ts::reflect::Reflection;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub fn find_adapter() -> Option<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default())).ok()
}

/// A module that has a ray query or a mesh entry needs this, even where another entry draws.
#[expect(unsafe_code, reason = "wgpu has no other way to turn these features on")]
fn permission(features: wgpu::Features) -> wgpu::ExperimentalFeatures {
    if !features.intersects(wgpu::Features::all_experimental_mask()) {
        return wgpu::ExperimentalFeatures::disabled();
    }
    // SAFETY: the caller only accepts that wgpu's experimental features may have faults.
    unsafe { wgpu::ExperimentalFeatures::enabled() }
}

fn open(
    adapter: &wgpu::Adapter,
    reflection: &Reflection,
    required_limits: wgpu::Limits,
) -> anyhow::Result<(wgpu::Device, wgpu::Queue)> {
    let required_features = reflection.required_features() & adapter.features();
    let descriptor = wgpu::DeviceDescriptor {
        required_features,
        experimental_features: permission(required_features),
        required_limits,
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).context("cannot open the GPU")
}

/// `declared` has the kernel's steps, and the resources that the file declares.
pub fn call_kernel(
    shader: &naga_ts::Shader,
    declared: &Reflection,
    supplies @ Supplies { values, .. }: &Supplies,
    Run { function: name, inputs, .. }: &Run,
    packed: Packed,
    session: &Session,
) -> Result<Call, Failure> {
    let adapter = find_adapter().context("found no GPU; `--backend cpu` needs none")?;
    // The arrays may be as many and as large as the adapter allows.
    let (device, queue) = open(&adapter, declared, adapter.limits())?;
    let scopes =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory].map(|each| device.push_error_scope(each));
    let name_of = |key: &String| declared.overrides.iter().find(|each| each.key() == *key).map(|each| &*each.name);
    let overrides: Vec<_> = values.overrides.iter().filter_map(|(key, value)| Some((name_of(key)?, *value))).collect();
    let mut kernel = naga_ts::gpu::Kernel::with_overrides(&device, shader, name, &overrides)?;

    let mut held = declared.clone();
    held.resources.retain(|resource| kernel.bind_group_layout(resource.group).is_some());
    resources::check(&held)?;
    let mut indices: Vec<_> = held.resources.iter().map(|resource| resource.group).collect();
    indices.dedup();
    let layouts = indices.iter().filter_map(|&index| Some((index, kernel.bind_group_layout(index)?)));
    let log = console::create(&device, &queue, shader, supplies);
    let groups = resources::bind(&device, &queue, &held, layouts, supplies, &log)?;
    indices.into_iter().zip(&groups).for_each(|(index, group)| kernel.set_bind_group(index, group));
    for immediate in &declared.immediates {
        kernel.set_immediate_bytes(&immediate.name, &values.bytes(&immediate.name, immediate.size));
    }

    let call = waiting::with_time_limit(inputs, session, || pollster::block_on(packed.run(&kernel, &queue)));
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    match errors.first() {
        Some(error) => Err(anyhow!("the device cannot run this: {error}").into()),
        None => {
            let call = call?;
            console::show(&log, &device, &queue, session)?;
            Ok(call)
        }
    }
}

pub(super) fn render(adapter: &wgpu::Adapter, scene: &Scene, session: &Session) -> Result<Vec<u8>, Failure> {
    let Scene { reflection, supplies, .. } = scene;
    resources::check(reflection)?;
    // The picture and the textures may be as large as the adapter allows.
    let most = adapter.limits();
    let wanted = wgpu::Limits { max_buffer_size: most.max_buffer_size, ..reflection.required_limits() };
    let (device, queue) = open(adapter, reflection, wanted.or_worse_values_from(&most).using_resolution(most))?;
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let module = scene.shader.create_module(&device)?;
    let (layouts, layout) = reflection.create_layouts(&device);
    let log = console::create(&device, &queue, scene.shader, supplies);
    let groups = resources::bind(&device, &queue, reflection, (0..).zip(&layouts), supplies, &log)?;
    let pipeline = create_pipeline(&device, scene, &module, &layout, session)?;
    let record = |pass: &mut wgpu::RenderPass| {
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        reflection
            .immediates
            .iter()
            .for_each(|immediate| pass.set_immediates(0, &supplies.values.bytes(&immediate.name, immediate.size)));
        pass.draw(scene.vertices(), 0..1);
    };
    let pixels =
        waiting::with_time_limit(&scene.render.inputs, session, || draw(&device, &queue, scene.render.size, record));
    match pollster::block_on(scope.pop()) {
        Some(error) => Err(anyhow!("the device cannot draw this: {error}").into()),
        None => {
            let pixels = pixels?;
            console::show(&log, &device, &queue, session)?;
            Ok(pixels)
        }
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    scene: &Scene,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    session: &Session,
) -> Result<wgpu::RenderPipeline, Failure> {
    let (shader, vertex, fragment) = (scene.shader, scene.vertex.as_ref(), &scene.fragment);
    let overrides = scene.supplies.values.overrides.iter().map(|(key, value)| (key.as_str(), *value));
    let overrides = &overrides.collect::<Vec<_>>()[..];
    let compare = if scene.tests_depth() { wgpu::CompareFunction::LessEqual } else { wgpu::CompareFunction::Always };
    let (screen, screen_module);
    let (vertex_shader, vertex_module) = if vertex.is_some() {
        (shader, module)
    } else {
        screen = naga_ts::Frontend::new().compile_as("<screen triangle>", include_str!("screen.shade.ts"))?;
        screen_module = screen.create_module(device)?;
        (&screen, &*screen_module)
    };
    let options = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let descriptor = wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: vertex_module,
            entry_point: vertex.map(|entry| entry.name.as_str()),
            compilation_options: options(if vertex.is_some() { overrides } else { &[] }),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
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
    let lost = "the GPU gave up, as it may on an endless loop; `--backend cpu` finds the line of one";
    device.poll(wgpu::PollType::wait_indefinitely()).context(lost)?;
    let rows = buffer.get_mapped_range(..).context(lost)?;
    Ok(rows.chunks(row as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect())
}
