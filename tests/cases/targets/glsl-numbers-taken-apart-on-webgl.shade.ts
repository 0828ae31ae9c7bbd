// GLSL ES 3.00: naga finds leading zeros and exponents through a logarithm, which rounds, and prints the largest
// `f32` with digits that WebGL2 reads as infinity.
// bind 0 u32: 2147483647
// bind 1 f32: -0.49999997
// pixel 0 0: 1 -1 3.402823 -1
declare const word: uniform<u32>;
declare const x: uniform<f32>;

@fragment
export function fs(): vec4 {
  const largest: f32 = x < 0 ? 3.4028234663852886e38 : 1;
  return vec4(f32(countLeadingZeros(word)), f32(frexp(x).exp), (largest * 1e-19) * (x * -2e-19), frexp(x).fract);
}
