//! A window whose shader is reloaded each time that you save `examples/shaders/window.shade.ts`.
//!
//! `cargo run --example window`, or with `-- 60` to close after that many frames. Change a number, make a mistake, or
//! swap two fields of `Frame`: what cannot be drawn is reported, and the last good picture stays.

use minifb::{Key, Window, WindowOptions};
use std::error::Error;
use wgpu::{BufferUsages, CurrentSurfaceTexture};

naga_ts_macros::shaders! {
    #![reload]
    mod rings = "examples/shaders/window.shade.ts";
}

fn main() -> Result<(), Box<dyn Error>> {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |count| count.parse())?;
    let mut window = Window::new("naga-ts", 640, 400, WindowOptions { resize: true, ..Default::default() })?;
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
    let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw to this window")?;

    let uniform = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size_of::<rings::Frame>() as u64,
        usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let group = rings::Group0 { frame: uniform.slice(..) }.create(&device);
    let targets = [Some(config.format.into())];
    let pipeline_of =
        |shader: &rings::Shader| shader.render_pipeline(rings::COVER, Some(rings::PAINT), &targets, |_| {});
    let mut shader = rings::Shader::new(&device);
    let mut pipeline = pipeline_of(&shader);

    let start = std::time::Instant::now();
    for _ in 0..frames {
        window.update();
        if !window.is_open() || window.is_key_down(Key::Escape) {
            break;
        }

        match shader.reload(pipeline_of) {
            Some(Ok(fresh)) => {
                pipeline = fresh;
                eprintln!("reloaded");
            }
            Some(Err(error)) => eprintln!("{error}"),
            None => {}
        }

        let size = <[usize; 2]>::from(window.get_size()).map(|side| side.max(1) as u32);
        if size != [config.width, config.height] {
            [config.width, config.height] = size;
            surface.configure(&device, &config);
        }
        let picture = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => picture,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => continue,
            CurrentSurfaceTexture::Outdated => {
                surface.configure(&device, &config);
                continue;
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => return Err("the window is lost".into()),
        };

        // The tint is the class's own.
        let (size, seconds) = (size.map(|side| side as f32), start.elapsed().as_secs_f32());
        queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&rings::Frame { size, seconds, ..Default::default() }));
        let view = &picture.texture.create_view(&Default::default());
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        pass.set_pipeline(&pipeline);
        group.set(&mut pass);
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(picture);
    }
    Ok(())
}
