// What has no derivative is refused where an active value reaches it.
declare const image: texture_2d<f32>;
declare const smooth: sampler;

const height = (at: vec2): f32 => textureSampleLevel(image, smooth, at, 0).r; //~ error TS8127
const terrain = (p: vec3): f32 => p.y - height(p.xz);

export const sampled = (p: vec3) => grad(terrain, p);
export const level = (t: f32) => grad((x) => textureSampleLevel(image, smooth, vec2(0), x), t); //~ error TS8127
export const screen = (t: f32) => grad((x) => fwidth(x), t); //~ error TS8127
export const bits = (t: f32) => grad((x) => bitcast<f32>(bitcast<u32>(x) + 1), t); //~ error TS8127
export const packed = (t: f32) => grad((x) => unpack2x16float(pack2x16float(vec2(x))), t); //~ error TS8127
export const hashed = (t: f32) => grad((x) => random(x), t); //~ error TS8127
export const shared = (t: f32) => grad((x) => subgroupAdd(x), t); //~ error TS8127
export const widened = (t: f32) => grad((x) => f32(f64(x) * 3), t); //~ error TS8127

// It becomes active only on the second trip.
export const later = (t: f32) =>
  grad((x) => {
    let seed: f32 = 0;
    for (let i = 0; i < 2; i++) seed = random(seed) + x; //~ error TS8127
    return seed;
  }, t);
