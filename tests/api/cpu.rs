//! What the cases cannot show of the CPU executor: calls, faults and filtering.

use crate::{compile, gpu, headless, only};
use naga_ts::cpu::{Address, Attribute, Compare, Cpu, Draw, Filter, Frame, Sampler, Texture};
use serde_json::json;

#[test]
fn calls_convert_values_and_report_writes_and_discards() {
    let shader = compile(
        "interface Hit { t: f32; inside: bool }
         export function trace(m: mat2, v: vec2, limit?: f32): Hit | undefined {
           const t = (m * v).y; return t < (limit ?? 9) ? { t, inside: true } : undefined; }
         export function bump(hit: Hit): [f32, u32] {
           hit.t += 1; if (hit.inside) discard; return [hit.t, 4294967295]; }",
    );
    let cpu = Cpu::new(&shader);
    let trace = |limit: Option<f32>| cpu.call::<serde_json::Value>("trace", ([[1, 2], [3, 4]], [1, 1], limit)).unwrap();
    assert_eq!((trace(None), trace(Some(2.))), (json!({ "t": 6., "inside": true }), json!(null)));
    let call = cpu.call_json("bump", &[json!({ "t": 1, "inside": true })]).unwrap();
    assert_eq!((call.result, &call.arguments[0]["t"], call.discarded), (json!([2., u32::MAX]), &json!(2.), true));
    assert!(cpu.call_json("bump", &[json!({ "t": 1 })]).unwrap_err().to_string().contains("`inside` is missing"));
}

#[test]
fn a_struct_is_no_optional_or_tuple_whatever_its_fields_are_called() {
    let shader = compile(
        "interface Maybe { value: f32; present: bool; is_null: bool }
         interface Pair { item0: u32; item1: u32 }
         export const maybe = (x: Maybe): Maybe => x;
         export const pair = (x: Pair): Pair => x;",
    );
    let cpu = Cpu::new(&shader);
    let maybe = json!({ "value": 1.5, "present": false, "is_null": false });
    for (name, value) in [("maybe", maybe), ("pair", json!({ "item0": 1, "item1": 2 }))] {
        assert_eq!(cpu.call::<serde_json::Value>(name, (&value,)).unwrap(), value);
    }
}

#[test]
fn an_optional_may_have_padding() {
    let shader = compile("class Wide { @align(32) x: u32 } export const same = (wide?: Wide) => wide;");
    for value in [json!({ "x": 7 }), json!(null)] {
        assert_eq!(Cpu::new(&shader).call::<serde_json::Value>("same", (&value,)).unwrap(), value);
    }
}

#[test]
fn an_index_out_of_range_is_shown_with_its_invocation() {
    let shader = compile(
        "declare const xs: storage<f32[], \"read_write\">;\n\
         @compute([4]) export function main(@builtin(\"global_invocation_id\") id: vec3u) {\n xs[id.x] = 1; }",
    );
    let mut cpu = Cpu::new(&shader);
    assert_eq!(only(&cpu.dispatch("main", [1; 3]).unwrap_err()), (1, "the buffer `xs` is used, and has not been set"));
    cpu.set_buffer("xs", &[0; 24]).unwrap();
    assert_eq!(
        only(&cpu.dispatch("main", [2, 1, 1]).unwrap_err()),
        (3, "the index 6 is out of range for a length of 6, in invocation [6, 0, 0]")
    );
}

#[test]
fn what_javascript_would_get_right_or_refuse_is_reported_at_its_line() {
    let shader = compile(
        "enum Side { Left, Right }
         const TABLE = [1.5, 2.5];
         export function grows(n: f32) { let i = 1; while (n-- > 0) i *= 3; return TABLE[i % 2]; }
         export function divides(n: f32) { return TABLE[7 % (n | 0) & 1]; }
         export function indexes(n: f32) { return TABLE[n]; }
         export function roots(n: f32) { return n ** 0.5; }
         export function inverts(n: f32) { return n ** -1; }
         export function claims(n: f32) { return (n > 0 ? n : undefined)!; }
         export function turns(side: Side) { switch (side) { case Side.Left: return 1; case Side.Right: return 2; } }",
    );
    let cpu = Cpu::new(&shader);
    let calls = [
        ("grows", 3., 30., "overflows"),
        ("divides", 2., 0., "divisor is zero"),
        ("indexes", 1., 0.5, "is a fraction"),
        ("roots", 4., -4., "no finite number"),
        ("inverts", 4., 0., "no finite number"),
        ("claims", 1., 0., "is absent"),
        ("turns", 1., 2., "its enum lacks"),
    ];
    for (line, (name, good, bad, reason)) in (3..).zip(calls) {
        cpu.call_json(name, &[json!(good)]).unwrap();
        let error = cpu.call_json(name, &[json!(bad)]).unwrap_err();
        assert!(matches!(only(&error), (at, message) if at == line && message.contains(reason)), "{name}: {error}");
    }
}

