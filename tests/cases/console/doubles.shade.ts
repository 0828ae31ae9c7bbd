// A double keeps every digit.
declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  const third = f64(out[0]) / 3;
  const tiny = third * 1e-300;
  console.log(third, tiny > 0, tiny);
  out[1] = f32(third) + f32(tiny);
}
// bind 0 f32: 1 0
// out: 1 0.33333
// log: 8 [0, 0, 0] log: 0.3333333333333333 true 3.3333333333333334e-301
