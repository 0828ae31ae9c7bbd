// The left half is clipped. A linear varying follows the screen.
// targets: wgsl spv metal
// cpu: may refuse
// pixel 1 0: -1 -1 -1 -1
// pixel 2 0: 0.25 0 0 1
// pixel 3 0: 0.75 0 0 1
interface Sent { clip: builtin<"position">; x: location<0, f32, { interpolate: "linear" }>; sides: builtin<"clip_distances", array<f32, 1>> }

export const vs = vertex((i: builtin<"vertex_index">): Sent => {
  const clip = vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
  return { clip, x: clip.x, sides: [clip.x] };
});

export const fs = fragment(
  (x: location<0, f32, { interpolate: "linear" }>, primitive: builtin<"primitive_index">, sample: builtin<"sample_index">) =>
    vec4(x, f32(primitive), f32(sample), 1),
);