#[test]
fn an_inferred_result_has_a_type_that_holds_it() {
    let shader = compile(
        "declare const xs: storage<f32[]>;
         export const last = () => xs.length - 1;
         export const found = () => xs.indexOf(9);
         export function first() { for (let i = 0; i < xs.length; i++) if (xs[i] > 9) return i; return -1; }
         export function factorial() { let f = 1; for (let i = 1; i <= xs[0]; i++) f *= i; return f; }",
    );
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("xs", bytemuck::cast_slice(&[8f32, 0.])).unwrap();
    let results = ["last", "found", "first", "factorial"].map(|name| cpu.call_json(name, &[]).unwrap().result);
    assert_eq!(results, [json!(1), json!(-1), json!(-1), json!(40320.)]);
}

#[test]
fn a_race_is_reported_unless_a_barrier_parts_it() {
    let run = |between: &str| {
        let source = format!(
            "let tile: workgroup<array<u32, 4>>; let sink: u32 = 0;\n\
             @compute([4]) export function main(@builtin(\"local_invocation_index\") i: u32) {{ tile[i] = i; \
             {between}\n sink = tile[3 - i]; }}"
        );
        Cpu::new(&compile(&source)).dispatch("main", [1; 3])
    };
    run("workgroupBarrier();").unwrap();
    let message = "a race: this reads workgroup memory that local invocation 3 wrote since the last barrier, \
        in invocation [0, 0, 0]";
    assert_eq!(only(&run("").unwrap_err()), (3, message));
}

#[test]
fn the_step_limit_ends_a_loop_and_can_be_raised() {
    let shader = compile("export function spin(n: u32): u32 { let i: u32 = 0;\n while (i !== n) i += 2; return i; }");
    let mut cpu = Cpu::new(&shader);
    cpu.step_limit = 100;
    assert_eq!(
        only(&cpu.call::<u32>("spin", (400,)).unwrap_err()),
        (2, "this loop is still running at the step limit, in `spin(400)`")
    );
    cpu.step_limit = 1000;
    assert_eq!(cpu.call::<u32>("spin", (400,)).unwrap(), 400);
}

#[test]
fn multisampling_is_refused_by_name() {
    let shader = compile(
        "declare const image: texture_multisampled_2d<f32>;\n\
         @fragment export function fs(): vec4 { return textureLoad(image, vec2i(0), 0); }",
    );
    assert_eq!(
        only(&Cpu::new(&shader).draw(&Draw::new("fs"), &mut Frame::new([2; 2], 1, [0.; 4])).unwrap_err()),
        (1, "the CPU executor has no multisampling")
    );
}

#[test]
fn derivatives_choose_the_mip_level() {
    let shader = compile(
        "declare const image: texture_2d<f32>; declare const near: sampler; const zoom: override<f32> = 1;\n\
         @fragment export function fs(@location(0) uv: vec2): vec4 { return textureSample(image, near, uv * zoom); }",
    );
    let mut cpu = Cpu::new(&shader);
    cpu.set_texture("image", Texture::new([4, 4, 1], |[x, ..]| [x as f32; 4]).with_mipmaps()).unwrap();
    let first_pixel = |zoom: f32| {
        let mut frame = Frame::new([4; 2], 1, [0.; 4]);
        cpu.set_override("zoom", zoom).and_then(|()| cpu.draw(&Draw::new("fs"), &mut frame)).unwrap();
        frame.colors()[0][0][0]
    };
    assert_eq!([1., 2., 4.].map(first_pixel), [0., 0.5, 1.5]);
}

