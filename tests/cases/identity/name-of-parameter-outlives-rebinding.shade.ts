// A second name of a parameter keeps the caller's object after the parameter is assigned whole.
// out: 1 10
declare const out: storage<array<f32>, "read_write">;

interface Pt {
  x: f32;
}

function restart(p: Pt): void {
  const before = p;
  p = { x: 10. };
  out[0] = before.x;
  out[1] = p.x;
}

@compute([1])
export function main() {
  restart({ x: 1. });
}
