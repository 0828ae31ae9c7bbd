//! `check_pipeline` against wgpu's own verdict.

use crate::{compile, gpu, headless, only};
use naga_ts::Shader;
use naga_ts::gpu::check_pipeline;
use wgpu::TextureFormat::{self, *};
use wgpu::{BlendState, ColorTargetState, ColorWrites, RenderPipelineDescriptor};

const VERTEX: &str = "@vertex export function vs(): vec4 { return vec4(0); }\n";

/// Our verdict, and whether wgpu accepts the pipeline.
fn verdicts(
    shader: &Shader,
    targets: &[Option<ColorTargetState>],
    buffers: &[Option<wgpu::VertexBufferLayout>],
    adjust: impl FnOnce(&mut RenderPipelineDescriptor),
) -> (Result<String, naga_ts::Error>, bool) {
    let (device, module) = (&gpu().device, shader.create_module(&gpu().device).unwrap());
    let vertex = wgpu::VertexState { buffers, ..headless::vertex(&module, "vs") };
    let mut descriptor = headless::pipeline(None, vertex, Some(headless::fragment(&module, "fs", targets)), None);
    adjust(&mut descriptor);
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    _ = device.create_render_pipeline(&descriptor);
    (
        check_pipeline(shader, shader, &descriptor).map(|warnings| warnings.to_string()),
        pollster::block_on(scope.pop()).is_none(),
    )
}

fn types() -> Vec<String> {
    let vectors = (2..=4).flat_map(|length| ["", "i", "u", "h"].map(|suffix| format!("vec{length}{suffix}")));
    let has_f16 = gpu().device.features().contains(wgpu::Features::SHADER_F16);
    ["f32", "i32", "u32", "f16"]
        .map(String::from)
        .into_iter()
        .chain(vectors)
        .filter(|ty| has_f16 || !ty.ends_with(['h', '6']))
        .collect()
}

fn giving(ty: &str) -> Shader {
    compile(&format!("{VERTEX}@fragment export function fs(): location<0, {ty}> {{ return {ty}(1); }}"))
}

#[test]
fn every_renderable_format_and_output_type() {
    let formats = [
        R8Unorm,
        R8Snorm,
        R8Uint,
        R8Sint,
        R16Uint,
        R16Sint,
        R16Unorm,
        R16Snorm,
        R16Float,
        Rg8Unorm,
        Rg8Snorm,
        Rg8Uint,
        Rg8Sint,
        R32Uint,
        R32Sint,
        R32Float,
        Rg16Uint,
        Rg16Sint,
        Rg16Unorm,
        Rg16Snorm,
        Rg16Float,
        Rgba8Unorm,
        Rgba8UnormSrgb,
        Rgba8Snorm,
        Rgba8Uint,
        Rgba8Sint,
        Bgra8Unorm,
        Bgra8UnormSrgb,
        Rgb10a2Uint,
        Rgb10a2Unorm,
        Rg11b10Ufloat,
        Rg32Uint,
        Rg32Sint,
        Rg32Float,
        Rgba16Uint,
        Rgba16Sint,
        Rgba16Unorm,
        Rgba16Snorm,
        Rgba16Float,
        Rgba32Uint,
        Rgba32Sint,
        Rgba32Float,
    ];
    let shaders: Vec<_> = types().into_iter().map(|ty| (giving(&ty), ty)).collect();
    let mut tried = 0;
    for (format, blend) in formats
        .into_iter()
        .flat_map(|format: TextureFormat| [(format, None), (format, Some(BlendState::ALPHA_BLENDING))])
    {
        let target = [Some(ColorTargetState { blend, ..format.into() })];
        let results: Vec<_> = shaders.iter().map(|(shader, ty)| (verdicts(shader, &target, &[], |_| {}), ty)).collect();
        // Where wgpu takes no output at all, this device cannot draw to or blend the format.
        if results.iter().any(|((_, theirs), _)| *theirs) {
            tried += 1;
            results.iter().for_each(|((ours, theirs), ty)| {
                assert_eq!(ours.is_ok(), *theirs, "{ty} into {format:?} with {blend:?}: {ours:?}")
            });
        }
    }
    assert!(tried >= 45, "only {tried} targets could be tried");
}

#[test]
fn attributes_match_by_scalar_kind() {
    use wgpu::VertexFormat::*;
    for ty in types() {
        let shader = compile(&format!(
            "@vertex export function vs(@location(1) a: {ty}): vec4 {{ return vec4(0); }}\n\
             @fragment export function fs(): vec4 {{ return vec4(1); }}"
        ));
        for (format, shader_location) in
            [Uint8x2, Sint16, Unorm8x4, Snorm16x2, Float16x4, Float32x3, Uint32x4, Sint32x2, Unorm10_10_10_2]
                .map(|format| (format, 1))
                .into_iter()
                .chain([(Float32, 0)])
        {
            let layout = wgpu::VertexBufferLayout {
                array_stride: 16,
                step_mode: Default::default(),
                attributes: &[wgpu::VertexAttribute { format, offset: 0, shader_location }],
            };
            let (ours, theirs) = verdicts(&shader, &[Some(Rgba8Unorm.into())], &[Some(layout)], |_| {});
            assert_eq!(ours.is_ok(), theirs, "{ty} from {format:?}");
        }
    }
}

