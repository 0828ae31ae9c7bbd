// A default may assign an earlier parameter, and the body sees the new value.
// out: 21 15
declare const out: storage<array<f32>, "read_write">;

function digits(a: f32, b: f32 = a++): f32 {
  return a * 10. + b;
}

@compute([1])
export function main() {
  out[0] = digits(1.);
  out[1] = digits(1., 5.);
}
