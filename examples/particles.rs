//! A particle simulation, computed and then drawn, with no layout written by hand.
//!
//! `cargo run --example particles -- particles.png`

mod headless;

use bytemuck::{bytes_of, cast_slice};
use wgpu::BufferUsages;

naga_ts_macros::shaders! {
    #![instance(Particle)]
    mod sparks = "examples/shaders/particles.shade.ts";
}

const COUNT: u32 = 60_000;
/// How often they move before they are drawn.
pub const STEPS: u32 = 420;
/// Half the width of one, in clip space.
pub const SIZE: f32 = 0.006;

fn main() -> headless::Result {
    let gpu = headless::Gpu::request(sparks::FEATURES, sparks::LIMITS)?;
    let mut shader = sparks::Shader::new(&gpu.device);
    shader.overrides.size = SIZE;

    let (start, step) = setting();
    let particles = gpu.buffer(cast_slice(&start), BufferUsages::STORAGE | BufferUsages::VERTEX);
    let step = gpu.buffer(bytes_of(&step), BufferUsages::UNIFORM);
    let group = sparks::Group0 { step: step.slice(..), particles: particles.slice(..) }.create(&gpu.device);

    let advance = shader.compute_pipeline(sparks::ADVANCE);
    gpu.compute(|pass| {
        pass.set_pipeline(&advance);
        group.set(pass);
        (0..STEPS).for_each(|_| shader.dispatch(pass, sparks::ADVANCE, [COUNT, 1, 1]));
    });

    let format = wgpu::TextureFormat::Rgba8Unorm;
    let additive =
        wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
    let glow = shader.render_pipeline(sparks::PLACE, Some(sparks::GLOW), &[Some(additive)], |pipeline| {
        pipeline.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip
    });
    let picture = gpu.target([512; 2], format);
    gpu.draw(&[&picture], wgpu::Color::BLACK, None, |pass| {
        pass.set_pipeline(&glow);
        pass.set_vertex_buffer(0, particles.slice(..));
        pass.draw(0..4, 0..COUNT);
    });
    gpu.save(&picture, "particles.png")
}

/// A band of particles at rest, and three vortices.
pub fn setting() -> (Vec<sparks::Particle>, sparks::Step) {
    let mut random = fastrand::Rng::with_seed(1);
    let particle = |_| sparks::Particle::new([random.f32() * 1.8 - 0.9, random.f32() * 0.24 - 0.12], [0.; 2]);
    (
        (0..COUNT).map(particle).collect(),
        sparks::Step::new(0.02, [[-0.35, 0.1, 0.1], [0.35, -0.1, 0.1], [0., 0., 0.05]]),
    )
}
