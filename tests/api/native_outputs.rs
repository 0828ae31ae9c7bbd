//! What each target makes of the features that only wgpu has, and of overrides that the host must set.

use crate::{compile, only};
use naga_ts::emit::{Dialect, Options, Slot};
use naga_ts::naga::{self, ShaderStage};
use naga_ts::{Code, Error, Shader};

const OUT: &str = "declare const out: storage<u32[], 'read_write'>;";

/// A compute entry. `declarations` are on line 2, and `body` on line 4.
fn kernel(declarations: &str, body: &str) -> Shader {
    compile(&format!(
        "{OUT}\n{declarations}\nexport const main = compute([4], (i: builtin<'local_invocation_index'>) => {{\n{body}\n}});"
    ))
}

/// The text of each target, or its refusal: WGSL for the web, SPIR-V, MSL, HLSL and GLSL.
fn written(shader: &Shader, options: &Options) -> [Result<String, Error>; 5] {
    [
        shader.to_wgsl(Dialect::Web, options).map(|wgsl| wgsl.source),
        shader.to_spirv(options).map(|_| String::new()),
        shader.to_msl(options).map(|msl| msl.source),
        shader.to_hlsl(options).map(|hlsl| hlsl.source),
        shader.to_glsl(ShaderStage::Compute, options).map(|glsl| glsl.source),
    ]
}

/// The native dialect, as naga's parser reads it.
fn read_back(shader: &Shader, options: &Options) -> (String, naga::Module) {
    let text = shader.to_wgsl(Dialect::Wgpu, options).unwrap().source;
    let module = naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all())
        .validate(&module)
        .unwrap();
    (text, module)
}

fn with(overrides: &[(&str, f64)]) -> Options {
    Options {
        overrides: overrides.iter().map(|(name, value)| (name.to_string(), *value)).collect(),
        ..Options::default()
    }
}

#[test]
fn a_target_writes_a_feature_or_refuses_it_at_its_line() {
    // For each target of `written`, the line of its refusal, or 0.
    for (declarations, body, lines) in [
        (
            "declare const scene: acceleration_structure;",
            "out[i] = traceRay(scene, vec3(0), vec3(1))?.kind ?? 0;",
            [2, 0, 0, 0, 2],
        ),
        ("declare const video: texture_external;", "out[i] = textureDimensions(video).x;", [0, 2, 0, 0, 2]),
        ("declare const sum: storage<atomic<f32>, 'read_write'>;", "atomicAdd(sum, 1);", [2, 0, 0, 2, 2]),
        ("declare const flag: volatile<storage<u32, 'read_write'>>;", "out[i] = flag;", [2, 0, 2, 2, 0]),
        (
            "declare const maps: binding_array<texture_2d<u32>>;",
            "out[i] = textureDimensions(maps[i]).x;",
            [2, 0, 0, 0, 2],
        ),
        ("", "subgroupBarrier();", [4, 0, 0, 4, 4]),
        ("", "out[i] = u32(u16(i) * 3);", [4, 0, 0, 0, 4]),
        ("", "out[i] = u32(subgroupAdd(u64(i)));", [4, 0, 4, 0, 4]),
    ] {
        let shader = kernel(declarations, body);
        let line = |result: Result<String, Error>| {
            result.err().map_or(0, |error| {
                assert_eq!(error.diagnostics()[0].code, Code::BackEnd, "{error}");
                only(&error).0
            })
        };
        assert_eq!(written(&shader, &Options::default()).map(line), lines, "{body}");
        read_back(&shader, &Options::default());
    }
}

#[test]
fn versions_rise_with_the_features() {
    // The minor version of SPIR-V, the version of MSL, and the shader model.
    for (declarations, body, wanted) in [
        ("", "out[i] = u32(u64(i) << 1);", (0, (2, 3), "6_0")),
        ("", "out[i] = u32(u16(i));", (0, (2, 3), "6_2")),
        (
            "declare const scene: acceleration_structure;",
            "out[i] = traceRay(scene, vec3(0), vec3(1))?.kind ?? 0;",
            (4, (2, 4), "6_5"),
        ),
        ("declare const far: storage<atomic<u64>, 'read_write'>;", "atomicMax(far, u64(i));", (0, (2, 4), "6_6")),
        ("declare const flag: coherent<storage<u32, 'read_write'>>;", "out[i] = flag;", (0, (3, 2), "5_1")),
    ] {
        let (shader, options) = (kernel(declarations, body), &Options::default());
        let minor = shader.to_spirv(options).unwrap()[1] >> 8 & 0xff;
        let model = shader.to_hlsl(options).unwrap().shader_model;
        assert_eq!((minor, shader.to_msl(options).unwrap().version, model.as_str()), wanted, "{body}");
    }
}

#[test]
fn an_unused_resource_costs_no_target_anything() {
    let shader = kernel(
        "declare const scene: acceleration_structure<'vertex_return'>; declare const maps: binding_array<texture_2d<f32>, 3>;
         declare const mixed: storage<{ half: f16; long: u64; short: u16 }>; declare const video: texture_external;
         declare const canvas: texture_storage_2d<'r16unorm', 'read_write'>; declare const pushed: immediate<vec4>;
         declare const sum: volatile<storage<atomic<f32>, 'read_write'>>; declare const input: storage<u32[]>;",
        "out[i] = input[i];",
    );
    let [web, ..] = written(&shader, &Options::default()).map(Result::unwrap);
    assert!(!web.contains("enable") && !read_back(&shader, &Options::default()).0.contains("enable"), "{web}");
    // It comes after the scene, three maps, a buffer and three planes.
    let hlsl = shader.to_hlsl(&Options::default()).unwrap();
    assert!(hlsl.shader_model == "5_1" && hlsl.source.contains("input : register(t8)"), "{}", hlsl.source);
}

