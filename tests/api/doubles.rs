//! `f64`, as a host sees it. Rust's own doubles are the judge.

use crate::headless;
use crate::kernels::{download, upload};
use crate::variants::bare;
use crate::{compile, gpu, only};
use bytemuck::{bytes_of, cast_slice};
use naga_ts::cpu::{Attribute, Cpu, Draw, Frame};
use naga_ts::emit::{Dialect, Options};
use naga_ts::gpu::{Argument, Kernel, check_pipeline};
use naga_ts::reflect::{Feature, Stage};
use naga_ts::{Code, Float64, Frontend, Shader};
use pollster::block_on;
use serde_json::json;
use wgpu::{BufferUsages, TextureFormat, VertexFormat};

naga_ts_macros::shaders! {
    mod emulated = "tests/api/shaders/doubles.shade.ts";
}

naga_ts_macros::shaders! {
    #[f64(native)]
    mod native = "tests/api/shaders/doubles.shade.ts";
}

const TURN: [[f64; 3]; 3] = [[0.1, 0.2, 0.3], [1.1, 1.2, 1.3], [2.1, 2.2, 2.3]];

fn shader(float64: Float64) -> Shader {
    Frontend::new().float64(float64).compile_file("tests/api/shaders/doubles.shade.ts").unwrap()
}

#[test]
fn reflection_names_doubles_and_is_the_same_in_both_modes() {
    let [ours, theirs] = [Float64::Emulated, Float64::Native].map(|float64| shader(float64).reflect());
    let layouts = ours.structs.iter().filter(|each| each.name.starts_with("Orbit"));
    let fields = |index: usize| -> Vec<_> {
        let fields = &layouts.clone().nth(index).unwrap().fields;
        fields.iter().map(|field| (field.ty.to_string(), field.offset, field.size)).collect()
    };
    let named = |places: [(u32, u32); 5]| -> Vec<_> {
        let names = ["u32", "f64", "vec3f64", "mat3<f64>", "array<f64, 2>"].map(String::from);
        names.into_iter().zip(places).map(|(name, (offset, size))| (name, offset, size)).collect()
    };
    assert_eq!(fields(0), named([(0, 4), (8, 8), (16, 24), (48, 96), (144, 32)]));
    assert_eq!(fields(1), named([(0, 4), (8, 8), (16, 24), (40, 72), (112, 16)]));
    let turn = json!({ "kind": "matrix", "scalar": "f64", "columns": 3, "rows": 3, "stride": 32 });
    assert_eq!(json!(ours.structs[0].fields[3].ty), turn);
    assert!(ours.structs.iter().all(|each| !each.name.contains("f64")));

    assert_eq!(json!([ours.structs, ours.resources]), json!([theirs.structs, theirs.resources]));
    assert_eq!((ours.features, theirs.features), (vec![], vec![Feature::Float64]));
    let features = wgpu::Features::SHADER_F64 | wgpu::Features::SHADER_INT64;
    assert_eq!([emulated::FEATURES, native::FEATURES], [wgpu::Features::empty(), features]);
}

#[test]
fn native_doubles_are_refused_at_their_line_where_there_are_none() {
    let source =
        "declare const x: storage<f64, 'read_write'>; export const main = compute([1], () => {\n x *= 0.1;\n});";
    let (shader, options) = (Frontend::new().float64(Float64::Native).compile(source).unwrap(), &Options::default());
    shader.to_spirv(options).unwrap();
    assert!(shader.to_wgsl(Dialect::Wgpu, options).unwrap().source.contains("bitcast<f64>"));
    for error in [
        shader.to_wgsl(Dialect::Web, options).unwrap_err(),
        shader.to_msl(options).unwrap_err(),
        shader.to_hlsl(options).unwrap_err(),
        shader.to_glsl(naga::ShaderStage::Compute, options).unwrap_err(),
    ] {
        assert_eq!((error.diagnostics()[0].code, only(&error).0), (Code::BackEnd, 2), "{error}");
        assert!(only(&error).1.ends_with("it has no native `f64`"), "{error}");
    }
    assert_eq!(only(&shader.create_module(&bare().device).unwrap_err()), (2, "the device has no native `f64`"));
    compile(source).create_module(&bare().device).unwrap();
}

