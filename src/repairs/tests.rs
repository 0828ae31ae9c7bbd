//! Each repair is still needed, and does something. Its fault must show in what naga's writer makes of a module
//! with no repairs, and not in our output. When a newer naga fails the first, delete the repair.
//!
//! That the repaired output is right is shown by running `tests/cases/targets`.

use crate::emit::{Dialect, Options};
use crate::{Frontend, Shader};
use naga::back::{glsl, hlsl, spv, wgsl};
use spirv::{Capability, Decoration, Op};

const PRELUDE: &str = r#"
declare const out: storage<f32[], "read_write">;
declare const x: uniform<vec4>;
declare const n: uniform<vec4i>;
declare const word: uniform<vec4u>;
"#;

/// A compute entry that runs `body`.
fn kernel(declarations: &str, body: &str) -> Shader {
    program(&format!("{declarations} @compute([2]) export function main() {{ {body} }}"))
}

/// A fragment entry that gives `value`.
fn pixel(declarations: &str, value: &str) -> Shader {
    program(&format!("{declarations} @fragment export function fs(): vec4 {{ return vec4({value}); }}"))
}

fn program(source: &str) -> Shader {
    Frontend::new().compile(&format!("{PRELUDE}{source}")).unwrap()
}

/// naga's own output, and ours.
struct Outputs<T>(T, T);

impl<T: std::fmt::Debug> Outputs<T> {
    #[track_caller]
    fn differ_in(&self, is_faulty: impl Fn(&T) -> bool) {
        assert!(is_faulty(&self.0), "naga no longer has this fault: {:#?}", self.0);
        assert!(!is_faulty(&self.1), "the fault is not repaired: {:#?}", self.1);
    }
}

impl Outputs<String> {
    #[track_caller]
    fn only_naga_writes(&self, text: &str) {
        self.differ_in(|output| output.contains(text));
    }

    #[track_caller]
    fn only_we_write(&self, text: &str) {
        self.differ_in(|output| !output.contains(text));
    }
}

fn as_hlsl(shader: &Shader) -> Outputs<String> {
    let special_constants_binding = Some(hlsl::BindTarget::default());
    let (mut text, options) = (String::new(), hlsl::Options { special_constants_binding, ..Default::default() });
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(&shader.module, &shader.info, None).unwrap();
    Outputs(text, shader.to_hlsl(&Options::default()).unwrap().source)
}

/// Both are in the version that we choose.
fn as_glsl(shader: &Shader) -> Outputs<String> {
    let stage = shader.module.entry_points[0].stage;
    let ours = shader.to_glsl(stage, &Options::default()).unwrap();
    Outputs(nagas_glsl(shader, ours.version), ours.source)
}

fn nagas_glsl(shader: &Shader, version: u16) -> String {
    let (entry, restrict) = (&shader.module.entry_points[0], naga::proc::BoundsCheckPolicy::Restrict);
    let options = glsl::Options { version: glsl::Version::new_gles(version), ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let checks = naga::proc::BoundsCheckPolicies { index: restrict, buffer: restrict, ..Default::default() };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &shader.module, &shader.info, &options, &pipeline, checks).unwrap().write().unwrap();
    text
}

fn as_spirv(shader: &Shader) -> Outputs<Vec<u32>> {
    let mut options = spv::Options::default();
    options.bounds_check_policies.image_load = naga::proc::BoundsCheckPolicy::Restrict;
    let nagas = spv::write_vec(&shader.module, &shader.info, &options, None).unwrap();
    Outputs(nagas, shader.to_spirv(&Options::default()).unwrap())
}

/// The operands of each instruction `wanted`.
fn all(words: &[u32], wanted: Op) -> Vec<&[u32]> {
    super::text::words::instructions(words).filter(|(op, _)| *op == wanted).map(|(_, operands)| operands).collect()
}

fn decorations(words: &[u32], wanted: Decoration) -> usize {
    all(words, Op::Decorate).iter().filter(|operands| operands[1] == wanted as u32).count()
}

/// What wgpu prints in a browser, of the module with no repairs and of `parse`'s.
fn in_a_browser(shader: &Shader) -> Outputs<String> {
    let write = |module, info| wgsl::write_string(module, info, wgsl::WriterFlags::empty()).unwrap();
    Outputs(write(&shader.module, &shader.info), write(shader.module(), shader.info()))
}

