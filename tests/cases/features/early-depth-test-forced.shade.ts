// The test comes first, so depth is written where the fragment is then discarded.
// depth test: less
// pixel 0 0: -1 -1 -1 -1
// depth 0 0: 0.5
// pixel 3 0: 1 1 1 1
// depth 3 0: 0.5
export const vs = vertex((i: builtin<"vertex_index">) => vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0.5, 1));

export const fs = fragment((at: builtin<"position">) => {
  if (at.x < 2) discard;
  return vec4(1);
}, { early_depth_test: "force" });
