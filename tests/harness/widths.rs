//! Compares the integers of 64 and 16 bits on the GPU, on the CPU and as constants, over seeded edge values.

use crate::case::Case;
use crate::{Result, cpu, device};
use naga_ts::Frontend;

const LANES: usize = 48;

/// `a` and `b` are of the type `T`, `d` is `b` made a divisor that WGSL allows, and `n` and `m` are `u32`.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "a + b", "a - b", "a * b", "a / d", "a % d", "a & b", "a | b", "a ^ b", "~a", "a << n", "a >> n", "a >>> n",
    "a < b", "a <= b", "a > b", "a >= b", "a === b", "a !== b", "bool(a)", "T(a < b)",
    "abs(a)", "min(a, b)", "max(a, b)", "clamp(a, min(b, d), max(b, d))", "select(a, b, n > m)",
    "countOneBits(a)", "countLeadingZeros(a)", "countTrailingZeros(a)", "reverseBits(a)",
    "firstLeadingBit(a)", "firstTrailingBit(a)", "extractBits(a, n, m)", "insertBits(a, b, n, m)",
    "u16(a)", "i16(a)", "u32(a)", "i32(a)", "i64(a)", "T(n)", "T(i32(n) - 40)", "T(~n)", "T(f32(n) * 400.5)", "bitcast<u32>(f32(a))",
    "dot(vec2<T>(a, b), vec2<T>(b, d))", "(vec3<T>(a, b, d) * a).zyx.y", "max(vec2<T>(a, d), vec2<T>(b)).y",
    "select(vec2<T>(a), vec2<T>(b, d), vec2b(n > m, n <= m)).y", "(vec2<T>(b, a) >> vec2u(m, n)).y",
];

fn expressions(ty: &str) -> Vec<String> {
    let signed: &[_] = if ty.starts_with('i') { &["-a", "sign(a)", "T(f32(n) * -400.5)"] } else { &[] };
    let sized: &[_] = match ty.ends_with("64") {
        true => &["bitcast<vec2u>(a).y", "bitcast<T>(vec2u(n, m))", "bitcast<vec4<i16>>(a).z", "T(f32(n) * 1e17)"],
        false => &["bitcast<u32>(vec2<T>(a, b))", "bitcast<vec2<T>>(n * 0x1234567).y", "bitcast<T>(f16(n))"],
    };
    let typed = |text: &&str| text.replace("T(", &format!("{ty}(")).replace("<T>", &format!("<{ty}>"));
    EXPRESSIONS.iter().chain(signed).chain(sized).map(typed).collect()
}

/// Whether the compiler can compute this for a module constant.
fn is_folded(expression: &str) -> bool {
    !["first", "extractBits", "insertBits", "bitcast"].iter().any(|start| expression.starts_with(start))
}

/// A function of two `u64` that gives the value of each chosen expression, and an entry with this `statement`.
fn program(ty: &str, is_chosen: fn(&str) -> bool, declarations: &str, statement: &str) -> String {
    let value = |expression: &String| if is_chosen(expression) { format!("u64({expression})") } else { "0".into() };
    let values: Vec<_> = expressions(ty).iter().map(value).collect();
    format!(
        "declare const out: storage<array<u64, {count}>[], \"read_write\">;
         declare const given: storage<vec2<u64>[]>;
         function all(x: u64, y: u64): array<u64, {count}> {{
           const [a, b, n, m] = [{ty}(x), {ty}(y), u32(y % 71), u32(x % 67)];
           const d = b === 0 || ~b === 0 ? {ty}(7) : b;
           return [{}];
         }}
         {declarations}
         export const main = compute([{LANES}], (i: builtin<\"local_invocation_index\">) => {{ {statement} }});",
        values.join(", "),
        count = values.len(),
    )
}

pub fn run() -> Result {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(crate::setting("SEED", 1)?), Vec::new());
    let mut edge = || match random.u8(..4) {
        0 => random.u64(..),
        1 => (1u64 << random.u32(..64)).wrapping_neg(),
        _ => [0u64, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 53, 1 << 63][random.usize(..7)]
            .wrapping_add_signed(random.i64(-1..=1)),
    };
    for ty in ["u64", "i64", "u16", "i16"] {
        let (expressions, inputs): (_, [[u64; 2]; LANES]) =
            (expressions(ty), std::array::from_fn(|_| [edge(), edge()]));
        let words: Vec<_> = bytemuck::cast_slice::<_, u32>(&inputs).iter().map(u32::to_string).collect();
        let (count, zeros) = (expressions.len(), " 0".repeat(2 * LANES * expressions.len()));
        let case = Case::parse(&format!("// out: 0\n// bind 0 u32:{zeros}\n// bind 1 u32: {}\n", words.join(" ")))?;
        let running = Frontend::new().compile(&program(ty, |_| true, "", "out[i] = all(given[i].x, given[i].y);"))?;
        let calls: Vec<_> = inputs.iter().map(|[x, y]| format!("all({x}n, {y}n)")).collect();
        let table = format!("const TABLE = [{}];", calls.join(", "));
        let folded = Frontend::new().compile(&program(ty, is_folded, &table, "out[i] = TABLE[i];"))?;

        let longs = |bytes: Vec<u8>| bytemuck::pod_collect_to_vec::<u8, u64>(&bytes[..8 * LANES * count]);
        let module = running.create_module(&device::gpu().device)?;
        let wanted = longs(device::run(&case, &running, &module, None)?.out);
        for (shader, has_all, place) in [(&running, true, "on the CPU"), (&folded, false, "as a constant")] {
            let found = longs(cpu::run(&case, shader)?.out);
            for (column, expression) in expressions.iter().enumerate().filter(|(_, each)| has_all || is_folded(each)) {
                let wrong = (column..found.len()).step_by(count).find(|&at| found[at] != wanted[at]);
                failures.extend(wrong.map(|at| {
                    let (given, found, wanted) = (inputs[at / count], found[at], wanted[at]);
                    format!("{ty}: {expression} of {given:x?} is {found:x} {place}, and {wanted:x} on the GPU")
                }));
            }
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}
