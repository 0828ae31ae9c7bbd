// The device's own doubles have the same layout. Each result takes one rounding, so fusing changes none.
// f64: native
// targets: spv
// bind 1 f64: 0.1 3.3 4000000001.75 -2.5
// out f64: 3.4 -3.1999999999999997 0.33 0.030303030303030307 -0.1 1.816590212458495 -3 -2 -2 -2 -2 2.1500002153159805
// out f64: 2.5 0.1 4000000001 -2 0.10000000149011612 0.25 2147483647 0 35 0.33 1
// out f64: 4000000001 4000000002 2 4000000001 4000000002
declare const out: storage<f64[], "read_write">;
declare const given: storage<vec4f64>;

const bit = (holds: bool, value: u32): u32 => (holds ? value : 0);

export const main = compute([1], () => {
  const { x: a, y: b, z: large, w: half } = given;
  const order = bit(a < b, 1) + bit(a <= b, 2) + bit(a > b, 4) + bit(a >= b, 8) + bit(a === b, 16) + bit(a !== b, 32);
  const results: array<f64, 28> = [
    a + b, a - b, a * b, a / b, -a, sqrt(b),
    floor(half), ceil(half), trunc(half), round(half), Math.round(half), large % b, abs(half), min(a, b),
    f64(u32(large)), f64(i32(half)), f64(f32(a)), fract(-large), f64(i32(large)), f64(u32(half)),
    f64(order), (given.xy * b).x, cos(a - a),
    // Without AVX-512, Mesa 22's own `trunc` and `round` are wrong for such numbers.
    trunc(large), round(large), round(half + 4), floor(large), ceil(large),
  ];
  for (let i = 0; i < 28; i++) out[i] = results[i];
});
