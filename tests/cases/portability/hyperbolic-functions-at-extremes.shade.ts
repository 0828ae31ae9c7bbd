// Drivers build these from `exp` and `log`, which cancel near zero and overflow far from it.
// bind 1 f32: 1e-7 -10000 1e30 0.12 0.5
// out: 1 1 1 1 -9.903488 69.770700 0.120288 0.119427 0.119714 0.120581 0.521095 -0.481212 0.549306
declare const out: storage<f32[], "read_write">;
declare const s: storage<f32[]>;

@compute([1])
export function main() {
  const all = (x: number) => [Math.sinh(x), Math.tanh(x), Math.asinh(x), Math.atanh(x)];
  all(s[0]).forEach((y, i) => { out[i] = y / s[0]; });
  out[4] = Math.asinh(s[1]);
  out[5] = Math.asinh(s[2]);
  all(s[3]).forEach((y, i) => { out[6 + i] = y; });
  out[10] = Math.sinh(s[4]);
  out[11] = Math.asinh(-s[4]);
  out[12] = Math.atanh(s[4]);
}
