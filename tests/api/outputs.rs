//! What each target reports must be what its text says.

use crate::{compile, only};
use naga_ts::emit::{Dialect, Options, Slot};
use naga_ts::naga::ShaderStage;

const SHADER: &str = r#"
@group(0) @binding(3) declare const tint: uniform<vec4>;
@group(0) @binding(5) declare const weights: storage<f32[]>;
@group(1) @binding(0) declare const image: texture_2d<f32>;
@group(1) @binding(1) declare const smooth: sampler;
@group(2) @binding(0) declare const totals: storage<f32[], "read_write">;
const gain: override<f32> = 1.25;
@vertex export function vs(@builtin("instance_index") i: u32): vec4 { return tint * f32(i); }
@fragment export function main(@builtin("position") p: vec4): vec4 {
  return textureSample(image, smooth, p.xy) * weights[u32(p.x)] * gain;
}
@compute([4]) export function pass2() { totals[0] = weights[0]; }
"#;

fn line_with<'t>(text: &'t str, needle: &str) -> &'t str {
    text.lines().find(|line| line.contains(needle)).unwrap_or_else(|| panic!("no `{needle}` in\n{text}"))
}

#[test]
fn metal_slots_are_in_the_text() {
    let msl = compile(SHADER).to_msl(&Options::default()).unwrap();
    assert_eq!(msl.sizes, ["weights", "totals"]);
    assert_eq!(msl.entries.values().map(|entry| entry.slots.len()).collect::<Vec<_>>(), [3, 2, 1]);
    for entry in msl.entries.values() {
        let header = msl.source.split(&format!(" {}(", entry.name)).nth(1).unwrap().split(") {").next().unwrap();
        for (name, slot) in &entry.slots {
            let attribute = format!("{slot:?}").to_lowercase();
            line_with(header, &format!("{name} [[{attribute}]]"));
        }
        assert_eq!(header.contains("_buffer_sizes"), entry.sizes_buffer.is_some());
        entry.sizes_buffer.inspect(|slot| _ = line_with(header, &format!("_buffer_sizes [[buffer({slot})]]")));
    }
    assert_eq!((msl.entries["main"].name.as_str(), msl.entries["main"].slots["weights"]), ("main_", Slot::Buffer(0)));
    line_with(&msl.source, "metal::min(unsigned(");
}

#[test]
fn direct3d_registers_are_in_the_text() {
    let hlsl = compile(SHADER).to_hlsl(&Options::default()).unwrap();
    let spelt = |register: &naga_ts::emit::Register| format!("register({}{}", register.class, register.index);
    assert_eq!(hlsl.registers.len(), 4);
    for (name, register) in &hlsl.registers {
        let line = line_with(&hlsl.source, &format!(" {name} : {}", spelt(register)));
        assert!(register.space == 0 || line.contains(&format!("space{}", register.space)), "{line}");
    }
    let (buffer, element) = hlsl.samplers["smooth"];
    assert!(line_with(&hlsl.source, "StructuredBuffer<uint>").contains(&format!("{}, space1", spelt(&buffer))));
    assert!(line_with(&hlsl.source, "SamplerState smooth").contains(&format!("[{element}]]")));
    assert!(
        line_with(&hlsl.source, "ConstantBuffer<NagaConstants>").contains(&spelt(&hlsl.special_constants.unwrap()))
    );
}

#[test]
fn wgsl_keeps_names_and_reports_those_it_cannot() {
    let source = "const step: override<f32> = 1.; const mix: override<f32> = 2.;
        export interface Ray2 { from: vec3; t1: f32 }
        export function hit3(ray: Ray2): f32 { const second = ray.t1 * step; return Math.abs(second) + mix; }
        @compute export function pass2() {} @compute export function second() {} @compute export function filter() {}
        export function abs(x: f32): f32 { return x; }";
    let wgsl = compile(source).to_wgsl(Dialect::Web, &Options::default()).unwrap();
    for kept in ["override step:", "override mix:", "struct Ray2 {", "t1: f32", "fn hit3(", "fn pass2(", "fn second("] {
        line_with(&wgsl.source, kept);
    }
    assert_eq!(wgsl.renamed.keys().collect::<Vec<_>>(), ["abs", "filter"]);
    let parsed = naga::front::wgsl::parse_str(&wgsl.source).unwrap();
    assert_eq!(parsed.entry_points[2].name, wgsl.name("filter"));
}

#[test]
fn options_pick_an_entry_and_fix_overrides() {
    let shader = compile(SHADER);
    let options = |entry: &str, gain| Options {
        entry: Some(entry.into()),
        overrides: [("gain".into(), gain)].into(),
        ..Options::default()
    };
    let msl = shader.to_msl(&options("main", 7.5)).unwrap();
    assert!(msl.source.contains("7.5") && !msl.source.contains("1.25") && !msl.source.contains("totals"));
    assert_eq!(only(&shader.to_msl(&options("mian", 1.)).unwrap_err()).1, "the shader has no entry `mian`");
    assert_eq!(only(&shader.to_spirv(&options("main", 1e40)).unwrap_err()).0, 7);
}

#[test]
fn y_is_flipped_only_on_request() {
    let shader = compile(SHADER);
    let options = |flip_y| Options { flip_y, ..Options::default() };
    let negates = |flip_y| shader.to_spirv(&options(flip_y)).unwrap().contains(&(4 << 16 | 127));
    let glsl_negates =
        |flip_y| shader.to_glsl(ShaderStage::Vertex, &options(flip_y)).unwrap().source.contains("-gl_Position.y");
    assert_eq!([false, true].map(|flip_y| (negates(flip_y), glsl_negates(flip_y))), [(false, false), (true, true)]);
}

