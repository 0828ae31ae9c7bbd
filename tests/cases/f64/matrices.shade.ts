// Products add from the first lane, as `dot` does.
// bind 1 f64: 0.1 0.2 0.3 1.1 -1.2 1.3 2.1 2.2 1000000000
// bind 2 f64: 0.7 -0.9 1e-9
// out f64: -0.9199999979000002 1.2200000022 0.039999999999999813 -0.10999999970000003 1.8500000013000002
// out f64: 0.48999999999999977 300000000.65 1299999999.67 1000000000000000000 0.2 -1.2 2.2 0.77 -0.84
// out f64: 0.9099999999999999 0.9 0.7 0 0.7 -0.9 0.1
declare const out: storage<vec3f64[], "read_write">;
declare const m: storage<mat3<f64>>;
declare const v: storage<vec3f64>;

export const main = compute([1], () => {
  out[0] = m * v;
  out[1] = v * m;
  out[2] = (transpose(m) * m)[2];
  out[3] = transpose(m)[1];
  out[4] = (m * v.x)[1];

  const turn: mat2<f64> = mat2<f64>(0, 1, -1, 0);
  out[5] = vec3f64(turn * v.xy, 0);

  let changed = m;
  changed[u32(m[2].x)] = v;
  changed[2].z = m[0].x;
  out[6] = changed[2];
});