fn as_wgsl(shader: &Shader) -> Outputs<String> {
    Outputs(in_a_browser(shader).1, shader.to_wgsl(Dialect::Web, &Options::default()).unwrap().source)
}

#[test]
fn a_program_with_no_fault_is_not_copied() {
    let shader = program(
        "@compute([64]) export function main(id: builtin<'global_invocation_id'>) {
           out[id.x / 2] += sin(x.x) / x.y;
         }",
    );
    assert!(shader.shared.is_none());
}

#[test]
fn a_repair_cannot_grow_without_bound() {
    let levels: String = (1..=13).map(|n| format!("interface S{n} {{ a: S{0}; b: S{0} }}", n - 1)).collect();
    let source = format!(
        "interface S0 {{ turn: mat2 }} {levels} declare const all: uniform<S13>;
         declare const kept: storage<S13, 'read_write'>;
         @compute([1]) export function main() {{ {} }}",
        "kept = clone(all);".repeat(5)
    );
    let error = Frontend::new().compile(&source).unwrap_err();
    assert!(error.diagnostics()[0].message.contains("field by field"), "{error}");
}

#[test]
fn arithmetic() {
    as_glsl(&pixel("", "f32(n.x / n.y)")).only_we_write("== 0");
    as_glsl(&pixel("", "f32(i32(x.x))")).only_we_write("clamp(");
    as_hlsl(&kernel("", "out[0] = f32(subgroupAnd(n.x));")).only_naga_writes("const int _e");
    let signed = pixel("", "f32(dot(n, n))");
    let nagas = naga::back::msl::write_string(&signed.module, &signed.info, &msl_options(), &Default::default());
    Outputs(nagas.unwrap().0, signed.to_msl(&Options::default()).unwrap().source).only_naga_writes("naga_dot_int4");
}

fn msl_options() -> naga::back::msl::Options {
    naga::back::msl::Options { lang_version: (2, 3), ..Default::default() }
}

#[test]
fn packing() {
    as_hlsl(&pixel("", "f32(pack2x16snorm(x.xy))")).only_naga_writes("round(");
    as_hlsl(&pixel("", "unpack4x8snorm(word.x)")).only_we_write("max(");
    as_glsl(&pixel("", "unpack4x8snorm(word.x)")).only_we_write("max(");
}

#[test]
fn bits() {
    as_hlsl(&pixel("", "ldexp(x.x, n.x)")).only_naga_writes("ldexp(");
    for (value, later) in [
        ("ldexp(x.x, n.x)", "ldexp("),
        ("f32(countOneBits(n.x))", "bitCount("),
        ("f32(countLeadingZeros(word.x))", "log2("),
        ("f32(extractBits(n.x, word.x, word.y))", "bitfieldExtract("),
        ("frexp(x.x).fract", "= naga_frexp("),
    ] {
        let outputs = as_glsl(&pixel("", value));
        assert!(outputs.1.starts_with("#version 300"));
        outputs.only_naga_writes(later);
    }
}

#[test]
fn variables() {
    as_hlsl(&pixel("", "f32(pack4xU8(word) * 2)")).only_naga_writes("<< 24) * 2u");
    as_glsl(&pixel("", "f32(pack4xU8(word) * 2)")).only_naga_writes("<< 24) * 2u");
    as_glsl(&kernel("", "out[0] = f32(~countOneBits(n.x));")).only_naga_writes("~(bitCount(");
    as_hlsl(&pixel("", "1 / atanh(x.x)")).only_naga_writes("/ 0.5 * log(");
    as_hlsl(&pixel("", "sin(x.x > 0 ? 1 : 2)")).only_naga_writes("? 1.0 : 2.0))");
}

#[test]
fn textures() {
    let image = "declare const image: texture_2d<f32>; declare const point: sampler;";
    as_glsl(&pixel(image, "textureSampleBaseClampToEdge(image, point, x.xy)")).only_we_write("clamp(");
    as_spirv(&pixel(image, "textureLoad(image, word.xy, 0)")).differ_in(|words| {
        let lanes = |ty| all(words, Op::TypeVector).iter().find(|vector| vector[0] == ty).map(|vector| vector[1]);
        let type_of =
            |id| all(words, Op::Constant).iter().find(|constant| constant[1] == id).map(|constant| constant[0]);
        all(words, Op::ConstantComposite).iter().any(|vector| lanes(vector[0]) != type_of(vector[2]))
    });
    let depth = "declare const depth: texture_depth_2d; declare const point: sampler;";
    as_glsl(&pixel(depth, "textureSample(depth, point, x.xy)")).only_naga_writes("sampler2DShadow");
}

