// GLSL: a shader calls only what its version has. naga accepts ES 3.00 and writes
// `bitCount`, which came in 3.10. So it is with the other bit functions, `ldexp`, and packed bytes.
// bind 0 u32: 7
// pixel 0 0: 3 3 3 3
declare const bits: uniform<u32>;

@fragment
export function fs(): vec4 {
  return vec4(f32(countOneBits(bits)));
}
