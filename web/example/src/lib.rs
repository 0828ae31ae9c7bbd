//! Draws one shader twice with wgpu in a browser: as the macro compiled it, and as the page does.
//!
//! `scripts/build-web --example`, then serve `web/example`.

use wasm_bindgen::prelude::{JsError, wasm_bindgen};
use web_sys::HtmlCanvasElement;
use wgpu::util::DeviceExt;

naga_ts_macros::shaders! {
    mod glow = "glow.shade.ts";
}

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws an orange glow on `left` and a blue one on `right`.
#[wasm_bindgen]
pub async fn draw(left: HtmlCanvasElement, right: HtmlCanvasElement) -> Result<(), JsError> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = instance.request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);

    let pictures = [(left, built_ahead(&device), [1., 0.6, 0.2]), (right, built_here(&device)?, [0.2, 0.6, 1.])];
    for (canvas, pipeline, color) in pictures {
        let [width, height] = [canvas.width(), canvas.height()];
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface.get_default_config(&adapter, width, height).ok_or(JsError::new("no WebGPU canvas"))?;
        surface.configure(&device, &wgpu::SurfaceConfiguration { format: FORMAT, ..config });
        let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
            return Err(JsError::new("the canvas gave no texture"));
        };
        let glow = glow::Glow::new([width as f32 / 2., height as f32 / 2.], color);
        queue.submit([record(&device, &pipeline, &glow, &frame.texture.create_view(&Default::default()))]);
        queue.present(frame);
    }
    errors.pop().await.map_or(Ok(()), |error| Err(JsError::new(&error.to_string())))
}

/// The bindings hold `WEB_WGSL`, so an application that does only this ships no compiler.
fn built_ahead(device: &wgpu::Device) -> wgpu::RenderPipeline {
    glow::Shader::new(device).render_pipeline(glow::COVER, Some(glow::FILTER), &[Some(FORMAT.into())], |_| {})
}

fn built_here(device: &wgpu::Device) -> Result<wgpu::RenderPipeline, naga_ts::Error> {
    let shader = naga_ts::Frontend::new().compile(include_str!("../glow.shade.ts"))?;
    let module = shader.create_module(device)?;
    let (_, layout) = shader.reflect().create_layouts(device);
    Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(module.name("cover")),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(module.name("filter")),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }))
}

fn record(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    glow: &glow::Glow,
    view: &wgpu::TextureView,
) -> wgpu::CommandBuffer {
    let (contents, usage) = (bytemuck::bytes_of(glow), wgpu::BufferUsages::UNIFORM);
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    pass.set_pipeline(pipeline);
    glow::Group0 { glow: buffer.slice(..) }.create(device).set(&mut pass);
    pass.draw(0..3, 0..1);
    drop(pass);
    encoder.finish()
}
