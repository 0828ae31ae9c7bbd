// Each draw of one indirect call starts a row lower, and covers the draws before it.
// draws: 3
// pixel 0 0: 0 0 0 1
// pixel 0 1: 1 0 0 1
// pixel 0 3: 2 0 0 1
// targets: wgsl spv
interface Varyings { clip: builtin<"position">; draw: f32 }

export const vs = vertex((i: builtin<"vertex_index">, draw: builtin<"draw_index">): Varyings => ({
  clip: vec4(f32(i & 1) * 4 - 1, 1 - f32(draw) / 2 - f32(i >> 1) * 4, 0, 1),
  draw: f32(draw),
}));

export const fs = fragment((input: Varyings) => vec4(input.draw, 0, 0, 1));