#[test]
fn indices() {
    as_glsl(&pixel("", "x[n.x]")).only_we_write("min(");
    as_hlsl(&kernel("", "let v = x; v[n.x] = 1; out[0] = v.y;")).only_naga_writes("v[min(");
    let row = "interface Row { cells: array<f32, 2> }";
    let write = "const row: Row = { cells: [0, 0] }; row.cells[n.x] = 1; out[0] = row.cells[1];";
    as_hlsl(&kernel(row, write)).only_naga_writes("row.cells[min(");
    let export = format!("{row} export function mark(row: inout<Row>, i: i32) {{ row.cells[i] = 1; }}");
    let outputs = as_hlsl(&program(&export));
    outputs.only_naga_writes("row.cells[min(");
    assert!(outputs.1.contains("void mark(inout Row row, int i)"), "{}", outputs.1);
}

#[test]
fn matrices_of_two_rows() {
    let body = "class Body { turn = mat2(1, 0, 0, 1); }";
    let outputs = as_hlsl(&kernel(body, "const b = new Body(); b.turn = mat2(x.xy, x.zw); out[0] = b.turn[0].x;"));
    assert!(outputs.0.contains("void SetMatturnOnBody(Body obj"), "naga's helper no longer takes a copy");
    outputs.only_naga_writes("  SetMatturnOnBody(");

    let rig = "interface Rig { joints: array<mat2, 2> } declare const rigs: storage<Rig[], 'read_write'>;";
    let read = format!("{rig} export const joint = (rig: Rig): vec2 => rig.joints[1] * vec2(1);");
    as_hlsl(&program(&read)).only_naga_writes(", rig.joints[1])");
    as_hlsl(&kernel(rig, "rigs[n.x] = clone(rigs[n.y]);")).only_naga_writes("= _value2.joints;");

    let view = "interface View { turn: mat2; zoom: f32 } declare const view: uniform<View>;";
    as_glsl(&pixel(view, "view.turn[1], view.zoom, 0")).only_naga_writes("{ View _group");
}

#[test]
fn what_fxc_and_dxc_get_wrong() {
    as_hlsl(&kernel("", "out[1] = out[0];")).only_naga_writes("out_.Store(4,");
    let bones = "declare const bones: uniform<array<mat4, 2>>; const last = (all: array<mat4, 2>) => all[n.x][0].x;";
    as_hlsl(&kernel(bones, "out[0] = last(clone(bones));")).only_naga_writes("[2] = bones;");
    let images = "declare const a: texture_storage_2d<'rgba16float', 'read'>;
                  declare const b: texture_storage_2d<'rgba32float', 'write'>;";
    as_hlsl(&kernel(images, "out[0] = f32(textureDimensions(a).x + textureDimensions(b).x);"))
        .differ_in(|text| text.matches("uint2 NagaRWDimensions2D(").count() != 1);
    as_hlsl(&kernel("let m: workgroup<mat3x2>;", "out[0] = m[0].x;")).only_naga_writes("float3x2 m;");
    let pair = "declare const pair: storage<vec2, 'read_write'>;";
    as_hlsl(&kernel(pair, "pair.y = pair.x;")).only_we_write("if (");
    let loops = "for (let i = 0; i < n.x; i++) ".repeat(7);
    as_hlsl(&kernel("", &format!("{loops} out[0] = 1;"))).only_we_write("[loop]");
}

#[test]
fn doubles_beside_pairs_of_words() {
    let lists = "const a: array<f64, 2> = [f64(x.x), 1]; const b: array<vec2u, 2> = [word.xy, word.zw];";
    as_hlsl(&kernel("", &format!("{lists} out[0] = f32(a[n.x]) + f32(b[n.y].x);")))
        .differ_in(|text| text.matches("typedef uint2 ret_Constructarray2_uint2_").count() != 1);
}

