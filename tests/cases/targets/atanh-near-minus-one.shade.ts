// The CPU executor: `atanh` keeps its digits near -1, as every GPU's does.
// bind 1 f32: -0.99999994
// out: -8.66434
declare const out: storage<array<f32>, "read_write">;
declare const x: uniform<f32>;

@compute([1])
export function main() {
  out[0] = atanh(x);
}
