// depth 0 0: 0.5
// bind 0 f32: 0.5
// targets: spv metal hlsl
"enable vertex_writable_storage";

declare const shades: storage<f32[], "read_write">;

export const vs = vertex((i: builtin<"vertex_index">) => {
  return vec4(i === 1 ? 3 : -1, i === 2 ? 3 : -1, shades[0], 1);
});

export const fs = fragment((at: builtin<"position">) => vec4(at.z, 0, 0, 1));