/// How many copies of `callee` a compiler that inlines makes in `caller`, both being functions of the HLSL `text`.
fn copies_in(text: &str, caller: &str, callee: &str) -> usize {
    let name_of = |head: &str| Some(head.split_once('(')?.0.rsplit(' ').next()?.to_owned());
    let functions = text.split("\n}\n").filter_map(|item| item.split_once("\n{\n"));
    let functions: Vec<_> = functions.filter_map(|(head, body)| Some((name_of(head.lines().last()?)?, body))).collect();
    let (_, body) = functions.iter().find(|(name, _)| name == caller).unwrap();
    let through = |name: &str| if name == callee { 1 } else { copies_in(text, name, callee) };
    let calls = functions.iter().map(|(name, _)| (name, body.matches(&format!(" {name}(")).count()));
    calls.filter(|(_, count)| *count > 0).map(|(name, count)| count * through(name)).sum()
}

#[test]
fn a_large_function_is_compiled_once() {
    let solver = Frontend::new().compile(include_str!("../../benches/doubles/solver.shade.ts")).unwrap();
    let Outputs(nagas, ours) = as_hlsl(&solver);
    for (function, copies) in [("slope", 4), ("advanced", 7), ("pull", 24)] {
        assert_eq!([&nagas, &ours].map(|text| copies_in(text, "main", function)), [copies, 1], "{function}");
    }
    // lavapipe would count the trips.
    let Outputs(nagas, ours) = as_spirv(&solver);
    assert_eq!([nagas, ours].map(|words| all(&words, Op::LoopMerge).len()), [1, 1]);
    let Outputs(_, parsed) = in_a_browser(&solver);
    assert_eq!(parsed.matches("loop {").count(), 1);
}

#[test]
fn calls_stay_where_a_loop_would_make_a_uniform_value_vary() {
    let is_rerolled = |declarations: &str, result: &str| {
        let large = include_str!("../../tests/cases/targets/_large.shade.ts");
        let shader = program(&format!(
            "{declarations} {large}
             export const fs = fragment((p: builtin<'position'>): vec4 => {{
               const common = next(word.x), own = next(next(next(next(u32(p.x)))));
               return {result};
             }});"
        ));
        copies_in(&as_hlsl(&shader).1, "fs", "next") == 1
    };
    let sum = "function sum(count: u32, y: f32) {
                 let total = y;
                 for (let i: u32 = 0; i < count; i++) total += dpdx(total);
                 return total;
               }";
    assert!(is_rerolled(sum, "vec4(sum(word.y, f32(common + own)))"));
    assert!(!is_rerolled(sum, "vec4(sum(common, f32(own)))"));
    let maps = "declare const maps: binding_array<texture_2d<f32>, 2>;";
    assert!(!is_rerolled(maps, "textureLoad(maps[word.y], vec2u(common, own), 0)"));
}

#[test]
fn inputs() {
    let shader = program(
        "class Ids { @builtin('num_workgroups') groups: vec3u; }
         const width = (ids: Ids) => f32(ids.groups.x);
         @compute([1]) export function main(ids: Ids) { out[0] = width(ids); }",
    );
    as_hlsl(&shader).only_we_write("_NagaConstants.first_vertex");
}

#[test]
fn workgroup_memory() {
    let shader = kernel("let tile: workgroup<array<f32, 64>>;", "tile[0] = 1;");
    as_glsl(&shader).only_naga_writes("float[64](0.0");
    as_spirv(&shader).differ_in(|words| all(words, Op::LoopMerge).is_empty());
    as_spirv(&shader).differ_in(|words| {
        let pointers = all(words, Op::TypePointer);
        let mut shared = pointers.iter().filter(|pointer| pointer[1] == spirv::StorageClass::Workgroup as u32);
        shared.any(|pointer| all(words, Op::Decorate).iter().any(|decoration| decoration[0] == pointer[2]))
    });
}

#[test]
fn coherence() {
    let image = "declare const image: texture_storage_2d<'r32float', 'read_write'>;";
    let buffer = kernel("", "out[0] = 1; storageBarrier();");
    for shader in [buffer, kernel(image, "textureStore(image, n.xy, x); textureBarrier();")] {
        as_glsl(&shader).only_we_write("coherent");
        as_spirv(&shader).differ_in(|words| decorations(words, Decoration::Coherent) == 0);
    }
}

