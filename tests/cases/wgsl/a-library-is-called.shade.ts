// out: 19 5 3 3 11 4.75 6 3 1 2 6 7 3000000000
// override gain: 3
import { type Ball, type Body, type Pair, type Real, GRAVITY, LARGE, STEPS, UP, WEIGHTS } from "./_physics.wgsl";
import { bump, calls, heavier, total, twice_gain, weigh } from "./_physics.wgsl";

declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  const ball: Body = { at: vec2(0), mass: 2, trail: [0, 0] };
  const same: Ball = ball;
  out[0] = weigh(ball);
  heavier(ball, 3);
  out[1] = same.mass;
  out[2] = same.trail[1];
  let count: i32 = 0;
  out[3] = f32(bump(count));
  out[4] = f32(calls);
  const half: Real = GRAVITY / 2;
  out[5] = half;
  out[6] = f32(bump(count));
  out[7] = STEPS;
  out[8] = UP.y;
  out[9] = WEIGHTS[count - 4];
  out[10] = twice_gain;
  const pair: Pair = [3, 4];
  out[11] = total(pair);
  out[12] = LARGE;
});
