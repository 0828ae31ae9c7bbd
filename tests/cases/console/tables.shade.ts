// A table has a row for each element, field or column.
declare const out: storage<f32[], "read_write">;

interface Body { mass: f32; at: vec2 }

function show(bodies: array<Body, 2>, turn: mat2x2) {
  console.table(bodies);
  console.table(bodies[1]);
  console.table(turn);
  console.table(turn[0].x);
  out[0] = bodies[1].mass + turn[1].y;
}

@compute([1])
export function main() {
  show([{ mass: 1, at: vec2(0, 0) }, { mass: 12.125, at: vec2(3, -4) }], mat2x2(1, 2, 3, 4));
}
// out: 16.125
// log: 7 [0, 0, 0] log:
// log:   (index)  mass    at
// log:   0        1       [0, 0]
// log:   1        12.125  [3, -4]
// log: 8 [0, 0, 0] log:
// log:   (index)  (value)  x  y
// log:   mass     12.125
// log:   at                3  -4
// log: 9 [0, 0, 0] log:
// log:   (index)  x  y
// log:   0        1  2
// log:   1        3  4
// log: 10 [0, 0, 0] log: 1