#[test]
fn names() {
    as_glsl(&kernel("", "let GL_ES = x.x; GL_ES += 1; out[0] = GL_ES;")).only_naga_writes(" GL_ES ");
    let clash = program(
        "@compute([1]) export function first() { let second = x.x; second += 1; out[0] = second; }
         @compute([1]) export function second() {}",
    );
    in_a_browser(&clash).only_we_write("fn second(");
    clash.check_for_browsers().unwrap();
}

#[test]
fn wgsl() {
    let sized = program(
        "const SIDE: override<u32> = 8; let tile: workgroup<array<f32, SIDE>>;
         @compute([SIDE]) export function main() { tile[0] = 1; }",
    );
    in_a_browser(&sized).only_we_write("@workgroup_size(8, 1, 1)");
    as_wgsl(&sized).only_we_write("@workgroup_size(u32(SIDE), 1, 1)");
    as_wgsl(&sized).only_we_write("array<f32, SIDE>");
    let (digits, largest) = (&format!("{}f", f32::MAX), "3.4028234663852886e38");
    in_a_browser(&kernel("", &format!("let best: f32 = {largest}; best = min(best, x.x); out[0] = best;")))
        .only_naga_writes(digits);
    as_wgsl(&kernel(&format!("let best: f32 = {largest};"), "best = min(best, x.x);")).only_naga_writes(digits);
}

#[test]
fn parse_refuses_what_a_browser_would_lose() {
    let entry = "@compute([1]) export function main()";
    for (source, loss) in [
        ("@compute([1]) export function pass2() {}", "rename the entry `pass2`"),
        ("const step: override<f32> = 1;", "rename the override `step`"),
        ("const N: override<u32> = 8; @compute([N]) export function main() {}", "lose the size that `N` gives"),
        (&format!("let best: f32 = 3.4028234663852886e38; {entry} {{ best /= 2; }}"), "round the largest `f32` up"),
        (&format!("{entry} {{ subgroupAdd(1.0); }}"), "leave out `enable subgroups`"),
        ("'diagnostic(off, derivative_uniformity)';", "drop this directive"),
        ("export function f() { 'diagnostic(off, subgroup_uniformity)'; }", "drop this directive"),
        ("const a: override<f32> = 1; const b: override<f32> = a * 2;", "panic on this formula"),
        (&format!("const a: override<f32> = 1; let b = vec2(a, -a); {entry} {{ b.x++; }}"), "panic on this formula"),
        ("const N: override<u32> = 8; export const main = compute([N * 2], () => {});", "lose this size"),
        ("export const fs = fragment(() => vec4(1), { early_depth_test: 'force' });", "drop `early_depth_test`"),
        (&format!("{entry} {{ let q: ray_query; rayQueryProceed(q); }}"), "panic on this ray query"),
    ] {
        let error = Frontend::new().compile(&format!("\n{source}")).unwrap().check_for_browsers().unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        assert!(only.message.ends_with(loss) && only.help.as_ref().unwrap().contains("create_module"), "{error}");
        assert_eq!(error.sources().location(only.span).line, 2, "{error}");
    }
    let filtered = Frontend::new().compile("'diagnostic(off, derivative_uniformity)';").unwrap();
    as_wgsl(&filtered).only_we_write("diagnostic(off");
    as_wgsl(&kernel("", "out[0] = subgroupAdd(x.x);")).only_we_write("enable subgroups");
}

#[test]
fn other_widths() {
    as_spirv(&kernel("", "out[0] = f32(i64(word.x));")).differ_in(|words| !all(words, Op::SConvert).is_empty());
    let sum = kernel("", "out[0] = f32(u16(word.x) + u16(word.y));");
    let nagas = naga::back::msl::write_string(&sum.module, &sum.info, &Default::default(), &Default::default());
    Outputs(nagas.unwrap().0, sum.to_msl(&Options::default()).unwrap().source)
        .only_naga_writes("static_cast<float>(static_cast<ushort>(_e");
    for body in ["out[0] = f32(i16(x.x));", "out[0] = f32(bitcast<u64>(word.xy));"] {
        let shader = kernel("", body);
        shader.to_hlsl(&Options::default()).unwrap();
        let nagas = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| as_hlsl(&shader)));
        assert!(nagas.is_err(), "naga can write `{body}`");
    }
}

