use crate::compile;
use naga_ts::reflect::{Extent, Feature, ResourceKind, Stage, Type};

const SCENE: &str = r#"
interface Light {
  /** Where it is. */
  position: vec3;
  power: f32;
  steps: array<f32, 2>;
}
/**
 * The key light.
 * There is one.
 */
@group(1) @binding(2) declare const light: uniform<Light>;
declare const hits: storage<u32[], "read_write">;
const width: override<u32> = 8;
const gain: override<f32> = 0.1;

@compute([width, 2])
export function count() { hits[0] = u32(gain); }

class Out { @location(0) color: vec4h; @builtin("frag_depth") depth: f32 }
@fragment
export function paint(@builtin("sample_index") sample: u32): Out {
  if (sample > 1) discard;
  return { color: vec4h(1), depth: light.steps[1] + dpdx(light.power) };
}
@fragment
export function plain(): vec4 { return vec4(1); }
"#;

#[test]
fn layouts_have_the_authors_names_and_no_padding() {
    let reflection = compile(SCENE).reflect();
    let light = reflection.structs.iter().find(|each| each.name == "Light").unwrap();
    let fields: Vec<_> =
        light.fields.iter().map(|field| (field.name.as_str(), field.offset, field.doc.as_deref())).collect();
    assert_eq!(
        (fields, light.size),
        (vec![("position", 0, Some("Where it is.")), ("power", 12, None), ("steps", 16, None)], 48)
    );
    let Type::Array { element, length: Some(2), stride: 16 } = &light.fields[2].ty else { panic!("another type") };
    assert_eq!(element.to_string(), "f32");
    let resource = reflection.resource("light").unwrap();
    assert_eq!((resource.group, resource.binding, &resource.stages[..]), (1, 2, &[Stage::Fragment][..]));
    assert_eq!(resource.doc.as_deref(), Some("The key light.\nThere is one."));
}

#[test]
fn entries_overrides_and_features() {
    let reflection = compile(SCENE).reflect();
    let count = reflection.entry("count").unwrap();
    assert_eq!(count.workgroup_size, Some([Extent::Override("width".into()), Extent::Fixed(2), Extent::Fixed(1)]));
    assert_eq!(count.uses, ["hits"]);
    assert_eq!(reflection.overrides.iter().map(|each| each.default).collect::<Vec<_>>(), [8., 0.1]);
    assert_eq!(
        (&reflection.features[..], reflection.required_features()),
        (&[Feature::F16][..], wgpu::Features::SHADER_F16)
    );
    assert_eq!(reflection.bind_group_layout_entries().iter().map(Vec::len).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_fragment_entrys_costs_have_their_causes() {
    let reflection = compile(SCENE).reflect();
    let lines = |name| {
        let costs = reflection.entry(name).unwrap().fragment.clone().unwrap();
        [costs.discard, costs.late_depth_test, costs.per_sample].map(|cause| cause.map(|origin| origin.line))
    };
    assert_eq!((lines("paint"), lines("plain")), ([Some(23), Some(20), Some(22)], [None; 3]));
}

#[test]
fn vertex_layouts_are_packed() {
    let shader = compile(
        "class V { @location(0) p: vec3; @location(1) uv: vec2 }\n\
         @vertex export function vs(v: V, @location(2) id: u32): vec4 { return vec4(v.p, 1); }",
    );
    let layouts = shader.reflect().entries[0].vertex_layouts();
    assert_eq!(
        (layouts[0].stride, &layouts[0].attributes[..]),
        (20, &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2][..])
    );
    assert_eq!((layouts[1].stride, &layouts[1].attributes[..]), (4, &wgpu::vertex_attr_array![2 => Uint32][..]));
}

#[test]
fn a_define_drops_a_branch_and_its_resources() {
    let source = "const TINTED = true; declare const tint: uniform<vec4>;\n\
        @fragment export function fs(): vec4 { if (TINTED) return tint; return vec4(1); }";
    let uses =
        |on| naga_ts::Frontend::new().define("TINTED", on).compile(source).unwrap().reflect().entries.remove(0).uses;
    assert_eq!((uses(true), uses(false)), (vec!["tint".to_owned()], vec![]));
}

#[test]
fn a_doc_comment_is_found_past_line_comments_and_inner_openings() {
    let reflection = compile("/** Matches /** too. */\n// not this; (\ndeclare const gain: uniform<f32>;").reflect();
    assert_eq!(reflection.resources[0].doc.as_deref(), Some("Matches /** too."));
}

#[test]
fn a_librarys_exports_count_as_sampling() {
    let reflection = compile(
        "declare const image: texture_2d<f32>; declare const smooth: sampler;
         export const look = (uv: vec2): vec4 => textureSampleLevel(image, smooth, uv, 0);",
    )
    .reflect();
    assert!(matches!(reflection.resources[0].kind, ResourceKind::Texture { sampled: true, .. }));
}
