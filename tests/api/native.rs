//! wgpu's native features, as a host sees them. The tests that are ignored need a newer lavapipe than `scripts/test`
//! has, and `scripts/judge --layer` runs them.

use crate::headless::{self, Gpu, Shape};
use crate::variants::{Supplies, TARGETS, bare, pixel, traced};
use crate::{compile, only};
use bytemuck::bytes_of;
use naga_ts::bindings::Hints;
use naga_ts::gpu::{check_mesh_pipeline, check_pipeline};
use naga_ts::reflect::{Extent, Feature, Limit};
use naga_ts::{Frontend, Shader};
use serde_json::json;
use wgpu::{BufferUsages, VertexFormat};

naga_ts_macros::shaders! {
    #![count(maps = 3)]
    mod typed = "tests/api/shaders/native.shade.ts";
}

fn shader(name: &str) -> Shader {
    Frontend::new().compile_file(format!("tests/api/shaders/{name}.shade.ts")).unwrap()
}

#[test]
fn a_lacking_feature_is_refused_at_its_line() {
    let buffer = "declare const out: storage<u32, 'read_write'>; export const main = compute([1], () => {\n";
    for (source, feature) in [
        (format!("{buffer} out = u32((u64(out) * 3) >> 32);\n}});"), Feature::Int64),
        (format!("{buffer} out = u32(u16(out) * 3);\n}});"), Feature::Int16),
        (format!("{buffer} subgroupBarrier();\n}});"), Feature::Subgroups),
        (
            "\ndeclare const s: acceleration_structure;\nexport const f = () => !traceRay(s, vec3(0), vec3(1));".into(),
            Feature::RayQueries,
        ),
        ("export const vs = vertex((\nd: builtin<'draw_index'>,\n) => vec4(f32(d)));".into(), Feature::DrawIndex),
        (
            "\ndeclare const v: texture_external;\nexport const f = () => textureDimensions(v);".into(),
            Feature::ExternalTextures,
        ),
        ("\ndeclare const b: volatile<storage<f32>>;\nexport const f = () => b;".into(), Feature::VolatileBuffers),
        ("\nexport const fs = fragment(() => vec4(1), { early_depth_test: 'force' });".into(), Feature::EarlyDepthTest),
    ] {
        let error = compile(&source).create_module(&bare().device).unwrap_err();
        assert_eq!(only(&error), (2, &*format!("the device has no {}", feature.description())), "{source}");
    }
}

#[test]
fn min_and_max_need_only_the_lesser_atomics() {
    let features = |body: &str| {
        let declared = "declare const z: storage<atomic<u64>, 'read_write'>;";
        compile(&format!("{declared} export const main = compute([1], () => {{ {body} }});")).reflect().features
    };
    assert_eq!(features("atomicMax(z, 1);"), [Feature::Int64, Feature::Int64MinMaxAtomics]);
    assert_eq!(features("atomicMin(z, atomicMax(z, 1));"), [Feature::Int64, Feature::Int64Atomics]);
}

#[test]
fn only_a_varying_index_into_buffers_needs_its_feature() {
    let features = |index: &str| {
        let source = format!(
            "declare const parts: storage<binding_array<{{ x: f32 }}, 4>>;
            declare const chosen: group<1, binding<0, uniform<u32>>>;
            export const vs = vertex((i: builtin<'vertex_index'>) => vec4(parts[{index}].x));"
        );
        compile(&source).reflect().features
    };
    assert_eq!([features("2"), features("chosen")], [[Feature::StorageBufferArrays]; 2]);
    assert_eq!(features("i"), [Feature::StorageBufferArrays, Feature::VaryingStorageBufferIndex]);
}

#[test]
fn reflection_describes_meshes_arrays_and_overrides() {
    let mut reflection = shader("native").reflect();
    let json = serde_json::to_value(&reflection).unwrap();
    let (task, mesh) = (&json["entries"][0], &json["entries"][1]);
    assert_eq!((&task["stage"], &task["payload"]["size"]), (&json!("task"), &json!(16)));
    assert_eq!(mesh["mesh"], json!({ "topology": "triangles", "max_vertices": 3, "max_primitives": 1 }));
    assert_eq!((&mesh["workgroup_size"], &mesh["outputs"][2]["per_primitive"]), (&json!([3, 1, 1]), &json!(true)));
    assert_eq!((&json["resources"][1]["count"], &json["resources"][2]["unsized"]), (&json!(2), &json!(true)));
    let limits = [Limit::MeshVertices, Limit::MeshInvocations, Limit::TaskPayloadSize, Limit::BindingArrayElements];
    assert_eq!(limits.map(|limit| reflection.limits[&limit]), [3, 3, 16, 2]);
    reflection.set_count("maps", 40);
    assert_eq!(reflection.required_limits().max_binding_array_elements_per_shader_stage, 40);
    assert_eq!(reflection.bind_group_layout_entries()[0][2].count.unwrap().get(), 40);
    let formats: Vec<_> = reflection.entries[3].vertex_layouts()[0].attributes.iter().map(|each| each.format).collect();
    assert_eq!(formats, [VertexFormat::Sint16x4, VertexFormat::Uint16]);
    assert_eq!(
        typed::PACKED.buffers[0].as_ref().unwrap().attributes,
        reflection.entries[3].vertex_layouts()[0].attributes
    );

    let slots = shader("slots");
    let reflection = slots.reflect();
    let overrides =
        reflection.overrides.iter().map(|each| (each.key(), each.default, each.required, each.derived_from.len()));
    assert_eq!(
        overrides.collect::<Vec<_>>(),
        [("side".into(), 2., false, 0), ("7".into(), 4., false, 1), ("gain".into(), 0., true, 0)]
    );
    let formula = Extent::Formula { overrides: vec!["width".into()], default: Some(5) };
    assert_eq!(reflection.entries[0].workgroup_size.as_ref().unwrap()[0], formula);
    assert_eq!(slots.create_module(&bare().device).unwrap().name("width"), "7");
}

