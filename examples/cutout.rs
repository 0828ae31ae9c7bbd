//! Draws a textured alpha cutout through `ShaderSource::Naga`, and saves it as a PNG.
//!
//! `cargo run --example cutout -- cutout.png`

mod headless;

use std::borrow::Cow;
use wgpu::BindingResource::{Sampler, TextureView};

/// Texels along the texture.
pub const SIDE: u32 = 128;

fn main() -> headless::Result {
    let gpu = headless::Gpu::request(wgpu::Features::empty(), wgpu::Limits::default())?;

    let module = naga_ts::Frontend::new().parse(include_str!("shaders/cutout.shade.ts"))?;
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
    });

    let format = wgpu::TextureFormat::Rgba8Unorm;
    let targets = [Some(format.into())];
    let (vertex, fragment) = (headless::vertex(&module, "place"), headless::fragment(&module, "paint", &targets));
    let pipeline = gpu.device.create_render_pipeline(&headless::pipeline(None, vertex, Some(fragment), None));

    let leaf = gpu.image([SIDE; 2], &(0..SIDE * SIDE).flat_map(leaf_texel).collect::<Vec<_>>());
    let filter = wgpu::FilterMode::Linear;
    let smooth = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    });
    let group = gpu.bind(&pipeline.get_bind_group_layout(0), &[TextureView(&leaf), Sampler(&smooth)]);

    let target = gpu.target([512; 2], format);
    gpu.draw(&[&target], wgpu::Color { r: 0.96, g: 0.94, b: 0.88, a: 1. }, None, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..6, 0..40);
    });
    gpu.save(&target, "cutout.png")
}

/// A veined leaf, whose alpha falls through one half at its outline.
pub fn leaf_texel(index: u32) -> [u8; 4] {
    let [across, along] = [index % SIDE, index / SIDE].map(|texel| texel as f32 / (SIDE - 1) as f32);
    let across = (across - 0.5).abs();
    let inside = 0.26 * (along.powf(0.8) * std::f32::consts::PI).sin() - across - 0.01;
    let is_vein = across < 0.012 || ((along - across) * 7.).rem_euclid(1.) < 0.1;
    let shade = if is_vein { 255 } else { 200 };
    [shade, shade, shade, ((0.5 + 16. * inside) * 255.) as u8]
}
