//! A scene for the PBR example and its twin: a skinned, rippled sheet that fills the picture.

use crate::headless::{self, Gpu};
use bytemuck::cast_slice;
use glam::Mat4;
use naga_ts::reflect::Reflection;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

/// The squares along each side of the sheet.
const SQUARES: u32 = 32;

/// The variant that the twin is.
pub fn shader() -> headless::Result<naga_ts::Shader> {
    let mut frontend = naga_ts::Frontend::new().define("SKINNED", true).define("NORMAL_MAP", true);
    Ok(frontend.compile_file("examples/shaders/pbr/main.shade.ts")?)
}

/// A position, a normal, a tangent, a place in the textures, two joints that are both the first, and their weights.
fn vertex([column, row]: [u32; 2]) -> [f32; 15] {
    let [u, v] = [column, row].map(|index| index as f32 / SQUARES as f32);
    [2. * u - 1., 2. * v - 1., 0.5, (9. * u).sin(), (7. * v).cos(), 1., 1., 0., 0., u, v, 0., 0., 0.75, 0.25]
}

/// Makes a function that draws the sheet `passes` times with `module`, whose interface is that of `reflection`.
pub fn drawing<'g>(
    gpu: &'g Gpu,
    reflection: &Reflection,
    module: naga::Module,
    side: u32,
    passes: u32,
) -> impl Fn() -> Vec<u8> + use<'g> {
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (format, layouts) = (TextureFormat::Rgba8Unorm, reflection.entries[0].vertex_layouts());
    let pipeline = gpu.device.create_render_pipeline(&headless::pipeline(
        None,
        wgpu::VertexState {
            buffers: &[Some(layouts[0].buffer(wgpu::VertexStepMode::Vertex))],
            ..headless::vertex(&module, "project")
        },
        Some(headless::fragment(&module, "shade", &[Some(format.into())])),
        None,
    ));

    let buffer = |floats: &[f32]| {
        gpu.buffer(cast_slice(floats), BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::VERTEX)
    };
    let identity = &Mat4::IDENTITY.to_cols_array()[..];
    let view = buffer(&[identity, identity, &[0., 0., 4., 0.], &[0.48, 0.6, 0.64, 0.]].concat());
    let (finish, bones) = (buffer(&[0.9, 0.6, 0.3, 0.4, 0.2, 0., 0., 0.]), buffer(identity));
    let texels: Vec<_> = (0..64 * 64 * 4).map(|index| (128 + index % 101) as u8).collect();
    let (texture, shadow_map) = (gpu.image([64; 2], &texels), gpu.target([256; 2], TextureFormat::Depth32Float));
    gpu.draw(&[], wgpu::Color::BLACK, Some(&shadow_map), |_| {});
    let [smooth, nearer] = [None, Some(wgpu::CompareFunction::LessEqual)].map(|compare| {
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare,
            ..Default::default()
        })
    });
    let (sampler, image) = (BindingResource::Sampler, BindingResource::TextureView);
    let resources: [&[_]; 4] = [
        &[view.as_entire_binding()],
        &[image(&shadow_map), sampler(&nearer)],
        &[finish.as_entire_binding(), sampler(&smooth), image(&texture), image(&texture)],
        &[bones.as_entire_binding()],
    ];
    let groups: Vec<_> =
        (0..).zip(resources).map(|(index, group)| gpu.bind(&pipeline.get_bind_group_layout(index), group)).collect();

    let square = |index| {
        let corners = [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]];
        corners.map(|[across, up]| vertex([index % SQUARES + across, index / SQUARES + up]))
    };
    let vertices: Vec<_> = (0..SQUARES * SQUARES).flat_map(square).collect();
    let (count, vertices, target) = (vertices.len(), buffer(vertices.as_flattened()), gpu.target([side; 2], format));
    move || {
        gpu.draw(&[&target], wgpu::Color::TRANSPARENT, None, |pass| {
            pass.set_pipeline(&pipeline);
            (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..count as u32, 0..passes);
        });
        gpu.read_texture(&target).unwrap()
    }
}
