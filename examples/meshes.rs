//! Instanced, textured meshes with physically based lighting and a shadow map. Two shaders import
//! one file, so they share their Rust types and their first bind group.
//!
//! `cargo run --example meshes -- meshes.png`

mod headless;

use bytemuck::{bytes_of, cast_slice};
use glam::{Mat4, Vec3};
use lit::{Instance, Vertex};
use std::f32::consts::{PI, TAU};
use wgpu::{BufferUsages, CompareFunction, FilterMode, TextureFormat};

naga_ts_macros::shaders! {
    #![mint]
    #![instance(Instance)]
    #![format(Instance.color = unorm8x4)]
    mod lit = "examples/shaders/meshes/lit.shade.ts";
    mod shadow = "examples/shaders/meshes/shadow.shade.ts";
}

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SPHERES: u32 = 20;

fn main() -> headless::Result {
    let gpu =
        headless::Gpu::request(lit::FEATURES | shadow::FEATURES, lit::LIMITS.or_better_values_from(&shadow::LIMITS))?;
    let with_depth =
        |pipeline: &mut wgpu::RenderPipelineDescriptor| pipeline.depth_stencil = Some(headless::nearer_wins(DEPTH));
    let cast = shadow::Shader::new(&gpu.device).render_pipeline(shadow::FROM_SUN, None, &[], with_depth);
    let shade = lit::Shader::new(&gpu.device).render_pipeline(
        lit::PROJECT,
        Some(lit::SHADE),
        &[Some(COLOR.into())],
        with_depth,
    );

    let scene = gpu.buffer(bytes_of(&view()), BufferUsages::UNIFORM);
    let scene = lit::Group0 { scene: scene.slice(..) }.create(&gpu.device);

    let sampler = |compare| {
        let (filter, repeat) = (
            FilterMode::Linear,
            if compare == Some(CompareFunction::LessEqual) {
                wgpu::AddressMode::ClampToEdge
            } else {
                wgpu::AddressMode::Repeat
            },
        );
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            address_mode_u: repeat,
            address_mode_v: repeat,
            compare,
            ..Default::default()
        })
    };
    let shadow_map = gpu.target([1024; 2], DEPTH);
    let material = lit::Group1 {
        pattern: &gpu.image([64; 2], &checks()),
        smooth: &sampler(None),
        shadow_map: &shadow_map,
        nearer: &sampler(Some(CompareFunction::LessEqual)),
    }
    .create(&gpu.device);

    let [(sphere, balls), (floor, ground)] = models();
    let vertices = gpu.buffer(cast_slice(&[&sphere[..], &floor].concat()), BufferUsages::VERTEX);
    let instances = gpu.buffer(cast_slice(&[balls, ground].concat()), BufferUsages::VERTEX);
    let draw = |pass: &mut wgpu::RenderPass, pipeline| {
        pass.set_pipeline(pipeline);
        scene.set(pass);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        pass.draw(0..sphere.len() as u32, 0..SPHERES);
    };

    gpu.draw(&[], wgpu::Color::BLACK, Some(&shadow_map), |pass| draw(pass, &cast));
    let (picture, depth) = (gpu.target([768, 512], COLOR), gpu.target([768, 512], DEPTH));
    gpu.draw(&[&picture], wgpu::Color::BLACK, Some(&depth), |pass| {
        material.set(pass);
        draw(pass, &shade);
        pass.draw(sphere.len() as u32..(sphere.len() + floor.len()) as u32, SPHERES..SPHERES + 1);
    });
    gpu.save(&picture, "meshes.png")
}

/// The camera and the sun.
pub fn view() -> lit::Scene {
    let (eye, to_sun) = (Vec3::new(3.5, 6., 9.), Vec3::new(-0.6, 0.7, 0.35).normalize());
    let camera = Mat4::perspective_rh(0.6, 1.5, 1., 50.) * Mat4::look_at_rh(eye, Vec3::ZERO, Vec3::Y);
    let sun = Mat4::orthographic_rh(-6., 6., -6., 6., 0., 40.) * Mat4::look_at_rh(to_sun * 15., Vec3::ZERO, Vec3::Y);
    lit::Scene::new(camera, sun, eye, to_sun)
}

/// A checkerboard of 64 by 64 texels.
pub fn checks() -> Vec<u8> {
    (0..64 * 64).flat_map(|texel| [if (texel / 32 + texel / 2048) % 2 == 0 { 255 } else { 170 }; 4]).collect()
}

/// The spheres, then the floor: the triangles of each, and its copies.
pub fn models() -> [(Vec<Vertex>, Vec<Instance>); 2] {
    let floor = grid(1, |u, v| Vertex::new([u - 0.5, 0., v - 0.5], [0., 1., 0.], [u * 20., v * 20.]));
    [
        (grid(32, on_sphere), (0..SPHERES).map(ball).collect()),
        (floor, vec![Instance::new([0.; 3], 40., [190; 4], 0.8, 0.)]),
    ]
}

/// Rougher along a row; the odd rows are metal.
fn ball(index: u32) -> Instance {
    let (column, row) = ((index % 5) as f32, index / 5);
    let color = [[220, 70, 60, 255], [255, 215, 130, 255], [60, 130, 220, 255], [235, 235, 240, 255]][row as usize];
    Instance::new(
        [(column - 2.) * 1.5, 0.55, (row as f32 - 1.5) * 1.5],
        0.55,
        color,
        0.15 + 0.17 * column,
        (row % 2) as f32,
    )
}

fn on_sphere(u: f32, v: f32) -> Vertex {
    let point = [(u * TAU).cos() * (v * PI).sin(), (v * PI).cos(), (u * TAU).sin() * (v * PI).sin()];
    Vertex::new(point, point, [u * 4., v * 2.])
}

/// The triangles of a square of cells, each corner placed by `vertex`.
fn grid(cells: u32, vertex: impl Fn(f32, f32) -> Vertex) -> Vec<Vertex> {
    let corners =
        |cell| [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (cell % cells + x, cell / cells + y));
    (0..cells * cells)
        .flat_map(corners)
        .map(|(x, y)| vertex(x as f32 / cells as f32, y as f32 / cells as f32))
        .collect()
}
