// With no annotation, a function returns the union of the strings that it returns.
// out: 1 2 3 4
declare const out: storage<f32[], "read_write">;
function side(x: f32) {
  if (x > 0.) return "right";
  if (x < -9.) return undefined;
  if (x < 0.) return "left";
  return "middle";
}
function code(x: f32): f32 {
  const found = side(x);
  if (found === undefined) return 4.;
  return found === "right" ? 1. : found === "left" ? 2. : 3.;
}

@compute([1])
export function main() {
  out[0] = code(1.);
  out[1] = code(-1.);
  out[2] = code(0.);
  out[3] = code(-10.);
}
