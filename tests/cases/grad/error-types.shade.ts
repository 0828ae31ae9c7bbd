declare const weights: storage<f32[]>;

interface Counted { size: f32; count: u32 }
interface Flagged { size: f32; isOn: bool }

export const whole = (n: i32) => grad((x: i32) => f32(x), n); //~ error TS8036
export const counted = (at: Counted) => grad((x: Counted) => x.size, at); //~ error TS8036
export const flagged = (at: Flagged) => grad((x: Flagged) => x.size, at); //~ error TS8036
export const unsized = () => grad((xs) => xs[0], weights); //~ error TS8036
export const rounded = (t: f32) => grad((x) => i32(x), t); //~ error TS8036
export const tested = (t: f32) => grad((x) => x > 0, t); //~ error TS8036
export const jacobian = (p: vec3) => grad((q) => q * q, p); //~ error TS8036
export const many = (at: array<f32, 65>) => grad((xs) => xs[0] * xs[64], at); //~ error TS8101

// These are at the limit, and past it with a direction.
export const most = (at: array<f32, 64>) => grad((xs) => xs[0] * xs[63], at);
export const along = (at: array<f32, 65>) => grad((xs) => xs[0] * xs[64], at, at);
