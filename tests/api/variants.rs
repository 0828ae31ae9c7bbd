//! Variants, as a host sees them: what stays in place, what is shared, and what costs nothing.

use crate::headless::{self, Gpu};
use crate::{compile, gpu};
use bytemuck::{bytes_of, pod_collect_to_vec};
use naga_ts::gpu::{LayoutError, SharedLayouts};
use naga_ts::reflect::{Feature, Reflection, Stage};
use naga_ts::{Frontend, Shader};
use wgpu::{BindingResource, BufferUsages, Features, TextureFormat};

naga_ts_macros::shaders! {
    mod plain = "tests/api/shaders/variants.shade.ts";
    #[define(TINTED = true, LOOKUP = "sample")]
    mod tinted = "tests/api/shaders/variants.shade.ts";
    #[define(SHADOWS = Rays)]
    pub mod traced = "tests/api/shaders/variants.shade.ts";
    mod slots = "tests/api/shaders/slots.shade.ts";
}

pub const TARGETS: &[Option<wgpu::ColorTargetState>] = &[Some(wgpu::ColorTargetState {
    format: TextureFormat::Rgba32Float,
    blend: None,
    write_mask: wgpu::ColorWrites::ALL,
})];

fn variant(tinted: bool, lookup: &str) -> Shader {
    let mut frontend = Frontend::new().define("TINTED", tinted).define("LOOKUP", lookup);
    frontend.compile_file("tests/api/shaders/variants.shade.ts").unwrap()
}

/// A device with no features, and the default limits.
pub fn bare() -> &'static Gpu {
    static GPU: std::sync::OnceLock<Gpu> = std::sync::OnceLock::new();
    GPU.get_or_init(|| Gpu::request(Features::empty(), Default::default()).unwrap())
}

/// The one pixel that `record` draws.
pub fn pixel(gpu: &Gpu, record: impl FnOnce(&mut wgpu::RenderPass)) -> Vec<f32> {
    let target = gpu.target([1; 2], TextureFormat::Rgba32Float);
    gpu.draw(&[&target], wgpu::Color::BLACK, None, record);
    pod_collect_to_vec(&gpu.read_texture(&target).unwrap())
}

/// Loading gives (1, 0, 1, 1) times a base of 8, and sampling (1, 1/2, 1/2, 1). The tint is (1, 2, 3, 4).
pub struct Supplies {
    base: wgpu::Buffer,
    tint: wgpu::Buffer,
    image: wgpu::TextureView,
    linear: wgpu::Sampler,
}

impl Supplies {
    pub fn new(gpu: &Gpu) -> Self {
        let [base, tint] = [[8f32; 4], [1., 2., 3., 4.]].map(|each| gpu.buffer(bytes_of(&each), BufferUsages::UNIFORM));
        let filter = wgpu::FilterMode::Linear;
        let linear = wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() };
        let image = gpu.image([2, 1], &[255, 0, 255, 255, 255, 255, 0, 255]);
        Self { base, tint, image, linear: gpu.device.create_sampler(&linear) }
    }

    pub fn typed(&self, gpu: &Gpu, scene: Option<&wgpu::Tlas>) -> plain::BindGroup0 {
        let Self { base, tint, image, linear } = self;
        plain::Group0 { base: base.slice(..), tint: tint.slice(..), image, linear, scene }.create(&gpu.device)
    }

    fn named(&self) -> Vec<(&str, BindingResource<'_>)> {
        vec![
            ("base", self.base.as_entire_binding()),
            ("image", BindingResource::TextureView(&self.image)),
            ("linear", BindingResource::Sampler(&self.linear)),
            ("tint", self.tint.as_entire_binding()),
        ]
    }
}

fn draw(gpu: &Gpu, shader: &Shader, layout: &wgpu::PipelineLayout, group: &wgpu::BindGroup) -> Vec<f32> {
    let module = shader.create_module(&gpu.device).unwrap();
    let (vertex, fragment) = (headless::vertex(&module, "vs"), headless::fragment(&module, "fs", TARGETS));
    let pipeline = gpu.device.create_render_pipeline(&headless::pipeline(Some(layout), vertex, Some(fragment), None));
    let drawn = pixel(gpu, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
    });
    drawn.into_iter().map(f32::round).collect()
}

