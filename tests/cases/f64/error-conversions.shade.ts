// Only an `f32` beside an `f64` in an operator converts by itself.
declare const image: texture_2d<f32>;
declare const smooth: sampler;

const twice = (x: f64): f64 => x + x;

export const narrowed = (x: f64): f32 => x; //~ error TS8003
export const level = (x: f64) => textureSampleLevel(image, smooth, vec2(0), x); //~ error TS8041
export const returned = (x: f32): f64 => x; //~ error TS8003
export const passed = (x: f32) => twice(x); //~ error TS8003
export function assigned(x: f32): f64 {
  const wide: f64 = x; //~ error TS8003
  return wide;
}
export const lanes = (v: vec3f64): vec3 => v; //~ error TS8003
export const signed = (x: f64, n: i32) => x * n; //~ error TS8003
export const unsigned = (x: f64, n: u32) => n + x; //~ error TS8003
export const masked = (x: f64) => x & 1; //~ error TS8003
export const shifted = (x: f64) => x << 1; //~ error TS8003
export const flipped = (x: f64) => ~x; //~ error TS8003
