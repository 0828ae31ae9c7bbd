// HLSL: `ldexp` multiplies by `exp2`, which overflows at 128 although the product fits.
// bind 1 f32: 0 2e-38
// bind 2 i32: 128
// out: 0 6.805647
declare const out: storage<array<f32>, "read_write">;
declare const x: uniform<vec2>;
declare const exponent: uniform<i32>;

@compute([1])
export function main() {
  out[0] = ldexp(x.x, exponent);
  out[1] = ldexp(x.y, exponent);
}
