// A branch on a constant condition is dropped, so a constant divisor that it guards against is no error.
// out: 1
declare const out: storage<array<f32>, "read_write">;

const SAMPLES = 0.;

@compute([1])
export function main() {
  out[0] = 1;
  if (SAMPLES > 0) out[0] /= SAMPLES;
}