#[test]
fn debug_lines_point_into_each_file() {
    let library = |_: &std::path::Path| Some("\n\n\n\nexport function twice(x: f32): f32 { return x + x; }".to_owned());
    let source = "import { twice } from './lib.ts';\n\
        @fragment export function fs(@location(0) x: f32): vec4 { return vec4(twice(x)); }";
    let words = naga_ts::Frontend::new()
        .with_loader(library)
        .compile(source)
        .unwrap()
        .to_spirv(&Options { debug: true, ..Options::default() })
        .unwrap();
    let op_line = 4 << 16 | spirv::Op::Line as u32;
    let lines: std::collections::BTreeSet<_> =
        words.windows(4).filter(|words| words[0] == op_line).map(|words| (words[1], words[2])).collect();
    let [(main, 2), (imported, 5)] = lines.into_iter().collect::<Vec<_>>()[..] else { panic!("other lines") };
    assert_ne!(main, imported);
}

#[test]
fn what_a_target_lacks_is_an_error_at_the_source() {
    let shader = compile(
        "\ndeclare const images: binding_array<texture_2d<f32>, 4>;\n\
         @fragment export function fs(): vec4 { return textureLoad(images[1], vec2i(0), 0); }",
    );
    let error = shader.to_wgsl(Dialect::Web, &Options::default()).unwrap_err();
    assert_eq!(only(&error), (2, "cannot write WGSL for the web: it has no binding arrays of textures and samplers"));
    naga::front::wgsl::parse_str(&shader.to_wgsl(Dialect::Wgpu, &Options::default()).unwrap().source).unwrap();
}

#[test]
fn an_override_that_is_a_size_can_be_set_but_not_to_zero() {
    let shader = compile(
        "const side: override<u32> = 4; const slots: override<u32> = 4; let tile: workgroup<array<f32, typeof slots>>;
         @compute([side]) export function go() { tile[0] = 1; }",
    );
    for name in ["side", "slots"] {
        let with = |value| Options { overrides: [(name.into(), value)].into(), ..Options::default() };
        let wgsl = shader.to_wgsl(Dialect::Web, &with(32.)).unwrap().source;
        assert!(line_with(&wgsl, &format!("override {name}")).contains("32u"), "{wgsl}");
        assert!(only(&shader.to_wgsl(Dialect::Web, &with(0.)).unwrap_err()).1.contains("at least 1"));
    }
}

#[test]
fn a_name_does_not_choose_the_glsl_version() {
    let shader = compile(
        "@fragment export function fs(@location(0) x: f32): vec4 {
           const textureGatherCount = x * 2, textureGather = x * 3, gl_SampleMask = x * 4;
           return vec4(textureGatherCount, textureGather, gl_SampleMask, 1);
         }",
    );
    assert_eq!(shader.to_glsl(ShaderStage::Fragment, &Options::default()).unwrap().version, 300);
}

#[test]
fn metal_is_told_the_index_and_length_of_workgroup_memory() {
    let shader = compile(
        "const side: override<u32> = 5; let tile: workgroup<array<f32, typeof side>>;
         let count: workgroup<atomic<u32>>; let corners: workgroup<array<vec3, 3>>;
         const mark = () => { corners[1].x = 1; };
         export const all = compute([1], () => { tile[0] = 1; atomicAdd(count, 1); mark(); });
         export const one = compute([1], () => { mark(); });
         export const none = compute([1], () => {});",
    );
    let told = |options: &Options, entry: &str| {
        let msl = shader.to_msl(options).unwrap();
        let memory = &msl.entries[entry].threadgroup_memory;
        let header = msl.source.split(&format!("void {}(", msl.entries[entry].name)).nth(1).unwrap();
        let arguments = header.split(") {").next().unwrap().lines().filter(|line| line.contains(" threadgroup "));
        let names: Vec<_> = arguments.map(|line| line.rsplit(' ').next().unwrap()).collect();
        assert_eq!(names.len(), memory.len(), "{header}");
        assert!(memory.iter().all(|each| names[usize::from(each.index)] == each.name), "{header}");
        memory.iter().map(|each| format!("{} {} {}", each.index, each.name, each.length)).collect::<Vec<_>>()
    };
    assert_eq!(told(&Options::default(), "all"), ["0 tile 32", "1 count 16", "2 corners 48"]);
    assert_eq!(told(&Options::default(), "one"), ["0 corners 48"]);
    assert_eq!(told(&Options::default(), "none"), [""; 0]);
    let wider = Options { entry: Some("all".into()), overrides: [("side".into(), 100.)].into(), ..Options::default() };
    assert_eq!(told(&wider, "all")[0], "0 tile 400");
}

#[test]
fn metal_takes_31_workgroup_variables() {
    let written = |count: u32| {
        let declarations: String = (0..count).map(|i| format!("let v{i}: workgroup<f32>;")).collect();
        let writes: String = (0..count).map(|i| format!("v{i} = 1;")).collect();
        compile(&format!("{declarations}\nexport const main = compute([1], () => {{ {writes} }});"))
            .to_msl(&Options::default())
    };
    assert_eq!(written(31).unwrap().entries["main"].threadgroup_memory.len(), 31);
    assert_eq!(
        only(&written(32).unwrap_err()),
        (2, "cannot write MSL: an entry may use at most 31 workgroup variables")
    );
}