#[test]
fn arrays_of_buffers() {
    let uniforms = "declare const lights: group<1, binding<0, uniform<binding_array<{ power: vec4 }, 2>>>>;";
    let lit = Frontend::new().compile(&format!("{uniforms} export const fs = fragment(() => lights[1].power);"));
    as_spirv(&lit.unwrap()).differ_in(|words| decorations(words, Decoration::Block) == 0);
    let lists = "declare const lists: group<1, binding<0, storage<binding_array<{ items: f32[] }, 2>>>>;";
    as_spirv(&pixel(lists, "f32(lists[u32(out[0])].items.length)"))
        .differ_in(|words| all(words, Op::LoopMerge).is_empty());
}

#[test]
fn meshes_in_hlsl() {
    let shader = program(
        "let payload: task_payload<vec4>;
         export const ts = task([2], (i: builtin<'local_invocation_index'>) => { payload[i] = 1; return vec3u(1); }, { payload });",
    );
    let (mut text, options) =
        (String::new(), hlsl::Options { shader_model: hlsl::ShaderModel::V6_5, ..Default::default() });
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(&shader.module, &shader.info, None).unwrap();
    let outputs = Outputs(text, shader.to_hlsl(&Options::default()).unwrap().source);
    outputs.only_naga_writes("uint i : SV_GroupIndex, uint i : SV_GroupIndex");
    outputs.only_naga_writes("groupshared float4 payload");
}

#[test]
fn glsl_text() {
    let counts = "declare const counts: texture_storage_2d_array<'r32uint', 'atomic'>;";
    as_glsl(&kernel(counts, "textureAtomicAdd(counts, n.xy, 1, 1);")).only_we_write(", ivec3(");
    as_glsl(&kernel(counts, "if (n.x > 0) textureAtomicAdd(counts, n.xy, 1, 1);")).only_we_write("image_atomic");
    let cube = "declare const cube: texture_depth_cube; declare const compare: sampler_comparison;";
    as_glsl(&pixel(cube, "textureGatherCompare(cube, compare, x.xyz, 0.5)")).only_naga_writes("vec3(0.0), vec3(0.0)");
    let cubes = cube.replace("depth_cube", "depth_cube_array");
    as_glsl(&pixel(&cubes, "textureGatherCompare(cube, compare, x.xyz, 0, 0.5)")).only_naga_writes("shadow_lod");
    let layers = "declare const layers: texture_storage_2d_array<'rgba8unorm', 'write'>;";
    as_glsl(&kernel(layers, "out[0] = f32(textureNumLayers(layers));")).only_naga_writes(", 0).z");
    let sampled = "@fragment export function fs(@builtin('sample_index') i: u32): vec4 { return vec4(f32(i)); }";
    as_glsl(&program(sampled)).only_naga_writes("= gl_SampleID");
    as_glsl(&kernel("let best: f32 = 3.4028234663852886e38;", "best /= 2;")).only_naga_writes("3.4028235e38");
    let multisampled = pixel("declare const image: texture_multisampled_2d<f32>;", "textureLoad(image, n.xy, 1)");
    assert!(nagas_glsl(&multisampled, 300).contains("sampler2DMS"));
    assert!(as_glsl(&multisampled).1.starts_with("#version 310"));
}

#[test]
fn spirv_words() {
    let masked = "@fragment export function fs(@builtin('sample_mask') m: u32): vec4 { return vec4(f32(m)); }";
    as_spirv(&program(masked)).differ_in(|words| all(words, Op::TypeArray).is_empty());
    let layers = "declare const layers: texture_storage_2d_array<'rgba8unorm', 'write'>;";
    as_spirv(&kernel(layers, "out[0] = f32(textureNumLayers(layers));"))
        .differ_in(|words| !all(words, Op::ImageQuerySizeLod).is_empty());
    for (value, capability) in
        [("pack4xU8(word)", Capability::Int8), ("dot4U8Packed(word.x, word.y)", Capability::DotProduct)]
    {
        as_spirv(&pixel("", &format!("f32({value})")))
            .differ_in(|words| all(words, Op::Capability).contains(&&[capability as u32][..]));
    }
}
