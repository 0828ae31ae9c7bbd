// The rows of the second view follow those of the first.
// views: 2
// pixel 1 1: 10 0 0 1
// pixel 1 5: 11 1 0 1
interface Varyings { clip: builtin<"position">; eye: f32 }

export const vs = vertex((i: builtin<"vertex_index">, view: builtin<"view_index">): Varyings => ({
  clip: vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1),
  eye: f32(10 + view),
}));

export const fs = fragment((input: Varyings, view: builtin<"view_index">) => vec4(input.eye, f32(view), 0, 1));
