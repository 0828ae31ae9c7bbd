// A driver would regroup `(t - a) - b` to zero. The two-sum and the Kahan sum need the rounding of `t`.
// bind 1 f32: 33554432 1 100
// out: 1 1 100
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

function twoSumError(a: f32, b: f32): f32 {
  const sum = a + b;
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

@compute([1])
export function main() {
  const [large, small] = [given[0], given[1]];
  out[0] = small - (large + small - large);
  out[1] = twoSumError(small, large);
  let sum = large;
  let lost = 0;
  for (let i = 0; i < given[2]; i++) {
    const term = small - lost;
    const next = sum + term;
    lost = next - sum - term;
    sum = next;
  }
  out[2] = sum - large;
}
