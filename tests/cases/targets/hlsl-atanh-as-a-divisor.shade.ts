// HLSL: naga writes `atanh` as `0.5 * log(...)` with no brackets, so a quotient divides by the half alone.
// bind 1 f32: 0.5
// out: 1.820478
declare const out: storage<array<f32>, "read_write">;
declare const x: uniform<f32>;

@compute([1])
export function main() {
  out[0] = 1 / atanh(x);
}
