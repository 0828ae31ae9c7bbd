//! Compares each builtin that computes, on the CPU and on the GPU, over seeded inputs.

use crate::case::Case;
use crate::{Result, cpu, device};
use naga_ts::Frontend;

const LANES: usize = 32;

/// The calls to try for a row of the reference. Those with types that do not fit do not compile.
fn calls(signature: &str) -> Vec<String> {
    let (name, rest) = signature.split_once('(').unwrap_or_default();
    let count = rest.split_once("):").unwrap_or_default().0.matches(':').count();
    let floats = ["a.x", "a.xy", "a.xyz", "a", "mat3(a.xyz, a.wzx, a.ywz)"].map(String::from);
    let integers = ["u32", "i32"]
        .map(|ty| format!("bitcast<{ty}>(a.x * 12345.678)"))
        .into_iter()
        .chain(["u", "i"].map(|suffix| format!("vec4{suffix}(a * 300)")));
    let nth = |shape: &str, index: usize| match (name, index) {
        ("ldexp", 1) => "i32(b.x * 9)".to_owned(),
        ("refract", 2) => "c.x".to_owned(),
        ("select", 2) => "c.x > 0.5".to_owned(),
        ("clamp" | "smoothstep", 1) => format!("{} * 0 + 1", shape.replace("a.", "b.").replace("(a ", "(b ")),
        ("extractBits", 1..) | ("insertBits", 2..) => format!("u32(b[{index}] * 15)"),
        ("all" | "any", _) => "a > vec4(0.3)".to_owned(),
        ("acosh" | "Math.acosh", _) => format!("abs({shape}) + 1.1"),
        ("Math.pow", 0) => format!("abs({shape})"),
        ("pow" | "sqrt" | "inverseSqrt" | "log" | "log2" | "log10" | "clamp" | "smoothstep", 0) => {
            format!("abs({shape}) % 1")
        }
        _ if shape == "a" => ["a", "b", "c", "a"][index].to_owned(),
        _ => shape.replace("a.", ["a.", "b.", "c.", "a."][index]).replace("(a ", ["(a ", "(b ", "(c ", "(a "][index]),
    };
    let field = match name {
        "frexp" | "modf" => ".fract",
        _ => "",
    };
    floats
        .into_iter()
        .chain(integers)
        .map(|shape| {
            format!("{name}({}){field}", (0..count).map(|index| nth(&shape, index)).collect::<Vec<_>>().join(", "))
        })
        .collect()
}

/// A statement for each way of making one number of a result. Integers keep every bit.
fn statements(call: &str) -> [String; 5] {
    // A bit operator would take a float too, and `reverseBits` does not.
    let mixed = |value: String| format!("f32((reverseBits({value}) ^ (reverseBits({value}) >> 16)) & 0xffff)");
    [
        mixed(call.to_owned()),
        mixed(format!("({call}).w ^ ({call}).x")),
        format!("f32({call})"),
        format!("dot(vec2(({call}).yx), vec2(1, 3))"),
        format!("({call})[1].x"),
    ]
}

pub fn run() -> Result {
    let mut random = fastrand::Rng::with_seed(crate::setting("SEED", 1)?);
    let inputs: Vec<_> = (0..LANES * 12).map(|_| (random.f32() * 1.9 - 0.95).to_string()).collect();
    let program = |value: &str| {
        format!(
            "// out: 0\n// bind 1 f32: {}\ndeclare const out: storage<f32[], \"read_write\">; declare const given: storage<vec4[]>;
             @compute([{LANES}]) export function main(@builtin(\"local_invocation_index\") i: u32) {{
               const [a, b, c] = [given[3 * i], given[3 * i + 1], given[3 * i + 2]]; out[i] = {value}; }}",
            inputs.join(" ")
        )
    };
    // These depend on other invocations, on memory or on the driver; the cases run them.
    let is_elsewhere = |name: &str| {
        ["dpd", "fwidth", "atomic", "subgroup", "texture", "workgroup", "storage", "arrayLength", "random", "bitcast"]
            .iter()
            .chain(&["quad", "rayQuery", "getCommitted", "getCandidate"])
            .any(|start| name.starts_with(start))
    };
    let (reference, mut failures) = (naga_ts::editor::builtin_reference(), Vec::new());
    for signature in
        reference.lines().filter_map(|row| row.strip_prefix("| `")).filter(|signature| !is_elsewhere(signature))
    {
        let compile = |value: String| Some((Frontend::new().compile(&program(&value)).ok()?, value));
        let compiled: Vec<_> =
            calls(signature).iter().filter_map(|call| statements(call).into_iter().find_map(compile)).collect();
        assert!(!compiled.is_empty(), "no call of {signature} compiles");
        for (shader, value) in compiled {
            let case = Case::parse(&program(&value))?;
            let (ours, theirs) = (
                cpu::run(&case, &shader)?.out,
                device::run(&case, &shader, &*shader.create_module(&device::gpu().device)?, None)?.out,
            );
            let floats = |bytes: &[u8]| bytemuck::pod_collect_to_vec::<u8, f32>(&bytes[..4 * LANES]);
            // WGSL lets `asin` and `acos` be off by about this much.
            let differs = |(a, b): &(f32, f32)| {
                !(a.is_nan() && b.is_nan()
                    || (a - b).abs() <= 2e-3 * if b.fract() == 0. { 1. } else { b.abs().max(1.) })
            };
            failures.extend(
                floats(&ours)
                    .into_iter()
                    .zip(floats(&theirs))
                    .find(differs)
                    .map(|(ours, theirs)| format!("{value}: {ours} on the CPU, {theirs} on the GPU")),
            );
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}
