// What WGSL can say, and needs a spelling here.
// out: 3 -1.5 1 1
// bind 1 f32: 3
"diagnostic(off, derivative_uniformity)";

declare const out: storage<f32[], "read_write">;
declare const input: storage<f32[]>;
export { input as in };

const trunc = (x: f32) => globalThis.trunc(x) + globalThis.Math.abs(x - x);
const compute = 1;

export const main = globalThis.compute([compute], () => {
  _ = input;
  _ = input[0] + 1;
  out[0] = trunc(input[0] + 0.5);
  out[1] = fmod(-input[0] - 0.5, 2);
  let count = u32(input[0]);
  count -= 1;
  out[2] = count >= u32(0) ? 1 : 0;
  let copy = vec2(input[0]).xy;
  copy.x = 1;
  _ = copy;
  out[3] = 1;
});