#[test]
fn slots_and_locations_stay_in_place() {
    let [without, with] = [false, true].map(|tinted| variant(tinted, "load").reflect());
    let slots =
        |all: &Reflection| all.resources.iter().map(|each| (each.name.clone(), each.binding)).collect::<Vec<_>>();
    let mut expected = slots(&with);
    assert_eq!(expected.remove(1), ("tint".into(), 1));
    assert_eq!(slots(&without), expected);
    let locations = |all: &Reflection| {
        let [vs, fs] = [&all.entries[0].outputs, &all.entries[1].inputs];
        vs.iter().chain(fs).flat_map(|port| port.location()).collect::<Vec<_>>()
    };
    assert_eq!((locations(&without), locations(&with)), (vec![1, 1], vec![0, 1, 0, 1]));
}

#[test]
fn variants_with_the_same_resources_share_a_bind_group() {
    let (gpu, [loads, samples]) = (bare(), ["load", "sample"].map(|lookup| variant(false, lookup)));
    assert_eq!(loads.reflect().bind_group_layout_entries(), samples.reflect().bind_group_layout_entries());
    let unused = loads.reflect().resource("linear").cloned().unwrap();
    assert_eq!((unused.stages, unused.visibility), (vec![], vec![Stage::Fragment]));

    let (supplies, (layouts, layout)) = (Supplies::new(gpu), loads.reflect().create_layouts(&gpu.device));
    let entries = [0, 2, 3].into_iter().zip(supplies.named());
    let entries =
        &entries.map(|(binding, (_, resource))| wgpu::BindGroupEntry { binding, resource }).collect::<Vec<_>>();
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layouts[0], entries });
    assert_eq!(draw(gpu, &loads, &layout, &group), [8., 0., 8., 8.]);
    assert_eq!(draw(gpu, &samples, &samples.reflect().create_layouts(&gpu.device).1, &group), [8., 4., 4., 8.]);
}

#[test]
fn a_layout_serves_dropped_code_within_the_rules() {
    let source = "const ON: define<bool> = false;
        declare const depths: texture_depth_2d;
        declare const nearest: sampler;
        declare const log: storage<f32, 'read_write'>;
        function note(x: f32) { if (ON) log = x; }
        export const vs = vertex(() => vec4(ON ? 0 : 1));
        export const fs = fragment(() => { note(1); return ON ? textureSample(depths, nearest, vec2(0)) : 0; });";
    let [off, on] = [false, true].map(|on| Frontend::new().define("ON", on).compile(source).unwrap().reflect());
    assert_eq!(off.bind_group_layout_entries(), on.bind_group_layout_entries());
    let sampler = off.resource("nearest").unwrap().layout_entry().ty;
    assert_eq!(sampler, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering));
    let in_vertex = compile(&source.replace("vec4(ON ? 0 : 1)", "{ note(2); return vec4(0); }")).reflect();
    assert_eq!(in_vertex.resource("log").unwrap().visibility, [Stage::Fragment]);
}

#[test]
fn a_plain_constant_leaves_a_loaded_texture_unfilterable() {
    let source = "const SMOOTH = false;
        declare const heights: texture_2d<f32>;
        declare const linear: sampler;
        export const fs = fragment(() => {
          if (SMOOTH) return textureSample(heights, linear, vec2(0));
          return textureLoad(heights, vec2u(0), 0);
        });";
    let is_filterable = |source: &str| match compile(source).reflect().resources[0].layout_entry().ty {
        wgpu::BindingType::Texture { sample_type: wgpu::TextureSampleType::Float { filterable }, .. } => filterable,
        other => panic!("{other:?}"),
    };
    assert!(!is_filterable(source) && is_filterable(&source.replace("SMOOTH =", "SMOOTH: define<bool> =")));
}

#[test]
fn merged_layouts_serve_variants_that_lack_a_resource() {
    let (gpu, shaders) = (bare(), [variant(false, "load"), variant(true, "sample")]);
    let (reflections, supplies) = (shaders.each_ref().map(Shader::reflect), Supplies::new(gpu));
    let layouts = SharedLayouts::merge(&reflections).unwrap();
    let group = layouts.create_bind_group(&gpu.device, 0, &supplies.named()).unwrap();
    let drawn = [0, 1].map(|i| draw(gpu, &shaders[i], &layouts.pipeline_layout(&gpu.device, &reflections[i]), &group));
    assert_eq!(drawn, [[8., 0., 8., 8.], [8., 8., 12., 32.]]);
    let error = layouts.create_bind_group(&gpu.device, 0, &supplies.named()[..3]).unwrap_err();
    assert_eq!(error.to_string(), "the bind group needs `tint`");

    let others = ["declare const a: uniform<f32>;", "declare const b: storage<f32>;"]
        .map(|text| compile(&format!("{text} export const fs = fragment(() => {});", &text[14..15])).reflect());
    assert!(matches!(SharedLayouts::merge(&others), Err(LayoutError::Conflict { names, .. }) if names == ["a", "b"]));
}

