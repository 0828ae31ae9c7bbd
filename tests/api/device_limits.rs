//! What a shader needs of a device's limits, with wgpu's own validation as the judge.

use crate::{compile, gpu, headless, only};
use naga_ts::reflect::{BufferUsage, Limit, ResourceKind, Stage};
use naga_ts::{Code, Shader};
use std::borrow::Cow;

fn lines(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

/// `count` resources, one a line, and an entry that reads each as `read` says of `X`.
fn reading(count: u32, ty: &str, read: &str) -> String {
    let declarations = lines(count, |i| format!("declare const r{i}: {ty};"));
    let reads = lines(count, |i| format!("sum += {};", read.replace('X', &format!("r{i}"))));
    format!(
        "{declarations}\ndeclare const image: texture_2d<f32>;\nlet sum: f32 = 0;\n\
         export const main = compute([1], () => {{ {reads} }});"
    )
}

/// A vertex entry that sends `count` varyings and `more`, and a fragment entry that reads them and `inputs`.
fn varyings(count: u32, more: (&str, &str), inputs: &str) -> String {
    let (fields, values) =
        (lines(count, |i| format!("v{i}: location<{i}, f32>;")), lines(count, |i| format!("v{i}: 0,")));
    format!(
        "interface In {{ {fields}\n}} interface Out {{ {fields} at: builtin<'position'>;\n{} }}
         export const vs = vertex((): Out => ({{ {values} at: vec4(1), {} }}));
         export const fs = fragment((v: In, at: builtin<'position'>,\n{inputs}) => vec4(v.v0));",
        more.0, more.1
    )
}

/// A vertex entry with a struct for each of `count` attributes.
fn vertex_structs(count: u32) -> String {
    let structs = lines(count, |i| format!("interface V{i} {{ x: location<{i}, f32> }}"));
    let parameters = lines(count, |i| format!("v{i}: V{i},"));
    format!("{structs}\nexport const vs = vertex(({parameters}) => vec4(v0.x));")
}

/// A task entry and a mesh entry, with these workgroups, vectors in the payload, and outputs.
fn meshes(task: [u32; 2], vectors: u32, mesh: [u32; 2], [vertices, triangles]: [u32; 2]) -> String {
    format!(
        "interface V {{ at: builtin<'position'> }} interface T {{ corners: builtin<'triangle_indices'> }}
         interface Output {{
           v: builtin<'vertices', array<V, {vertices}>>; t: builtin<'primitives', array<T, {triangles}>>;
           vs: builtin<'vertex_count'>; ts: builtin<'primitive_count'>;
         }}
         let output: workgroup<Output>; let payload: task_payload<array<vec4, {vectors}>>;
         export const ts = task({task:?}, () => {{ payload[0] = vec4(1); return vec3u(1); }}, {{ payload }});
         export const ms = mesh({mesh:?}, () => {{ output.v[0].at = payload[0]; }}, {{ output, payload }});"
    )
}

/// A shader that needs just `count` of `limit`. A size is a multiple of 16.
fn needing(limit: Limit, count: u32) -> String {
    let (last, vectors) = (count - 1, count / 16);
    match limit {
        Limit::BindGroups => format!("declare const x: group<{last}, binding<0, uniform<f32>>>;"),
        Limit::BindingsInGroup => format!("declare const x: binding<{last}, uniform<f32>>;"),
        Limit::UniformBuffers => reading(count, "uniform<f32>", "X"),
        Limit::StorageBuffers => reading(count, "storage<f32>", "X"),
        Limit::Buffers => format!(
            "declare const a: uniform<f32>; declare const b: storage<f32>;\n{}",
            vertex_structs(count - 2).replace("v0.x", "a + b")
        ),
        Limit::SampledTextures => reading(count, "texture_2d<f32>", "textureLoad(X, vec2i(0), 0).x"),
        Limit::StorageTextures => {
            reading(count, "texture_storage_2d<'r32float', 'read'>", "textureLoad(X, vec2i(0)).x")
        }
        Limit::Samplers => reading(count, "sampler", "textureSampleLevel(image, X, vec2(0), 0).x"),
        Limit::BindingArrayElements => {
            reading(2, &format!("binding_array<texture_2d<f32>, {}>", count / 2), "textureLoad(X[0], vec2i(0), 0).x")
        }
        Limit::BindingArraySamplers => {
            reading(1, &format!("binding_array<sampler, {count}>"), "textureSampleLevel(image, X[0], vec2(0), 0).x")
        }
        Limit::UniformBufferSize => format!("declare const x: uniform<array<f32, {vectors}>>;"),
        Limit::StorageBufferSize | Limit::BufferSize => format!("declare const x: storage<array<vec4, {vectors}>>;"),
        Limit::ImmediateSize => {
            format!(
                "declare const x: immediate<Data>; interface Data {{ {} }} export const fs = fragment(() => x.v0);",
                lines(vectors, |i| format!("v{i}: vec4;"))
            )
        }
        Limit::VertexBuffers => vertex_structs(count),
        Limit::VertexAttributes => format!("export const vs = vertex((x: location<{last}, vec4>) => x);"),
        Limit::InterStageVariables => varyings(count, ("", ""), ""),
        Limit::ColorAttachments => format!(
            "export const vs = vertex(() => vec4(1));
             export const fs = fragment((): location<{last}, vec4> => vec4(1));"
        ),
        Limit::WorkgroupMemory => format!(
            "let tile: workgroup<array<vec4, {}>>;\nlet flag: workgroup<u32>; let unused: workgroup<u32>;
             export const main = compute([1], () => {{ flag = 1; tile[0] = vec4(1); }});",
            vectors - 1
        ),
        Limit::WorkgroupInvocations => format!("export const main = compute([2, {}], () => {{}});", count / 2),
        Limit::WorkgroupX => format!("export const main = compute([{count}], () => {{}});"),
        Limit::WorkgroupY => format!("export const main = compute([1, {count}], () => {{}});"),
        Limit::WorkgroupZ => format!("export const main = compute([1, 1, {count}], () => {{}});"),
        Limit::AccelerationStructures => {
            reading(count, "acceleration_structure", "traceRay(X, vec3(0), vec3(1))?.t ?? 0")
        }
        Limit::TaskInvocations => meshes([2, count / 2], 1, [1, 1], [1, 1]),
        Limit::TaskInvocationsAlongAxis => meshes([2, count], 1, [1, 1], [1, 1]),
        Limit::TaskPayloadSize => meshes([1, 1], vectors, [1, 1], [1, 1]),
        Limit::MeshInvocations => meshes([1, 1], 1, [2, count / 2], [1, 1]),
        Limit::MeshInvocationsAlongAxis => meshes([1, 1], 1, [2, count], [1, 1]),
        Limit::MeshVertices => meshes([1, 1], 1, [1, 1], [count, 1]),
        Limit::MeshPrimitives => meshes([1, 1], 1, [1, 1], [1, count]),
        other => panic!("only the host, or the hints of bindings, draw on {other:?}"),
    }
}

/// Makes the layouts, the groups of buffers and the pipeline of `shader` on a device with just `limits`.
fn validate(shader: &Shader, limits: wgpu::Limits) -> Result<(), String> {
    let reflection = shader.reflect();
    let gpu = headless::Gpu::request(reflection.required_features(), limits.clone()).unwrap();
    let device = &gpu.device;
    assert!(Limit::ALL.iter().all(|limit| limit.get(&device.limits()) == limit.get(&limits)), "the adapter has less");
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let source = wgpu::ShaderSource::Naga(Cow::Owned(shader.module().clone()));
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (groups, layout) = reflection.create_layouts(device);
    if let [resource] = &reflection.resources[..]
        && let ResourceKind::Buffer { usage, size, .. } = resource.kind
    {
        let usage =
            if usage == BufferUsage::Uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE };
        let descriptor = wgpu::BufferDescriptor { label: None, size: size.into(), usage, mapped_at_creation: false };
        let buffer = device.create_buffer(&descriptor);
        let entries = &[wgpu::BindGroupEntry { binding: resource.binding, resource: buffer.as_entire_binding() }];
        _ = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: groups.last().unwrap(),
            entries,
        });
    }
    for entry in &reflection.entries {
        if entry.stage == Stage::Compute {
            _ = device.create_compute_pipeline(&headless::compute(Some(&layout), &module, &entry.name));
        } else if entry.stage == Stage::Mesh {
            let depth = Some(wgpu::TextureFormat::Depth32Float);
            let pipeline = headless::pipeline(Some(&layout), headless::vertex(&module, "ms"), None, depth);
            _ = device.create_mesh_pipeline(&headless::meshes(pipeline, Some("ts")));
        } else if entry.stage == Stage::Vertex {
            let layouts = entry.vertex_layouts();
            let buffers: Vec<_> = layouts.iter().map(|each| Some(each.buffer(wgpu::VertexStepMode::Vertex))).collect();
            let vertex = wgpu::VertexState { buffers: &buffers, ..headless::vertex(&module, &entry.name) };
            let fragment = reflection.entry("fs").map(|_| headless::fragment(&module, "fs", &[]));
            let depth = Some(wgpu::TextureFormat::Depth32Float);
            _ = device.create_render_pipeline(&headless::pipeline(Some(&layout), vertex, fragment, depth));
        }
    }
    pollster::block_on(scope.pop()).map_or(Ok(()), |error| Err(error.to_string()))
}

