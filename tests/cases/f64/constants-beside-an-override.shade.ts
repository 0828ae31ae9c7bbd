// wgpu folds constants again when it sets an override, and must find nothing there that it gets wrong.
// override gain: 2
// out f64: 2.1 1.8 8 12 6 14 2 0.4 2.3 0.2 4.2
declare const out: storage<f64[], "read_write">;

const gain: override<f32> = 1;
const STEP = vec2f64(0.1, -0.2);
const TURN = mat2<f64>(1, 2, 3, 4);
const TABLE = [vec2f64(0.1, 0.2), vec2f64(0.3, 0.4)];

export const main = compute([1], () => {
  const [v, last] = [vec2f64(f64(gain)), i32(gain) - 1];
  out[0] = (STEP + v).x;
  out[1] = (v + STEP).y;
  out[2] = (TURN * v).x;
  out[3] = (TURN * v).y;
  out[4] = (transpose(TURN) * v).x;
  out[5] = (v * TURN).y;
  out[6] = (vec2f64() + v).x;
  out[7] = TABLE[last].y;
  out[8] = (TABLE[1] + v).x;
  out[9] = abs(STEP)[last];
  out[10] = dot(vec3f64(STEP.yx, 0.2).yz, vec2f64(v.x, 20));
});
