// swc asserts on this in a debug build.
export const f = (x: f32) => (x, 1 => x); //~ error TS8030