/// Reflection says `count`, and wgpu takes that and no less.
fn assert_exact(limit: Limit, count: u32, source: &str) {
    let (shader, count) = (compile(source), u64::from(count));
    let reflection = shader.reflect();
    let mut limits = reflection.required_limits();
    assert_eq!((reflection.limits[&limit], limit.get(&limits)), (count, count.max(limit.default_value())), "{limit:?}");
    // Mesa 22 has no binding arrays.
    if gpu().device.features().contains(reflection.required_features()) {
        limit.set(&mut limits, count);
        assert_eq!(validate(&shader, limits.clone()), Ok(()), "{limit:?}");
        limit.set(&mut limits, count - 1);
        assert!(validate(&shader, limits).is_err(), "{limit:?} may be lower");
    }
}

#[test]
fn wgpu_takes_each_required_limit_and_no_less() {
    // Above the default, wherever lavapipe goes higher.
    for (limit, count) in [
        (Limit::BindGroups, 5),
        (Limit::BindingsInGroup, 1001),
        (Limit::UniformBuffers, 13),
        (Limit::StorageBuffers, 9),
        (Limit::Buffers, 6),
        (Limit::SampledTextures, 17),
        (Limit::StorageTextures, 5),
        (Limit::Samplers, 17),
        (Limit::BindingArrayElements, 6),
        (Limit::BindingArraySamplers, 3),
        (Limit::UniformBufferSize, 4096),
        (Limit::StorageBufferSize, 4096),
        (Limit::BufferSize, 1 << 20),
        (Limit::ImmediateSize, 80),
        (Limit::VertexBuffers, 9),
        (Limit::VertexAttributes, 17),
        (Limit::InterStageVariables, 17),
        (Limit::ColorAttachments, 3),
        (Limit::WorkgroupMemory, 16400),
        (Limit::WorkgroupInvocations, 258),
        (Limit::WorkgroupX, 257),
        (Limit::WorkgroupY, 257),
        (Limit::WorkgroupZ, 65),
    ] {
        assert_exact(limit, count, &needing(limit, count));
    }
}

