// `frexp`, `modf` and `ldexp` take `f16` in every shape.
// out: 0.75 3 -0.5 -1 0.625 4 0.5 2 12 0.75 2
declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  const v = vec3h(vec3(6, -0.25, 10) + out[63]);
  const { fract, exp } = frexp(v);
  for (let i = 0; i < 3; i++) {
    out[2 * i] = f32(fract[i]);
    out[2 * i + 1] = f32(exp[i]);
  }
  const parts = modf(v / 4);
  out[6] = f32(parts.fract.z);
  out[7] = f32(parts.whole.z);
  out[8] = f32(ldexp(v.x, 1));
  out[9] = f32(frexp(f16(3)).fract);
  out[10] = f32(frexp(vec2h(3)).exp.y);
});