#[test]
fn bindings_hold_rusts_doubles() {
    let (device, axis, marks) = (&gpu().device, [0.7, 0.8, 0.9], [1e-300, 1e300]);
    let given = upload(&[emulated::Orbit::new(7, 0.1, axis, TURN, marks)]);
    let head = emulated::Kept::new([[0., 0.], [3.3, 0.]], 1);
    let (kept, shader) = (upload(&head.with_items(&[Default::default(); 2])), emulated::Shader::new(device));
    let group = emulated::Group0 { given: given.slice(..), kept: kept.slice(..) }.create(device);
    gpu().compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(emulated::KEEP));
        group.set(pass);
        shader.dispatch(pass, emulated::KEEP, [1; 3]);
    });
    let wanted = emulated::Orbit2::new(7, 0.1 * 3.3, axis, TURN, marks);
    assert_eq!(download::<u8>(&kept), head.with_items(&[Default::default(), wanted]));
}

#[test]
fn a_kernel_takes_and_gives_doubles() {
    let (device, queue) = (&gpu().device, &gpu().queue);
    let (start, by, gain) = ([[0.1, 0.2, 1e200]], [0.7, 0.8, 0.9], 4.);
    let wanted = (gain / 3., start.map(|point| [0, 1, 2].map(|lane| point[lane] * gain + by[lane] + TURN[2][lane])));

    let (mut points, kernel) = (start, emulated::ShiftKernel::new(&emulated::Shader::new(device)).unwrap());
    assert_eq!((block_on(kernel.run(queue, &mut points, by, TURN, gain)).unwrap(), points), wanted);

    let (mut points, kernel) = (start, native::ShiftKernel::new(&native::Shader::new(device)).unwrap());
    assert_eq!((block_on(kernel.run(queue, &mut points, by, TURN, gain)).unwrap(), points), wanted);

    let shader = shader(Float64::Emulated);
    let (mut points, turn) = (start, TURN.map(|[x, y, z]| [x, y, z, 0.]));
    let arguments = [points.as_mut_slice().into(), Argument::value(&by), Argument::value(&turn), gain.into()];
    let result = block_on(Kernel::new(device, &shader, "shift").unwrap().run::<f64>(queue, arguments)).unwrap();
    assert_eq!((result, points), wanted);

    let call = Cpu::new(&shader).call_json("shift", &[json!(start), json!(by), json!(TURN), json!(gain)]).unwrap();
    assert_eq!(json!([call.result, call.arguments[0]]), json!(wanted));
}

#[test]
fn a_vertex_attribute_keeps_every_bit() {
    let (shader, east) = (shader(Float64::Emulated), 1e9 + 0.000_001_2);
    let wanted = [((east * 2. + 0.5 - 2e9) * 1e6) as f32; 4];
    let reflection = shader.reflect();
    let entry = reflection.entries.iter().find(|entry| entry.stage == Stage::Vertex).unwrap();
    let [layout] = &entry.vertex_layouts()[..] else { panic!("not one buffer") };
    let typed = emulated::PLACE.buffers[0].clone().unwrap();
    assert_eq!((layout.stride, &layout.attributes[..]), (typed.array_stride, typed.attributes));
    assert_eq!(
        (layout.stride, layout.attributes[1].offset, layout.attributes[1].format),
        (24, 8, VertexFormat::Uint32x2)
    );

    let (module, targets) = (shader.create_module(&gpu().device).unwrap(), [Some(TextureFormat::Rgba32Float.into())]);
    let fragment = Some(headless::fragment(&module, "paint", &targets));
    let buffers = [Some(typed.clone())];
    let vertex = wgpu::VertexState { buffers: &buffers, ..headless::vertex(&module, "place") };
    let descriptor = headless::pipeline(None, vertex, fragment, None);
    check_pipeline(&shader, &shader, &descriptor).unwrap();
    let stars = gpu().buffer(cast_slice(&[emulated::Star::new(2., east, 0.5); 3]), BufferUsages::VERTEX);
    let (pipeline, target) =
        (gpu().device.create_render_pipeline(&descriptor), gpu().target([1; 2], TextureFormat::Rgba32Float));
    gpu().draw(&[&target], wgpu::Color::BLACK, None, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, stars.slice(..));
        pass.draw(0..3, 0..1);
    });
    assert_eq!(gpu().read_texture(&target).unwrap(), bytes_of(&wanted));

    let attributes = (0..).zip([2., east, 0.5].map(|value| Attribute::PerInstance(vec![[value; 4]]))).collect();
    let mut frame = Frame::new([1; 2], 1, [0.; 4]);
    Cpu::new(&shader).draw(&Draw { vertex: Some("place"), attributes, ..Draw::new("paint") }, &mut frame).unwrap();
    assert_eq!(frame.colors()[0], [wanted]);

    // Neither half of a double will do, nor wgpu's own format, which a shader reads as a native one.
    for format in [VertexFormat::Uint32, VertexFormat::Float64] {
        let (mut attributes, mut descriptor) = (typed.attributes.to_vec(), descriptor.clone());
        attributes[1].format = format;
        let buffers = [Some(wgpu::VertexBufferLayout { attributes: &attributes, ..typed.clone() })];
        descriptor.vertex.buffers = &buffers;
        assert!(check_pipeline(&shader, &shader, &descriptor).unwrap_err().to_string().contains("`Uint32x2`"));
    }
}