/// Textured triangles in perspective, one with a corner behind the eye, cutting through each other.
#[test]
fn triangles_match_the_gpu() {
    let shader = compile(
        "declare const image: texture_2d<f32>; declare const smooth: sampler;
         class V { @builtin(\"position\") p: vec4; @location(0) uv: vec2; @location(1) id: u32 }
         @vertex export function vs(@location(0) p: vec4, @builtin(\"vertex_index\") id: u32): V {
           return { p, uv: p.xy * 1.5, id }; }
         @fragment export function fs(v: V, @builtin(\"front_facing\") front: bool): vec4 {
           return vec4(textureSample(image, smooth, v.uv).xy, f32(v.id) / 9, front ? 1 : 0.5); }",
    );
    let corners = [
        [-0.9, -0.8, 0.1, 1.],
        [1.7, -1., 1.8, 2.],
        [0.1, 2.5, 1., 3.],
        [-0.7, 0.8, 0.6, 1.],
        [0.9, 0.6, 0.1, 1.],
        [0., -0.9, 0.4, 1.],
        [-1., 0.1, 0.7, 1.],
        [-0.8, -0.9, 0.7, 1.],
        [-0.5, -1., -0.4, -0.2f32],
    ];
    let (gpu, rgba): (_, Vec<u8>) = (gpu(), (0..64u8).map(|byte| byte.wrapping_mul(37)).collect());
    let (module, layout, targets) = (
        shader.create_module(&gpu.device).unwrap(),
        shader.reflect().entries[0].vertex_layouts(),
        [Some(wgpu::TextureFormat::Rgba8Unorm.into())],
    );
    let vertex =
        wgpu::VertexState { buffers: &[Some(layout[0].buffer(Default::default()))], ..headless::vertex(&module, "vs") };
    let pipeline = gpu.device.create_render_pipeline(&headless::pipeline(
        None,
        vertex,
        Some(headless::fragment(&module, "fs", &targets)),
        Some(wgpu::TextureFormat::Depth32Float),
    ));
    let linear = wgpu::FilterMode::Linear;
    let smooth = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::MirrorRepeat,
        ..Default::default()
    });
    let group = gpu.bind(
        &pipeline.get_bind_group_layout(0),
        &[wgpu::BindingResource::TextureView(&gpu.image([4; 2], &rgba)), wgpu::BindingResource::Sampler(&smooth)],
    );
    let [color, depth] =
        [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Depth32Float].map(|format| gpu.target([99, 67], format));
    gpu.draw(&[&color], wgpu::Color::TRANSPARENT, Some(&depth), |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, gpu.buffer(bytemuck::cast_slice(&corners), wgpu::BufferUsages::VERTEX).slice(..));
        pass.draw(0..9, 0..1);
    });

    let (mut cpu, mut frame) = (Cpu::new(&shader), Frame::new([99, 67], 1, [0.; 4]));
    cpu.set_texture("image", Texture::from_rgba8([4; 2], &rgba).unwrap()).unwrap();
    cpu.set_sampler(
        "smooth",
        Sampler {
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            address: [Address::Repeat, Address::MirrorRepeat, Address::Repeat],
            ..Sampler::default()
        },
    )
    .unwrap();
    let attributes = [(0, Attribute::PerVertex(corners.map(|corner| corner.map(f64::from)).into()))].into();
    cpu.draw(
        &Draw { vertex: Some("vs"), vertices: 0..9, attributes, depth_test: Compare::Less, ..Draw::new("fs") },
        &mut frame,
    )
    .unwrap();

    let (ours, theirs) = (frame.to_rgba8(), gpu.read_texture(&color).unwrap());
    let wrong =
        ours.chunks(4).zip(theirs.chunks(4)).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
    assert!(
        wrong * 200 <= 99 * 67 && theirs.chunks(4).filter(|pixel| pixel[3] > 0).count() > 2000,
        "{wrong} pixels differ"
    );
}

#[test]
fn a_draw_blends_with_the_target() {
    let shader = compile("@fragment export function fs(): vec4 { return vec4(1, 2, 3, 4); }");
    let mut frame = Frame::new([1, 1], 1, [10.; 4]);
    let blend = |new: [f32; 4], old: [f32; 4]| std::array::from_fn(|channel| old[channel] - new[channel]);
    Cpu::new(&shader).draw(&Draw { blend, ..Draw::new("fs") }, &mut frame).unwrap();
    assert_eq!(frame.colors(), [[[9., 8., 7., 6.]]]);
}
