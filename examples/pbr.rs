//! One physically based material in eight variants: skinned or not, with or without a normal map, and with shadows
//! from a shadow map or from ray queries. The variants share their bind groups, and no layout is written here.
//! The left of the picture has the shadow map, and the right has rays if the device can trace them.
//!
//! `cargo run --example pbr -- pbr.png`

mod headless;
#[path = "pbr/models.rs"]
mod models;

use bytemuck::{bytes_of, cast_slice};
use glam::{Mat4, Vec3};
use headless::{Gpu, Shape};
use models::Model;
use wgpu::{BufferUsages, TextureFormat};

naga_ts_macros::shaders! {
    mod plain = "examples/shaders/pbr/main.shade.ts";
    #[define(NORMAL_MAP = true)]
    mod bumpy = "examples/shaders/pbr/main.shade.ts";
    #[define(SKINNED = true)]
    mod skinned = "examples/shaders/pbr/main.shade.ts";
    #[define(SKINNED = true, NORMAL_MAP = true)]
    mod skinned_bumpy = "examples/shaders/pbr/main.shade.ts";
    #[define(SHADOWS = "rays")]
    mod traced = "examples/shaders/pbr/main.shade.ts";
    #[define(SHADOWS = "rays", NORMAL_MAP = true)]
    mod traced_bumpy = "examples/shaders/pbr/main.shade.ts";
    #[define(SHADOWS = "rays", SKINNED = true)]
    mod traced_skinned = "examples/shaders/pbr/main.shade.ts";
    #[define(SHADOWS = "rays", SKINNED = true, NORMAL_MAP = true)]
    mod traced_skinned_bumpy = "examples/shaders/pbr/main.shade.ts";
}

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SIZE: [u32; 2] = [960, 540];
const SAMPLES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    FromSun,
    LitByMap,
    LitByRays,
}

/// The pipeline of the variant that suits `model`.
fn pipeline(device: &wgpu::Device, model: &Model, pass: Pass) -> wgpu::RenderPipeline {
    let is_lit = pass != Pass::FromSun;
    let adjust = |pipeline: &mut wgpu::RenderPipelineDescriptor| {
        pipeline.depth_stencil = Some(headless::nearer_wins(DEPTH));
        pipeline.multisample.count = if is_lit { SAMPLES } else { 1 };
    };
    macro_rules! of {
        ($variant:ident) => {
            $variant::Shader::new(device).render_pipeline(
                $variant::PROJECT,
                is_lit.then_some($variant::SHADE),
                &[Some(COLOR.into())],
                adjust,
            )
        };
    }
    match (pass == Pass::LitByRays, model.is_skinned(), is_lit && model.heights.is_some()) {
        (false, false, false) => of!(plain),
        (false, false, true) => of!(bumpy),
        (false, true, false) => of!(skinned),
        (false, true, true) => of!(skinned_bumpy),
        (true, false, false) => of!(traced),
        (true, false, true) => of!(traced_bumpy),
        (true, true, false) => of!(traced_skinned),
        (true, true, true) => of!(traced_skinned_bumpy),
    }
}

/// A model on the device. Its groups serve every variant.
struct Loaded<'m> {
    model: &'m Model,
    vertices: wgpu::Buffer,
    material: plain::BindGroup2,
    bones: Option<skinned::BindGroup3>,
}

impl<'m> Loaded<'m> {
    fn new(gpu: &Gpu, model: &'m Model) -> Self {
        let finish = gpu.buffer(bytes_of(&model.finish), BufferUsages::UNIFORM);
        let colors = gpu.image([models::TEXELS; 2], &model.color_map());
        let normals = model.normal_map().map(|rgba| gpu.image([models::TEXELS; 2], &rgba));
        let material = plain::Group2 {
            finish: finish.slice(..),
            smooth: &sampler(gpu, None),
            colors: &colors,
            normals: normals.as_ref().unwrap_or(&colors),
        };
        let bones = model.is_skinned().then(|| {
            let bones = gpu.buffer(cast_slice(&model.bones), BufferUsages::STORAGE);
            skinned::Group3 { bones: bones.slice(..) }.create(&gpu.device)
        });
        let vertices = gpu.buffer(&model.vertex_bytes(), BufferUsages::VERTEX);
        Self { model, vertices, material: material.create(&gpu.device), bones }
    }

    fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::RenderPass, pass: Pass) {
        encoder.set_pipeline(&pipeline(&gpu.device, self.model, pass));
        self.material.set(encoder);
        self.bones.iter().for_each(|bones| bones.set(encoder));
        encoder.set_vertex_buffer(0, self.vertices.slice(..));
        encoder.draw(0..self.model.vertices.len() as u32, 0..1);
    }
}

fn sampler(gpu: &Gpu, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    let address = if compare.is_some() { wgpu::AddressMode::ClampToEdge } else { wgpu::AddressMode::Repeat };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        address_mode_u: address,
        address_mode_v: address,
        compare,
        ..Default::default()
    })
}

fn main() -> headless::Result {
    let gpu = Gpu::request(traced_skinned_bumpy::FEATURES, traced_skinned_bumpy::LIMITS)?;
    let has_rays = gpu.device.features().contains(traced::FEATURES);
    if has_rays {
        println!("the left has a shadow map, and the right has ray queries");
    } else {
        println!("this device has no ray queries, so both sides have a shadow map");
    }
    let models = models::all();
    let loaded: Vec<_> = models.iter().map(|model| Loaded::new(&gpu, model)).collect();

    let (eye, to_sun) = (Vec3::new(0., 4.6, 8.2), Vec3::new(-0.6, 0.72, 0.06).normalize());
    let sun = Mat4::orthographic_rh(-7., 7., -7., 7., 0., 40.) * Mat4::look_at_rh(to_sun * 15., Vec3::ZERO, Vec3::Y);
    let camera =
        Mat4::perspective_rh(0.55, 16. / 9., 1., 60.) * Mat4::look_at_rh(eye, Vec3::new(0., 0.75, 0.), Vec3::Y);
    let view = |camera: Mat4| {
        let view = plain::View::new(camera.to_cols_array_2d(), sun.to_cols_array_2d(), eye.into(), to_sun.into());
        plain::Group0 { view: gpu.buffer(bytes_of(&view), BufferUsages::UNIFORM).slice(..) }.create(&gpu.device)
    };

    let shadow_map = gpu.target([2048; 2], DEPTH);
    gpu.draw(&[], wgpu::Color::BLACK, Some(&shadow_map), |pass| {
        view(sun).set(pass);
        loaded.iter().filter(|each| each.model.casts_shadow).for_each(|each| each.draw(&gpu, pass, Pass::FromSun));
    });
    let casters = models.iter().filter(|model| model.casts_shadow);
    let shapes: Vec<_> = casters.map(|model| Shape::Triangles { corners: model.posed(), is_opaque: true }).collect();
    let scene = has_rays.then(|| gpu.scene(&shapes));
    let nearer = sampler(&gpu, Some(wgpu::CompareFunction::LessEqual));
    let shadows = plain::Group1 { shadow_map: &shadow_map, nearer: &nearer, scene: scene.as_ref() }.create(&gpu.device);

    let picture = gpu.target(SIZE, COLOR);
    gpu.draw_smoothly(&picture, SAMPLES, DEPTH, |pass| {
        view(camera).set(pass);
        shadows.set(pass);
        for (left, lit) in [(0, Pass::LitByMap), (SIZE[0] / 2, if has_rays { Pass::LitByRays } else { Pass::LitByMap })]
        {
            pass.set_scissor_rect(left, 0, SIZE[0] / 2, SIZE[1]);
            loaded.iter().for_each(|each| each.draw(&gpu, pass, lit));
        }
    });
    gpu.save(&picture, "pbr.png")
}
