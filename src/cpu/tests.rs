//! Shapes of IR that naga's WGSL front end makes, and our lowering does not.

use super::Cpu;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde_json::{Value, json};

/// Calls the function `f` of a WGSL module.
fn call(wgsl: &str, arguments: &[Value]) -> Value {
    let empty = crate::Frontend::new().compile("").unwrap();
    let mut shader = crate::Frontend::new().compile("").unwrap();
    shader.module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    shader.info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&shader.module).unwrap();
    shader.exports = shader.module.functions.iter().map(|(handle, _)| handle).collect();
    let cpu = Cpu::with_reflection(&shader, empty.reflect());
    cpu.call_json("f", arguments).unwrap().result
}

#[test]
fn pointers_to_private_variables_and_to_members() {
    let wgsl = "struct S { n: i32, xs: array<i32, 3> } var<private> s = S(1, array(2, 3, 4));
        fn double(p: ptr<private, i32>) { if *p > 3 { *p = 0; return; } *p *= 2; }
        fn bump(p: ptr<function, S>, q: ptr<function, i32>) { *q += (*p).n; }
        fn f(i: i32) -> vec4i {
          double(&s.n); double(&s.xs[i]); double(&s.xs[i + 1]);
          var a = s; var b = s; bump(&a, &b.xs[i]);
          return vec4(b.n, b.xs[0], b.xs[1], b.xs[2]); }";
    assert_eq!(call(wgsl, &[json!(1)]), json!([2, 2, 8, 0]));
}

#[test]
fn continuing_blocks_and_empty_cases() {
    let wgsl = "const WEIGHTS = array(1, 10, 100, 1000, 10000); const LAST: i32 = 4;
        fn f() -> i32 { var i = 0; var total = 0;
          loop {
            let weight = WEIGHTS[i];
            switch i { case 0, 2: { total += weight; } case 1: { continue; } case 7, default: { { total += 2 * weight; break; } } }
            total += weight;
            continuing { i++; break if i > LAST || weight < 0; }
          }
          { return total; } }";
    assert_eq!(call(wgsl, &[]), json!(33202));
}

#[test]
fn float_remainders_and_overrides() {
    let wgsl = "override a = 3.0; override b = a * 2.0 + 1.0; var<private> start = vec2(a, b) * 2.0;
        fn f(x: f32) -> vec3f { var y = b - a; return vec3(x % 2.0, y, start.y); }";
    assert_eq!(call(wgsl, &[json!(-5.5)]), json!([-1.5, 4., 14.]));
}

#[test]
fn bit_functions_on_other_widths() {
    let wgsl = "fn f(x: i64) -> array<i64, 8> { return array(
          countOneBits(x), countLeadingZeros(-x), countTrailingZeros(x), firstLeadingBit(x), firstTrailingBit(x),
          reverseBits(x), i64(reverseBits(u64(x)) >> 1u), countLeadingZeros(x)); }";
    assert_eq!(call(wgsl, &[json!(-1i64 << 40)]), json!([24, 23, 40, 39, 40, 0xff_ffff, 0x7f_ffff, 0]));
}