#[test]
fn calls_on_the_cpu_carry_whole_doubles() {
    let source = "export const ratio = (a: f64, b: f64) => a / b;
        export const parts = (v: vec3f64, m: mat2<f64>, x?: f64) => ({ v: v.zy, m: transpose(m), x });";
    for float64 in [Float64::Emulated, Float64::Native] {
        let shader = Frontend::new().float64(float64).compile(source).unwrap();
        let cpu = Cpu::new(&shader);
        for (a, b) in [(0.1, 3.), (1e-300, 1e20), (-0., 1.), (f64::MAX, 1.5)] {
            assert_eq!(cpu.call::<f64>("ratio", (a, b)).unwrap().to_bits(), f64::to_bits(a / b));
        }
        let ratio = |a, b| cpu.call_json("ratio", &[a, b]).map(|call| call.result);
        assert_eq!(ratio(json!(-1), json!(0)).unwrap(), "-inf");
        assert_eq!(ratio(json!("inf"), json!("inf")).unwrap(), "NaN");
        assert!(ratio(json!([0, 1]), json!(1)).unwrap_err().to_string().contains("expected a `f64`, found `[0,1]`"));

        let parts = |v| cpu.call_json("parts", &[v, json!([[0.1, 0.2], [0.3, 0.4]]), json!(1e200)]);
        let wanted = json!({ "v": [0.3, 0.2], "m": [[0.1, 0.3], [0.2, 0.4]], "x": 1e200 });
        assert_eq!(parts(json!([0.1, 0.2, 0.3])).unwrap().result, wanted);
        assert!(parts(json!([0.1, 0.2])).unwrap_err().to_string().contains("expected an array of 3"));
    }
}

#[test]
fn only_the_authors_loops_count_towards_the_step_limit() {
    let shader = compile(
        "export function settle(x: f64, trips: u32) {
           for (let i: u32 = 0; i < trips; i++) x = sqrt(x / 3 + sin(x) % 0.7 + 1);
           return x;
         }",
    );
    let mut cpu = Cpu::new(&shader);
    cpu.step_limit = 10;
    cpu.call::<f64>("settle", (2., 9)).unwrap();
    assert_eq!(only(&cpu.call::<f64>("settle", (2., 11)).unwrap_err()).0, 2);
}

/// Each pixel of a row of 512 has an orbit of its own, and it is that of Rust's doubles.
#[test]
fn the_deep_zoom_is_sharp() {
    let shader = Frontend::new().compile_file("examples/shaders/deep-zoom.shade.ts").unwrap();
    let count = |uv: [f32; 2]| {
        let [re, im] = [-1.770_468_823_463_456_5, 0.004_702_973_441_030_409];
        let [re, im] = [re + f64::from((uv[0] - 0.5) * 1e-12), im + f64::from((uv[1] - 0.5) * 1e-12)];
        let orbit = std::iter::successors(Some([re, im]), |[x, y]| Some([(x + y) * (x - y) + re, (x + x) * y + im]));
        let (trips, size) = (1..1500).zip(orbit.map(|[x, y]| x.hypot(y))).find(|(_, size)| *size > 256.).unwrap();
        f64::from(trips) - size.log2().log2()
    };
    let (cpu, mut last) = (Cpu::new(&shader), 0.);
    for pixel in 100..116 {
        let uv = [(pixel as f32 + 0.5) / 512., 0.25];
        let ours = cpu.call_json("escape", &[json!(uv)]).unwrap().result["count"].as_f64().unwrap();
        assert!((ours - count(uv)).abs() < 1e-3 && (ours - last).abs() > 1e-2, "{ours} after {last} at {pixel}");
        last = ours;
    }
}
