"diagnostic(off, derivative_uniformity)";

export const LIMIT = 0.5;
export const slope = (x: f32) => dpdx(x);