#[test]
#[ignore = "needs ray queries and mesh shaders"]
fn wgpu_takes_each_limit_of_rays_and_meshes_and_no_less() {
    let both = wgpu::Features::EXPERIMENTAL_RAY_QUERY | wgpu::Features::EXPERIMENTAL_MESH_SHADER;
    assert!(gpu().device.features().contains(both));
    for (limit, count) in [
        (Limit::AccelerationStructures, 2),
        (Limit::TaskInvocations, 12),
        (Limit::TaskInvocationsAlongAxis, 5),
        (Limit::TaskPayloadSize, 48),
        (Limit::MeshInvocations, 12),
        (Limit::MeshInvocationsAlongAxis, 5),
        (Limit::MeshVertices, 7),
        (Limit::MeshPrimitives, 9),
    ] {
        assert_exact(limit, count, &needing(limit, count));
    }
}

#[test]
fn built_in_values_count_as_inter_stage_variables() {
    let inputs = "front: builtin<'front_facing'>, mask: builtin<'sample_mask'>";
    assert_exact(Limit::InterStageVariables, 18, &varyings(16, ("", ""), inputs));
    let distances = ("clip: builtin<'clip_distances', array<f32, 5>>", "clip: [0, 0, 0, 0, 0]");
    assert_exact(Limit::InterStageVariables, 17, &varyings(15, distances, ""));
}

#[test]
fn the_entries_of_a_stage_count_together_and_stages_apart() {
    let source = reading(8, "storage<f32>", "X") + "declare const extra: storage<vec4>;";
    assert_exact(
        Limit::StorageBuffers,
        9,
        &format!("{source} export const b = compute([1], () => {{ sum = extra.x; }});"),
    );
    let apart = compile(&format!("{source} export const fs = fragment(() => extra);"));
    assert_eq!((apart.reflect().required_limits(), apart.warnings()), (wgpu::Limits::default(), &[][..]));
}

#[test]
fn the_defaults_are_those_of_wgpu() {
    for limit in Limit::ALL {
        assert_eq!(limit.default_value(), limit.get(&wgpu::Limits::default()), "{limit:?}");
    }
}

fn warned_lines(source: &str) -> Vec<usize> {
    let shader = compile(source);
    assert!(
        shader.warnings().iter().all(|warning| matches!(warning.code, Code::LargeWorkgroup | Code::AboveDefaultLimit))
    );
    shader.warnings().iter().map(|warning| shader.sources().location(warning.span).line).collect()
}

