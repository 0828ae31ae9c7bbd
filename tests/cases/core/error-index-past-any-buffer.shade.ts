// A constant index into a runtime array must lie within the largest buffer.
declare const out: storage<array<f32>, "read_write">;

@compute([1])
export function main() {
  out[2147483647] = 1; //~ error TS8016
}
