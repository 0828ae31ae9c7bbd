// An options object is typed by its defaults, and `let x = null` by what it is given.
// out: 5.5 3.5 1 0.25 6 3
declare const out: storage<f32[], "read_write">;

const BALLS = [{ r: 3 }, { r: 1 }, { r: 2 }];
type Ball = (typeof BALLS)[number];

function noise({ octaves = 5, gain = 0.5 } = {}) {
  return octaves + gain;
}

function smallest(above: Ball["r"]) {
  let best = null;
  for (const ball of BALLS) if (ball.r > above && (!best || ball.r < best.r)) best = { r: ball.r };
  return best;
}

@compute([1])
export function main() {
  out[0] = noise();
  out[1] = noise({ octaves: 3 });
  out[2] = smallest(out[63])?.r ?? -1;
  const cell = fract(vec2(out[63] + 1.75));
  cell.x = 1 - cell.x;
  out[3] = cell.x;
  out[4] = Array.from({ length: 4 }, (_: unknown, i: number) => i * 2)[3];
  out[5] = vec2(u32(out[63]) + 3, i32(out[63])).x;
}