#[test]
fn bindings_need_the_length_of_an_open_array() {
    let error = Hints::default().generate(&shader("native")).unwrap_err();
    assert_eq!(only(&error), (14, "the layout needs a length for `maps`"));
    let video =
        compile("declare const v: texture_external; export const fs = fragment(() => textureLoad(v, vec2u(0)));");
    assert!(Hints::default().generate(&video).unwrap().contains("pub v: &'a ::wgpu::ExternalTexture"));
}

#[test]
fn a_mesh_pipeline_is_checked_against_its_entries() {
    // The checks read only names from a descriptor, so any module will do.
    let (shader, module) = (shader("native"), compile("").create_module(&bare().device).unwrap());
    let check = |task, fragment, topology| {
        let fragment = headless::fragment(&module, fragment, TARGETS);
        let mut pipeline =
            headless::meshes(headless::pipeline(None, headless::vertex(&module, "ms"), Some(fragment), None), task);
        pipeline.primitive.topology = topology;
        check_mesh_pipeline(&shader, &shader, &shader, &pipeline)
    };
    let (triangles, lines) = (wgpu::PrimitiveTopology::TriangleList, wgpu::PrimitiveTopology::LineList);
    assert!(check(Some("ts"), "fs", triangles).unwrap().diagnostics().is_empty());
    for (error, expected) in [
        (check(None, "fs", triangles), (15, "`ms` takes this payload, and the pipeline has no task entry")),
        (check(Some("ts"), "fs", lines), (23, "`ms` does not give a `LineList`")),
        (check(Some("ts"), "bare", triangles), (35, "only one of `ms` and `bare` has this per primitive")),
    ] {
        assert_eq!(only(&error.unwrap_err()), expected);
    }
}

#[test]
fn a_pipeline_sets_what_is_required_by_its_key() {
    let shader = compile(
        "declare const depth: override<f32, { id: 4, required: true }>;
        export const vs = vertex(() => vec4(depth));
        export const other = vertex(() => vec4(0));",
    );
    let module = shader.create_module(&bare().device).unwrap();
    let check = |entry, constants| {
        let mut pipeline = headless::pipeline(None, headless::vertex(&module, entry), None, None);
        pipeline.vertex.compilation_options.constants = constants;
        check_pipeline(&shader, &shader, &pipeline)
    };
    assert!(check("vs", &[("4", 1.)]).is_ok() && check("other", &[]).is_ok());
    assert_eq!(only(&check("vs", &[]).unwrap_err()), (1, "`vs` needs a value for `depth`"));
    assert_eq!(only(&check("vs", &[("depth", 1.)]).unwrap_err()), (1, "the pipeline sets `depth` by its name"));
}

#[test]
#[ignore = "needs mesh shaders"]
fn typed_bindings_draw_a_mesh_with_just_their_features_and_limits() {
    let gpu = &Gpu::request(typed::FEATURES, typed::LIMITS).unwrap();
    let wide = gpu.buffer(&typed::Wide::new(5, 6 << 40, [0, -7]).with_items(&[0, 8]), BufferUsages::STORAGE);
    let parts = [0f32, 10.].map(|value| gpu.buffer(bytes_of(&value), BufferUsages::STORAGE));
    let maps = [0, 0, 255].map(|byte| gpu.image([1; 2], &[byte; 4]));
    let parts = &parts.each_ref().map(wgpu::Buffer::as_entire_buffer_binding);
    let group = typed::Group0 { wide: wide.slice(..), parts, maps: &maps.each_ref() }.create(&gpu.device);
    let shader = typed::Shader::new(&gpu.device);
    let drawn = pixel(gpu, |pass| {
        pass.set_pipeline(&shader.mesh_pipeline(Some(typed::TS), typed::MS, Some(typed::FS), TARGETS, |_| {}));
        group.set(pass);
        pass.draw_mesh_tasks(1, 1, 1);
    });
    assert_eq!(drawn, [51., 61., -69., 81.]);
}

#[test]
#[ignore = "needs ray queries"]
fn typed_bindings_trace_a_ray_with_just_their_features_and_limits() {
    let gpu = &Gpu::request(traced::FEATURES, traced::LIMITS).unwrap();
    let corners = vec![[0., 0., 1.], [4., 0., 1.], [0., 4., 1.]];
    let group = Supplies::new(gpu).typed(gpu, Some(&gpu.scene(&[Shape::Triangles { corners, is_opaque: true }])));
    let drawn = pixel(gpu, |pass| {
        pass.set_pipeline(&traced::Shader::new(&gpu.device).render_pipeline(
            traced::VS,
            Some(traced::FS),
            TARGETS,
            |_| {},
        ));
        group.set(pass);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(drawn, [2., 0., 2., 2.]);
}
