//! A coloured triangle in a window.

use std::error::Error;
use wgpu::CurrentSurfaceTexture;

naga_ts_macros::shaders! {
    mod triangle = "examples/shaders/triangle.shade.ts";
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut window = minifb::Window::new("Triangle", 480, 480, Default::default())?;
    window.set_target_fps(60);

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    // SAFETY: the window is declared first, and so outlives the surface.
    #[allow(unsafe_code)]
    let surface = unsafe {
        instance.create_surface_unsafe(wgpu::SurfaceTargetUnsafe::from_display_and_window(&window, &window)?)?
    };
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let config = surface.get_default_config(&adapter, 480, 480).ok_or("the adapter cannot draw to this window")?;
    surface.configure(&device, &config);

    let shader = triangle::Shader::new(&device);
    let targets = [Some(config.format.into())];
    let pipeline = shader.render_pipeline(triangle::PLACE, Some(triangle::PAINT), &targets, |_| {});

    while window.is_open() {
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                queue.submit([draw(&device, &pipeline, &frame.texture)]);
                queue.present(frame);
            }
            CurrentSurfaceTexture::Outdated => surface.configure(&device, &config),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => return Err("the window is lost".into()),
        }
        window.update();
    }
    Ok(())
}

fn draw(device: &wgpu::Device, pipeline: &wgpu::RenderPipeline, target: &wgpu::Texture) -> wgpu::CommandBuffer {
    let view = &target.create_view(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
    pass.set_pipeline(pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    encoder.finish()
}
