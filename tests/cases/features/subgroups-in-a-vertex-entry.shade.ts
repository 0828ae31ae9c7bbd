// Lavapipe has none there, so this is only judged.
// targets: wgsl spv
export const vs = vertex((i: builtin<"vertex_index">) => vec4(f32(subgroupMax(i)), 0, 0, 1));
