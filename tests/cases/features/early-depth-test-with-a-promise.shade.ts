// The depth grows to the right, until it fails the test.
// depth test: less
// depth 0 0: 0.6
// depth 1 0: 0.8
// pixel 1 0: 1 1 1 1
// pixel 3 0: -1 -1 -1 -1
export const vs = vertex((i: builtin<"vertex_index">) => vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0.5, 1));

interface Result { colour: location<0, vec4>; depth: builtin<"frag_depth"> }

export const fs = fragment(
  (at: builtin<"position">): Result => ({ colour: vec4(1), depth: min(at.z + at.x / 5, 1) }),
  { early_depth_test: "greater_equal" },
);
