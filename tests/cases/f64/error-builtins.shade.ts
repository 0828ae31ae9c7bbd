export const slope = (x: f64) => dpdx(x); //~ error TS8036
export const shared = (x: f64) => subgroupAdd(x); //~ error TS8036
export const tangent = (x: f64) => tan(x); //~ error TS8036
export const mirrored = (v: vec3f64) => reflect(v, v); //~ error TS8036
export const volume = (m: mat3<f64>) => determinant(m); //~ error TS8036
