// `...rest` is a new object with the other fields, and a float may meet an integer under a bit operator.
// out: 1 5 2 8
declare const out: storage<f32[], "read_write">;

const BALLS = [{ size: 1, shine: 2, tint: 3 }];

const rotated = (x: u32, by: number) => (x << by) | (x >>> (32 - by));

@compute([1])
export function main() {
  const ball = clone(BALLS[0]);
  const { size, ...look } = ball;
  out[0] = size;
  look.shine += look.tint;
  out[1] = look.shine;
  out[2] = ball.shine;
  out[3] = f32(rotated(1, out[63] + 3));
}
