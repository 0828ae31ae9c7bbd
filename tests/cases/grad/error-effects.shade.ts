// `f` may write nothing outside itself.
declare const log: storage<f32[], "read_write">;
declare const counter: storage<atomic<u32>, "read_write">;
declare const image: texture_storage_2d<"rgba8unorm", "write">;
let last: f32 = 0;

function remember(x: f32): f32 {
  last = x; //~ error TS8127
  return x;
}

export const variable = (t: f32) => grad(remember, t);

export const buffer = (t: f32) =>
  grad((x) => {
    log[0] = 1; //~ error TS8127
    return x;
  }, t);

export const counted = (t: f32) => grad((x) => x * f32(atomicAdd(counter, 1)), t); //~ error TS8127

export const painted = (t: f32) =>
  grad((x) => {
    textureStore(image, vec2i(0), vec4(1)); //~ error TS8127
    return x;
  }, t);

export function captured(t: f32): f32 {
  let calls = 0;
  const slope = grad((x) => {
    calls += 1; //~ error TS8127
    return x;
  }, t);
  return slope + calls;
}

export const dropped = (t: f32) =>
  grad((x) => {
    if (x < 0) discard; //~ error TS8127
    return x;
  }, t);

export const waiting = (t: f32) =>
  grad((x) => {
    workgroupBarrier(); //~ error TS8127
    return x;
  }, t);

export const second = (t: f32) => grad((x) => grad((y) => y * y * y, x), t); //~ error TS8127
