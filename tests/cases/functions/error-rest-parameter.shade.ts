// A rest parameter is one mistake: calls of the function add nothing.
declare const out: storage<array<f32>, "read_write">;

function total(...xs: f32[]): f32 { //~ error TS8020
  return sum(xs);
}

@compute([1])
export function main() {
  out[0] = total(1, 2, 3);
}
