// Each sort of value that has a fixed size.
declare const out: storage<f32[], "read_write">;

type Tint = "red" | "green";
interface Hit { t: f32; normal: vec3; tint: Tint }
class Ball { radius: f32 = 2; moving: bool = true; }

function show(hit: Hit, tint: Tint, ball: Ball, pair: [i32, bool], cells: array<u32, 3>) {
  console.log(hit, tint);
  console.log(ball, pair, cells);
  out[0] = hit.t + ball.radius + f32(pair[0]) + f32(cells[2]) + (tint === "red" ? 1 : 0);
}

function maybe(x: f32 | undefined, y: vec2 | null) {
  console.log(x, y);
  out[1] += (x ?? 1) + (y?.x ?? 1);
}

@compute([1])
export function main() {
  const x = out[2];
  console.log(x, -x * 1024, x > 0, i32(x - 8), u32(x + 8));
  console.log(vec2(x, 1), vec3i(1, -2, 3), mat2x3(1, 2, 3, 4, 5, x));
  show({ t: 1.5, normal: vec3(0, 1, 0), tint: "green" }, "red", new Ball(), [-1, false], [7, 8, 9]);
  maybe(undefined, null);
  maybe(x, vec2(3, 4));
}
// bind 0 f32: 0 0 0.1
// out: 12.5 5.1
// log: 22 [0, 0, 0] log: 0.1 -102.4 true -7 8
// log: 23 [0, 0, 0] log: [0.1, 1] [1, -2, 3] [[1, 2, 3], [4, 5, 0.1]]
// log: 9 [0, 0, 0] log: Hit { t: 1.5, normal: [0, 1, 0], tint: "green" } red
// log: 10 [0, 0, 0] log: Ball { radius: 2, moving: true } [-1, false] [7, 8, 9]
// log: 15 [0, 0, 0] log: undefined null
// log: 15 [0, 0, 0] log: 0.1 [3, 4]
