// A vector of doubles has no padding, and aligns to eight bytes. Each `-1` is padding.
// bind 1 u32: 7 4294967295
// bind 1 f64: 0.1 0.2 0.3 0.4 1.1 1.2 1.3 1.4 2.1 2.2 -1
// bind 1 f32: 5 6 7 8
// bind 1 f64: 3.1 3.2 3.3 4.1 4.2 4.3
// bind 2 f64: 0.1 0.2 0.3 1.1 1.2 1.3
// out f64: 7 0.1 0.4 1.3 1.2 2.2 8 2 4.1 4.3 3.2 1.3 1.3 0.1 2
interface World {
  tag: u32;
  time: f64;
  origin: vec3f64;
  turn: mat2<f64>;
  pair: array<f64, 2>;
  color: vec4;
  points: vec3f64[];
}

declare const out: storage<f64[], "read_write">;
declare const world: storage<World>;
declare const moved: storage<vec3f64[], "read_write">;

export const main = compute([1], () => {
  const one = world.tag - 6;
  out[0] = f64(world.tag);
  out[1] = world.time;
  out[2] = world.origin.z;
  out[3] = world.turn[1].x;
  out[4] = world.turn[one - 1][one];
  out[5] = world.pair[one];
  out[6] = f64(world.color.w);
  out[7] = f64(world.points.length);
  out[8] = world.points[one].x;
  out[9] = world.points[one][one + 1];
  out[10] = world.points[0].y;

  moved[0] = moved[one].zyx;
  moved[0][one] += world.time;
  moved[one].xz = vec2f64(world.time);
  out[11] = moved[0].x;
  out[12] = moved[0].y;
  out[13] = moved[1].z;
  out[14] = f64(moved.length);
});
