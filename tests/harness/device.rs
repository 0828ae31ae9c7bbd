//! Runs a case on wgpu.

use crate::bound::Bound;
use crate::case::{Case, Outcome, SIDE};
use crate::headless::{self, Gpu, Result};
use naga_ts::emit::Wgsl;
use naga_ts::reflect::{Reflection, Topology};
use naga_ts::{Frontend, Shader};
use std::sync::LazyLock;
use wgpu::TextureFormat;

pub static SCREEN: LazyLock<Shader> = LazyLock::new(|| {
    Frontend::new().compile(include_str!("../../cli/src/render/screen.shade.ts")).expect("the screen triangle")
});

pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> =
        LazyLock::new(|| Gpu::open(wgpu::Features::all()).expect("a GPU; scripts/test installs lavapipe"));
    &GPU
}

/// Mesa 22 offers multiview, but leaves the last view's pixels in the first layer.
pub fn working_features() -> wgpu::Features {
    let (mut features, adapter) = (gpu().device.features(), gpu().device.adapter_info());
    if adapter.name.starts_with("llvmpipe") && adapter.driver_info.starts_with("Mesa 22.") {
        features.remove(wgpu::Features::MULTIVIEW);
    }
    features
}

/// Turns wgpu's validation errors during `work` into a result.
pub fn guarded<T>(work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
    let scope = gpu().device.push_error_scope(wgpu::ErrorFilter::Validation);
    let result = work(gpu());
    pollster::block_on(scope.pop()).map_or(result, |error| Err(error.to_string().into()))
}

/// `wgsl` is the text that `module` was made from, if it was.
pub fn run(case: &Case, shader: &Shader, module: &wgpu::ShaderModule, wgsl: Option<&Wgsl>) -> Result<Outcome> {
    guarded(|gpu| {
        let name = |name| wgsl.map_or(name, |wgsl| wgsl.name(name));
        let mut reflection = shader.reflect();
        let entries: Vec<_> = if case.draws() {
            ["ts", "ms", "vs", "fs"].into_iter().filter(|name| reflection.entry(name).is_some()).collect()
        } else {
            [&case.entry].into_iter().chain(&case.later_entries).map(String::as_str).collect()
        };
        reflection = reflection.for_entries(&entries);
        let console = naga_ts::gpu::Console::new(&gpu.device, shader, None);
        let bound = Bound::new(gpu, case, &mut reflection, &console)?;
        let keys: Vec<_> = case
            .overrides
            .iter()
            .map(|(each, _)| match reflection.overrides.iter().find(|other| other.name == *each) {
                Some(found) if found.id.is_some() => found.key(),
                _ => name(each).to_owned(),
            })
            .collect();
        let constants: Vec<_> = keys.iter().zip(&case.overrides).map(|(key, (_, value))| (&**key, *value)).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

        let mut outcome = Outcome::default();
        if case.draws() {
            outcome = draw(gpu, case, &reflection, module, options.clone(), &bound)?;
        }
        for entry in entries.iter().filter(|_| !case.draws()) {
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                compilation_options: options.clone(),
                ..headless::compute(Some(&bound.layout), module, name(entry))
            });
            gpu.compute(|pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, bound.group.as_ref(), &[]);
                if !case.immediates.is_empty() {
                    pass.set_immediates(0, &case.immediates);
                }
                pass.dispatch_workgroups(case.dispatch[0], case.dispatch[1], case.dispatch[2]);
            });
        }
        outcome.out = bound.out.map_or(Ok(Vec::new()), |buffer| gpu.read_buffer(&buffer))?;
        outcome.log = pollster::block_on(console.read(&gpu.device, &gpu.queue))?;
        Ok(outcome)
    })
}

fn draw(
    gpu: &Gpu,
    case: &Case,
    reflection: &Reflection,
    module: &wgpu::ShaderModule,
    compilation_options: wgpu::PipelineCompilationOptions,
    bound: &Bound,
) -> Result<Outcome> {
    let (screen, mesh) = (SCREEN.create_module(&gpu.device)?, reflection.entry("ms").and_then(|entry| entry.mesh));
    let vertex = match reflection.entry("ms").or(reflection.entry("vs")) {
        Some(own) => wgpu::VertexState {
            compilation_options: compilation_options.clone(),
            ..headless::vertex(module, &own.name)
        },
        None => headless::vertex(&screen, "screen"),
    };
    let targets = vec![Some(TextureFormat::Rgba32Float.into()); case.color_targets()];
    let fragment = wgpu::FragmentState { compilation_options, ..headless::fragment(module, "fs", &targets) };
    let depth = case.has_depth().then_some(TextureFormat::Depth32Float);
    let mut descriptor = headless::pipeline(Some(&bound.layout), vertex, Some(fragment), depth);
    descriptor.multiview_mask = headless::views(case.views);
    if let Some(state) = descriptor.depth_stencil.as_mut().filter(|_| !case.nearer_wins) {
        state.depth_compare = Some(wgpu::CompareFunction::Always);
    }
    descriptor.primitive.topology = mesh.map_or(Topology::Triangles, |mesh| mesh.topology).into();
    let pipeline = match mesh {
        Some(_) => gpu.device.create_mesh_pipeline(&headless::meshes(descriptor, reflection.entry("ts").map(|_| "ts"))),
        None => gpu.device.create_render_pipeline(&descriptor),
    };
    let target = |format| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let mut descriptor = headless::texture([SIDE; 2], format, usage);
        descriptor.size.depth_or_array_layers = case.views;
        gpu.device.create_texture(&descriptor).create_view(&Default::default())
    };
    let colors: Vec<_> = targets.iter().map(|_| target(TextureFormat::Rgba32Float)).collect();
    let depth = depth.map(target);
    let draws = [3u32, 1, 0, 0].repeat(case.draws as usize);
    let draws = gpu.buffer(bytemuck::cast_slice(&draws), wgpu::BufferUsages::INDIRECT);
    let clear = wgpu::Color { r: -1., g: -1., b: -1., a: -1. };
    gpu.draw(&colors.iter().collect::<Vec<_>>(), clear, depth.as_ref(), |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, bound.group.as_ref(), &[]);
        if !case.immediates.is_empty() {
            pass.set_immediates(0, &case.immediates);
        }
        match mesh {
            Some(_) => pass.draw_mesh_tasks(case.dispatch[0], case.dispatch[1], case.dispatch[2]),
            None if case.draws > 1 => pass.multi_draw_indirect(&draws, 0, case.draws),
            None => pass.draw(0..3, 0..1),
        }
    });
    Ok(Outcome {
        colors: colors.iter().map(|view| gpu.read_texture(view)).collect::<Result<_>>()?,
        depth: depth.map_or(Ok(Vec::new()), |view| gpu.read_texture(&view))?,
        ..Outcome::default()
    })
}
