//! Runs a case on wgpu.

use crate::case::{Case, Outcome, SIDE};
use crate::headless::{self, Gpu, Result};
use naga_ts::emit::Wgsl;
use naga_ts::reflect::{BufferUsage, ResourceKind};
use naga_ts::{Frontend, Shader};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

pub static SCREEN: LazyLock<Shader> = LazyLock::new(|| {
    Frontend::new().compile(include_str!("../../cli/src/render/screen.shade.ts")).expect("the screen triangle")
});

pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        Gpu::open(wgpu::Features::all() - wgpu::Features::all_experimental_mask())
            .expect("a GPU; scripts/test installs lavapipe")
    });
    &GPU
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
        reflection
            .resources
            .retain(|resource| !resource.stages.is_empty() || (resource.group, resource.binding) == (0, 0));
        let (layouts, layout) = reflection.create_layouts(&gpu.device);
        let (mut buffers, mut views, sampler) =
            (BTreeMap::new(), BTreeMap::new(), gpu.device.create_sampler(&Default::default()));
        for resource in &reflection.resources {
            if let ResourceKind::Buffer { usage, .. } = resource.kind {
                let contents = case.buffer(resource.binding, usage == BufferUsage::Uniform);
                buffers.insert(
                    resource.binding,
                    gpu.buffer(&contents, BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC),
                );
            } else if let Some((size, rgba)) = case.textures.get(&resource.binding) {
                views.insert(resource.binding, gpu.image(*size, rgba));
            }
        }
        let entries = reflection.resources.iter().map(|resource| {
            let bound = buffers
                .get(&resource.binding)
                .map(wgpu::Buffer::as_entire_binding)
                .or(views.get(&resource.binding).map(BindingResource::TextureView));
            wgpu::BindGroupEntry {
                binding: resource.binding,
                resource: bound.unwrap_or(BindingResource::Sampler(&sampler)),
            }
        });
        let entries = &entries.collect::<Vec<_>>();
        let group = layouts
            .first()
            .map(|layout| gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }));
        let constants = &case.overrides.iter().map(|(each, value)| (name(each), *value)).collect::<Vec<_>>();
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };

        let mut outcome = Outcome::default();
        if case.draws() {
            let screen = SCREEN.create_module(&gpu.device)?;
            let vertex = if reflection.entry("vs").is_some() {
                headless::vertex(module, "vs")
            } else {
                headless::vertex(&screen, "screen")
            };
            let targets = vec![Some(TextureFormat::Rgba32Float.into()); case.color_targets()];
            let fragment = wgpu::FragmentState { compilation_options, ..headless::fragment(module, "fs", &targets) };
            let depth = case.has_depth().then_some(TextureFormat::Depth32Float);
            let mut descriptor = headless::pipeline(Some(&layout), vertex, Some(fragment), depth);
            descriptor
                .depth_stencil
                .iter_mut()
                .for_each(|state| state.depth_compare = Some(wgpu::CompareFunction::Always));
            let pipeline = gpu.device.create_render_pipeline(&descriptor);
            let colors: Vec<_> = targets.iter().map(|_| gpu.target([SIDE; 2], TextureFormat::Rgba32Float)).collect();
            let depth = depth.map(|format| gpu.target([SIDE; 2], format));
            gpu.draw(
                &colors.iter().collect::<Vec<_>>(),
                wgpu::Color { r: -1., g: -1., b: -1., a: -1. },
                depth.as_ref(),
                |pass| {
                    pass.set_pipeline(&pipeline);
                    pass.set_bind_group(0, group.as_ref(), &[]);
                    pass.draw(0..3, 0..1);
                },
            );
            outcome.colors = colors.iter().map(|view| gpu.read_texture(view)).collect::<Result<_>>()?;
            outcome.depth = depth.map_or(Ok(Vec::new()), |view| gpu.read_texture(&view))?;
        } else {
            let descriptor = wgpu::ComputePipelineDescriptor {
                compilation_options,
                ..headless::compute(Some(&layout), module, name(&case.entry))
            };
            let pipeline = gpu.device.create_compute_pipeline(&descriptor);
            gpu.compute(|pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, group.as_ref(), &[]);
                pass.dispatch_workgroups(case.dispatch[0], case.dispatch[1], case.dispatch[2]);
            });
        }
        outcome.out = buffers.get(&0).map_or(Ok(Vec::new()), |buffer| gpu.read_buffer(buffer))?;
        Ok(outcome)
    })
}
