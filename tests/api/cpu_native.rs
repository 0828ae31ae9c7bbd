//! wgpu's native features on the CPU executor: each runs, or is refused by name.

use crate::{compile, only};
use naga_ts::cpu::{Compare, Cpu, Draw, Frame, Texture};
use serde_json::json;

fn read<T: bytemuck::Pod>(cpu: &Cpu, name: &str) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&cpu.buffer(name).unwrap())
}

#[test]
fn long_integers_keep_every_bit_in_calls() {
    let shader = compile(
        "export const next = (x: u64, by?: vec2<i64>, small?: i16) => ({ x: x + 1, by: by ?? vec2<i64>(-1), small });
         export const pick = (i: u64) => [1.5, 2.5][u32(i)];",
    );
    let cpu = Cpu::new(&shader);
    let next = |x| cpu.call_json("next", &[x, json!(null), json!(-32768)]).map(|call| call.result);
    let wanted = json!({ "x": u64::MAX, "by": [-1, -1], "small": -32768 });
    assert_eq!(next(json!(u64::MAX - 1)).unwrap(), wanted);
    assert_eq!(next(json!("18446744073709551614")).unwrap(), wanted);
    for wrong in [json!(-1), json!(1e18), json!(0.5), json!("18446744073709551616")] {
        assert!(next(wrong).unwrap_err().to_string().contains("expected an integer from 0 to"));
    }
    assert_eq!(cpu.call::<f32>("pick", (1,)).unwrap(), 2.5);
}

#[test]
fn other_widths_live_in_every_memory() {
    let shader = compile(
        r#"interface Cell { small: vec3<i16>; tag: u16; long: vec2<i64> }
           declare const first: uniform<Cell>;
           declare const cells: storage<Cell[], "read_write">;
           let shared: workgroup<array<Cell, 2>>;
           let own: array<i64, 2> = [-5, 0x100000000];
           export const main = compute([2], (i: builtin<"local_invocation_index">) => {
             shared[i] = first;
             shared[i].small[i] -= 3;
             shared[i].long[i] += own[i];
             workgroupBarrier();
             cells[i] = shared[1 - i];
           });"#,
    );
    let cell =
        |small: [i16; 4], long: [i64; 2]| [bytemuck::bytes_of(&small), &[0; 8], bytemuck::bytes_of(&long)].concat();
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("first", &cell([1, -32767, 3, -1], [2, -1])).unwrap();
    cpu.set_buffer("cells", &[0; 64]).unwrap();
    cpu.dispatch("main", [1; 3]).unwrap();
    let wanted = [cell([1, 32766, 3, -1], [2, 0xffff_ffff]), cell([-2, -32767, 3, -1], [-3, -1])];
    assert_eq!(cpu.buffer("cells").unwrap(), wanted.concat());
}

#[test]
fn atomics_of_64_bits_floats_and_texels_lose_no_update() {
    let shader = compile(
        r#"declare const longs: storage<{ sum: atomic<u64>; least: atomic<i64>; won: atomic<u64>; seen: u64 }, "read_write">;
           declare const float: storage<atomic<f32>, "read_write">;
           declare const counts: texture_storage_2d<"r32sint", "atomic">;
           declare const depths: texture_storage_2d<"r64uint", "atomic">;
           let local: workgroup<atomic<u64>>;
           export const main = compute([8], (id: builtin<"global_invocation_id">) => {
             atomicAdd(longs.sum, 0xffffffff);
             atomicMin(longs.least, -(i64(id.x) << 33));
             if (atomicCompareExchangeWeak(longs.won, 0, 0x100000000).exchanged) atomicAdd(longs.won, 1);
             atomicSub(float, 0.5);
             textureAtomicMin(counts, vec2i(0), -i32(id.x));
             textureAtomicMax(depths, vec2i(0), (u64(id.x) << 32) | u64(5000 - id.x));
             atomicAdd(local, 0x80000000);
             const total = workgroupUniformLoad(local);
             if (id.x === 0) longs.seen = total;
           });"#,
    );
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("longs", &[0; 32]).unwrap();
    cpu.set_buffer("float", &[0; 4]).unwrap();
    for name in ["counts", "depths"] {
        cpu.set_texture(name, Texture::of_integers([1; 3], |_| [0; 4])).unwrap();
    }
    cpu.dispatch("main", [500, 1, 1]).unwrap();
    assert_eq!(read::<i64>(&cpu, "longs"), [4000 * 0xffff_ffff, -3999 << 33, 0x1_0000_0001, 1 << 34]);
    assert_eq!(read::<f32>(&cpu, "float"), [-2000.]);
    let texel = |name| cpu.texture(name).unwrap().integers([0; 3]).unwrap();
    assert_eq!((texel("counts")[0].cast_signed(), texel("depths")), (-3999, [1001, 3999, 0, 0]));
}