#[test]
fn a_target_needs_an_output_unless_it_is_masked() {
    let targets = |write_mask| [Some(Rgba8Unorm.into()), Some(ColorTargetState { write_mask, ..Rgba8Unorm.into() })];
    let (ours, theirs) = verdicts(&giving("vec4"), &targets(ColorWrites::ALL), &[], |_| {});
    assert_eq!((only(&ours.unwrap_err()), theirs), ((2, "`fs` has no output for colour target 1"), false));
    let (ours, theirs) = verdicts(&giving("vec4"), &targets(ColorWrites::empty()), &[], |_| {});
    assert_eq!((ours.unwrap().as_str(), theirs), ("", true));
}

#[test]
fn depth_and_coverage() {
    let writing = |value: &str, ty: &str| {
        compile(&format!(
            "{VERTEX}class Out {{ @location(0) color: vec4;\n@builtin(\"{value}\") extra: {ty} }}\n\
             @fragment export function fs(): Out {{ return {{ color: vec4(1), extra: 1 }}; }}"
        ))
    };
    let (depth, target) = (writing("frag_depth", "f32"), [Some(Rgba8Unorm.into())]);
    let (ours, theirs) = verdicts(&depth, &target, &[], |_| {});
    assert_eq!((only(&ours.unwrap_err()).0, theirs), (3, false));

    let read_only = wgpu::DepthStencilState { depth_write_enabled: Some(false), ..headless::nearer_wins(Depth32Float) };
    let (ours, theirs) = verdicts(&depth, &[], &[], |pipeline| pipeline.depth_stencil = Some(read_only));
    let warnings = ours.unwrap();
    assert!(
        theirs && warnings.contains("depth writes are off") && warnings.contains("there is no colour target 0"),
        "{warnings}"
    );

    // Here WebGPU is stricter than wgpu.
    let coverage = wgpu::MultisampleState { count: 4, alpha_to_coverage_enabled: true, ..Default::default() };
    let (ours, theirs) =
        verdicts(&writing("sample_mask", "u32"), &target, &[], |pipeline| pipeline.multisample = coverage);
    assert_eq!((only(&ours.unwrap_err()), theirs), ((3, "`sample_mask` cannot be used with alpha-to-coverage"), true));
}

#[test]
fn varyings_are_checked_across_two_shaders() {
    let vertex = compile(
        "class V { @builtin(\"position\") p: vec4; @location(0) uv: vec2 }\n\
         @vertex export function vs(): V { return { p: vec4(0), uv: vec2(0) }; }",
    );
    for (input, message) in [
        ("@location(0) uv: vec3", "is `vec3`, but"),
        ("@location(1) uv: vec2", "gives no varying"),
        ("@location(0) @interpolate(\"flat\") uv: vec2", "differently"),
    ] {
        let source = format!("\n\n@fragment export function fs({input}): vec4 {{ return vec4(uv.x); }}");
        let fragment = naga_ts::Frontend::new().compile_as("paint.ts", &source).unwrap();
        let (modules, targets) = (
            [&vertex, &fragment].map(|shader| shader.create_module(&gpu().device).unwrap()),
            [Some(Rgba8Unorm.into())],
        );
        let descriptor = headless::pipeline(
            None,
            headless::vertex(&modules[0], "vs"),
            Some(headless::fragment(&modules[1], "fs", &targets)),
            None,
        );
        let shown = check_pipeline(&vertex, &fragment, &descriptor).unwrap_err().to_string();
        assert!(shown.contains(message) && shown.contains("paint.ts:3:") && shown.contains("shader.ts:"), "{shown}");
    }
}

#[test]
fn a_missing_feature_is_shown_at_its_line() {
    let plain = headless::Gpu::open(wgpu::Features::empty()).unwrap();
    let error =
        compile("\ndeclare const gain: immediate<f32>;\n@fragment export function fs(): vec4 { return vec4(gain); }")
            .create_module(&plain.device)
            .unwrap_err();
    assert_eq!(only(&error), (2, "the device has no immediates"));
}

#[test]
fn a_group_that_the_device_lacks_is_shown_at_its_line() {
    let error =
        compile("\n@group(31) @binding(0) declare const far: uniform<f32>;").create_module(&gpu().device).unwrap_err();
    assert!(matches!(only(&error), (2, message) if message.starts_with("the device has only")), "{error}");
}
