// A default may call an earlier function parameter, whose argument takes its types from that parameter.
// out: 12
declare const out: storage<array<f32>, "read_write">;

function twice(f: (v: f32) => f32, start: f32 = f(1.)): f32 {
  return f(start);
}

@compute([1])
export function main() {
  out[0] = twice((v) => v * 2. + 2.) + 2.;
}