#[test]
fn overrides_follow_those_that_they_derive_from() {
    let shader = compile(
        r#"declare const size: override<u32, { required: true, id: 7 }>;
           const tile: override<u32> = 12 / size;
           declare const out: storage<u32[], "read_write">;
           let shared: workgroup<array<u32, tile>>;
           let start: u32 = tile + size;
           export const main = compute([size * 2], () => { out[0] = shared.length + shared[0]; out[1] = start; });
           export const plain = () => 1.5;"#,
    );
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("out", &[0; 8]).unwrap();
    assert_eq!(cpu.call::<f32>("plain", ()).unwrap(), 1.5);
    let error = cpu.dispatch("main", [1; 3]).unwrap_err();
    assert_eq!(only(&error), (1, "the override `size` is used, and has not been set"));
    for (name, value, wanted) in [("size", 3, [4, 7]), ("7", 2, [6, 8]), ("tile", 1, [1, 3])] {
        cpu.set_override(name, value).unwrap();
        cpu.dispatch("main", [1; 3]).unwrap();
        assert_eq!(read::<u32>(&cpu, "out"), wanted);
    }
    cpu.set_override("tile", 0).unwrap();
    assert_eq!(only(&cpu.dispatch("main", [1; 3]).unwrap_err()), (4, "the overrides give this array a length of 0"));
}

#[test]
fn fragments_have_quads_weights_and_an_early_depth_test() {
    let shader = compile(
        r#"export const quads = fragment((at: builtin<"position">) => {
             const n = floor(at.x) + 2 * floor(at.y);
             return vec4(quadSwapX(n), quadSwapY(n), quadSwapDiagonal(n), quadBroadcast(n, 2));
           });
           export const vs = vertex((i: builtin<"vertex_index">, draw: builtin<"draw_index">, view: builtin<"view_index">) =>
             vec4(f32(i & 1) * 4 - 1, 1 - f32(i >> 1) * 4, 0.25 + f32(draw + view), 1));
           export const weights = fragment((weights: builtin<"barycentric">) => vec4(weights, 1));
           export const early = fragment(() => { discard; return vec4(1); }, { early_depth_test: "force" });"#,
    );
    let draw = |fragment| {
        let mut frame = Frame::new([2, 2], 1, [0.; 4]);
        let draw = Draw { vertex: Some("vs"), instances: 3..4, depth_test: Compare::Less, ..Draw::new(fragment) };
        Cpu::new(&shader).draw(&draw, &mut frame).unwrap();
        (frame.colors()[0][1], frame.depths()[1])
    };
    assert_eq!(draw("quads"), ([0., 3., 2., 2.], 0.25));
    assert_eq!(draw("weights"), ([0.5, 0.375, 0.125, 1.], 0.25));
    assert_eq!(draw("early"), ([0.; 4], 0.25));
}

#[test]
fn what_cannot_run_is_named_and_hinders_nothing_else() {
    let shader = compile(
        r#"declare const scene: acceleration_structure;
           declare const video: texture_external;
           declare const meshes: group<1, binding<0, storage<binding_array<{ x: f32 }, 2>>>>;
           let payload: task_payload<f32>;
           export const ray = () => !traceRay(scene, vec3(0), vec3(1));
           export const frame = () => textureLoad(video, vec2u(0));
           export const first = () => meshes[0].x;
           export const ts = task([1], () => { payload = 1; return vec3u(1); }, { payload });
           export const swap = compute([4], () => { _ = quadSwapX(1.0); });
           export const fs = fragment((xs: location<0, array<f32, 3>, { interpolate: "per_vertex" }>) => vec4(xs[0]));
           export const fine = compute([4], () => { subgroupBarrier(); });"#,
    );
    let cpu = Cpu::new(&shader);
    let call = |name| cpu.call_json(name, &[]).map(drop);
    for (result, line, what) in [
        (call("ray"), 1, "ray queries"),
        (call("frame"), 2, "external textures"),
        (call("first"), 3, "binding arrays"),
        (cpu.dispatch("ts", [1; 3]), 8, "mesh or task entries"),
        (cpu.dispatch("swap", [1; 3]), 9, "quad operations outside a draw, in invocation [0, 0, 0]"),
        (cpu.draw(&Draw::new("fs"), &mut Frame::new([1, 1], 1, [0.; 4])), 10, "per-vertex inputs"),
    ] {
        assert_eq!(only(&result.unwrap_err()), (line, &*format!("the CPU executor has no {what}")));
    }
    cpu.dispatch("fine", [1; 3]).unwrap();
}