#[test]
fn typed_variants_share_a_bind_group() {
    let gpu = bare();
    let group: tinted::BindGroup0 = Supplies::new(gpu).typed(gpu, None);
    let pipelines = [
        plain::Shader::new(&gpu.device).render_pipeline(plain::VS, Some(plain::FS), TARGETS, |_| {}),
        tinted::Shader::new(&gpu.device).render_pipeline(tinted::VS, Some(tinted::FS), TARGETS, |_| {}),
    ];
    let drawn = pipelines.map(|pipeline| {
        let drawn = pixel(gpu, |pass| {
            pass.set_pipeline(&pipeline);
            group.set(pass);
            pass.draw(0..3, 0..1);
        });
        drawn.into_iter().map(f32::round).collect::<Vec<_>>()
    });
    assert_eq!(drawn, [[8., 0., 8., 8.], [8., 8., 12., 32.]]);
    assert_eq!((plain::FEATURES, plain::LIMITS), (Features::empty(), wgpu::Limits::default()));
    assert_eq!(traced::FEATURES, Features::EXPERIMENTAL_RAY_QUERY);
}

#[test]
fn what_a_variant_does_not_use_costs_it_nothing() {
    let path = "tests/cases/variants/unused-resources-cost-nothing.shade.ts";
    let reflection = Frontend::new().compile_file(path).unwrap().reflect();
    assert_eq!((reflection.required_features(), reflection.required_limits()), Default::default());
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(Frontend::new().parse_file(path).unwrap()));
    _ = bare().device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    _ = reflection.create_layouts(&bare().device);
    let optional: Vec<_> = reflection.resources.iter().filter(|each| each.optional).map(|each| &each.name).collect();
    assert_eq!(optional, ["scene", "maps", "counts"]);
    let native = Frontend::new().define("NATIVE", true).compile_file(path).unwrap().reflect();
    assert!(native.features.contains(&Feature::RayQueries) && native.resources.iter().all(|each| !each.optional));
    assert_eq!(native.bind_group_layout_entries(), reflection.bind_group_layout_entries());
}

#[test]
fn each_pipeline_has_its_own_resource_in_a_shared_slot() {
    let reflection = Frontend::new().compile_file("tests/api/shaders/slots.shade.ts").unwrap().reflect();
    let second = |entry| reflection.for_entries(&[entry]).bind_group_layout_entries()[0][1].ty;
    assert!(matches!(
        [second("weigh"), second("look")],
        [wgpu::BindingType::Buffer { .. }, wgpu::BindingType::Texture { .. }]
    ));

    let (gpu, mut overrides) = (gpu(), slots::Overrides::new(3.));
    assert_eq!((slots::WEIGH.workgroup_size)(&overrides), [5, 1, 1]);
    overrides.width = Some(1);
    let shader = slots::Shader::new(&gpu.device, overrides);
    let buffer = gpu.buffer(&[0; 40], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let (out, weight) = (buffer.slice(..), gpu.buffer(bytes_of(&2f32), BufferUsages::UNIFORM));
    gpu.compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(slots::WEIGH));
        slots::Group0Weight { out, weight: weight.slice(..) }.create(&gpu.device).set(pass);
        shader.dispatch(pass, slots::WEIGH, [5, 1, 1]);
        pass.set_pipeline(&shader.compute_pipeline(slots::LOOK));
        slots::Group0Image { out, image: &gpu.image([1; 2], &[255; 4]) }.create(&gpu.device).set(pass);
        shader.dispatch(pass, slots::LOOK, [1; 3]);
    });
    // Two workgroups of four.
    let read: Vec<f32> = pod_collect_to_vec(&gpu.read_buffer(&buffer).unwrap());
    assert_eq!(read, [7., 6., 6., 6., 6., 6., 6., 6., 0., 0.]);
}