#[test]
fn a_warning_starts_just_above_each_default_at_the_line_that_passes_it() {
    for (limit, most, step, lines) in [
        (Limit::BindGroups, 4, 1, &[1][..]),
        (Limit::BindingsInGroup, 1000, 1, &[1]),
        (Limit::UniformBuffers, 12, 1, &[13]),
        (Limit::StorageBuffers, 8, 1, &[9]),
        (Limit::SampledTextures, 16, 1, &[17]),
        (Limit::StorageTextures, 4, 1, &[5]),
        (Limit::Samplers, 16, 1, &[17]),
        (Limit::UniformBufferSize, 64 << 10, 16, &[1]),
        (Limit::StorageBufferSize, 128 << 20, 16, &[1]),
        (Limit::ImmediateSize, 64, 16, &[1]),
        (Limit::VertexAttributes, 16, 1, &[1]),
        (Limit::InterStageVariables, 16, 1, &[17, 34]),
        (Limit::WorkgroupMemory, 16384, 16, &[2]),
        (Limit::WorkgroupInvocations, 256, 2, &[1]),
        (Limit::WorkgroupX, 256, 1, &[1]),
        (Limit::WorkgroupY, 256, 1, &[1]),
        (Limit::WorkgroupZ, 64, 1, &[1]),
    ] {
        assert_eq!(warned_lines(&needing(limit, most)), [0; 0], "{limit:?}");
        assert_eq!(warned_lines(&needing(limit, most + step)), lines, "{limit:?}");
    }
}

#[test]
fn variables_may_take_8192_bytes_and_a_bool_takes_four() {
    for (ty, value) in [("f32", "1"), ("bool", "true")] {
        let local =
            |n| format!("export function f(i: u32) {{\nconst a = array<{ty}, {n}>();\na[i] = {value}; return a[0]; }}");
        let private =
            |n| format!("\nlet a: array<{ty}, {n}>;\nexport const main = compute([1], () => {{ a[0] = {value}; }});");
        assert_eq!([local(2048), private(2048)].map(|source| warned_lines(&source)), [[0; 0]; 2], "{ty}");
        assert_eq!([local(2049), private(2049)].map(|source| warned_lines(&source)), [[2]; 2], "{ty}");
    }
}

#[test]
fn an_override_counts_at_its_default() {
    let shader = compile(
        "const side: override<u32> = 512; let tile: workgroup<array<mat4, typeof side>>;
         export const main = compute([side], () => { tile[0][0].x = 1; });",
    );
    let limits = shader.reflect().required_limits();
    assert_eq!((limits.max_compute_workgroup_size_x, limits.max_compute_workgroup_storage_size), (512, 32768));
}

#[test]
fn immediates_under_default_limits_are_refused_at_their_line() {
    let shader = compile("\ndeclare const gain: immediate<f32>;\nexport const fs = fragment(() => vec4(gain));");
    let reflection = shader.reflect();
    let create =
        |limits| shader.create_module(&headless::Gpu::request(wgpu::Features::IMMEDIATES, limits).unwrap().device);
    let error = create(wgpu::Limits::default()).unwrap_err();
    assert_eq!(only(&error), (2, "`gain` needs 4 bytes of immediates, and the device has none"));
    create(reflection.required_limits()).unwrap();
}

fn slots(source: &str) -> String {
    let shader = compile(source);
    assert_eq!(shader.warnings(), []);
    let slots =
        shader.reflect().resources.into_iter().map(|each| format!("{}@{}.{}", each.name, each.group, each.binding));
    slots.collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_binding_array_leaves_the_group_of_a_uniform() {
    let source = "declare const images: binding_array<texture_2d<f32>, 2>;
        declare const tint: uniform<vec4>;
        declare const filters: binding_array<sampler, 2>;
        declare const out: storage<vec4, 'read_write'>;
        export const main = compute([1], () => {
          out = tint * textureSampleLevel(images[0], filters[1], vec2(0), 0);
        });";
    assert_eq!(slots(source), "tint@0.1 out@0.3 images@1.0 filters@1.1");
    assert_exact(Limit::BindingArrayElements, 4, source);
    let taken = "declare const a: group<1, binding<0, sampler>>; declare const b: group<3, binding<0, sampler>>;";
    assert_eq!(slots(&format!("{source}{taken}")), "tint@0.1 out@0.3 a@1.0 images@2.0 filters@2.1 b@3.0");
    assert_eq!(slots(&source.replace("uniform<", "storage<")), "images@0.0 tint@0.1 filters@0.2 out@0.3");
    let apart = source.replace("uniform<vec4>", "group<1, binding<0, uniform<vec4>>>");
    assert_eq!(slots(&apart), "images@0.0 filters@0.1 out@0.2 tint@1.0");
}
