// A flat varying carries all 64 bits to the fragment entry.
// bind 0 f64: 1000000.000000123
// pixel 1 2: 1.23051 1 0.5 1
declare const given: uniform<f64>;

interface Varyings {
  position: builtin<"position">;
  shade: location<0, f32>;
  far: location<1, f64, { interpolate: "flat" }>;
}

export const vs = vertex((i: builtin<"vertex_index">): Varyings => ({
  position: vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0.5, 1),
  shade: 0.5,
  far: given,
}));

export const fs = fragment((input: Varyings) =>
  vec4(f32((input.far - 1e6) * 1e7), input.far === given ? 1 : 0, input.shade, 1),
);
