// An `undefined` argument takes the parameter's default.
// out: 15
declare const out: storage<array<f32>, "read_write">;

function digits(tens = 1, ones = 2): f32 {
  return tens * 10 + ones;
}

@compute([1])
export function main() {
  out[0] = digits(undefined, 5);
}