#[test]
fn planes_and_open_arrays_have_their_slots() {
    let shader = kernel(
        "declare const maps: binding_array<texture_2d<f32>>; declare const video: texture_external;",
        "out[i] = textureDimensions(maps[i]).x + textureDimensions(video).x;",
    );
    let hlsl = shader.to_hlsl(&Options::default()).unwrap();
    let (maps, video) = (hlsl.registers["maps"], hlsl.external_textures["video"]);
    assert!(maps.space > 0 && hlsl.source.contains(&format!("maps[] : register(t0, space{})", maps.space)));
    for register in video.planes.into_iter().chain([video.params]) {
        let written = format!(": register({}{})", register.class, register.index);
        assert!(hlsl.source.lines().any(|line| line.contains("video") && line.contains(&written)), "{written}");
    }
    let msl = shader.to_msl(&Options::default()).unwrap();
    let video = msl.entries["main"].external_textures["video"];
    assert_eq!((video.planes, video.params), ([0, 1, 2].map(Slot::Texture), Slot::Buffer(2)));
    assert!(msl.source.lines().any(|line| line.contains("video_params") && line.contains("[[buffer(2)]]")));
}

#[test]
fn resources_in_one_slot_are_bound_apart() {
    let shader = compile(
        "declare const first: binding<0, storage<f32[], 'read_write'>>;
         declare const second: binding<0, texture_storage_2d<'r32float', 'write'>>;
         export const a = compute([1], () => { first[0] = 1; });
         export const b = compute([1], () => { textureStore(second, vec2u(0), vec4(1)); });",
    );
    let hlsl = shader.to_hlsl(&Options::default()).unwrap();
    assert_eq!([hlsl.registers["first"].index, hlsl.registers["second"].index], [0, 1]);
    assert!(hlsl.source.contains("first : register(u0)") && hlsl.source.contains("second : register(u1)"));
}

const FORMULAS: &str = "declare const side: override<u32, { required: true, id: 4 }>;
const cells: override<u32> = side * side;
let limit = vec2u(cells - 1, 100 / (side - 1)); declare const out: storage<u32[], 'read_write'>;
export const main = compute([side * 2, max(cells, 3)], () => { limit.x++; out[0] = limit.x + limit.y; });";

#[test]
fn formulas_stay_open_in_wgsl() {
    let shader = compile(FORMULAS);
    for (options, constants) in [(Options::default(), vec![("4".to_owned(), 3.)]), (with(&[("side", 3.)]), vec![])] {
        let (_, module) = read_back(&shader, &options);
        let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
        let constants = constants.into_iter().collect();
        let (fixed, _) = naga::back::pipeline_constants::process_overrides(&module, &info, None, &constants).unwrap();
        assert_eq!(fixed.entry_points[0].workgroup_size, [6, 9, 1]);
    }
}

#[test]
fn other_targets_compute_formulas_or_say_what_is_missing() {
    let shader = compile(FORMULAS);
    let msl = shader.to_msl(&with(&[("side", 3.)])).unwrap();
    assert!(msl.entries["main"].workgroup_size == [6, 9, 1] && msl.source.contains("uint2(8u, 50u)"), "{}", msl.source);
    assert_eq!(shader.to_msl(&with(&[("side", 3.), ("cells", 4.)])).unwrap().entries["main"].workgroup_size, [6, 4, 1]);
    let [_, natives @ ..] = written(&shader, &Options::default());
    for refusal in natives {
        assert_eq!(only(&refusal.unwrap_err()), (1, "the override `side` has no default, and was given no value"));
    }
    assert_eq!(only(&shader.to_spirv(&with(&[("side", 0.)])).unwrap_err()), (4, "this size must be at least 1"));
}

#[test]
fn attributes_of_functions_are_read_back() {
    let shader = compile(
        "function slope(x: f32) { 'diagnostic(off, derivative_uniformity)'; return x > 0 ? dpdx(x) : 0; }
         export const fs = fragment((x: location<0, f32>) => vec4(slope(x)), { early_depth_test: 'force' });",
    );
    let (_, module) = read_back(&shader, &Options::default());
    assert_eq!(module.entry_points[0].early_depth_test, Some(naga::EarlyDepthTest::Force));
    let filters = module.functions.iter().map(|(_, function)| function.diagnostic_filter_leaf.is_some());
    assert_eq!((filters.collect(), module.entry_points[0].function.diagnostic_filter_leaf), (vec![true], None));
}

#[test]
fn an_authors_names_hide_no_part_of_a_ray_query() {
    let shader = kernel(
        "declare const scene: acceleration_structure; interface RayIntersection { own: u32 } class RayDesc { own = u32(1); }",
        "const mine: RayIntersection = { own: out[0] }; let rayQueryTerminate = new RayDesc(), ray_query = out[1];
         for (let k = 0; k < 2; k++) ray_query += traceRay(scene, vec3(0), vec3(1))?.kind ?? mine.own;
         out[i] = ray_query + rayQueryTerminate.own;",
    );
    let (text, module) = read_back(&shader, &Options::default());
    assert!(module.special_types.ray_desc.is_some() && !text.contains("struct RayDesc {"), "{text}");
}

#[test]
fn a_query_in_a_loop_starts_anew() {
    let shader =
        kernel("", "for (let k = 0; k < 2; k++) { let query: ray_query; out[k] = u32(rayQueryProceed(query)); }");
    let (_, module) = read_back(&shader, &Options::default());
    assert!(format!("{:?}", module.entry_points[0].function.body).contains("fun: Begin"));
}
