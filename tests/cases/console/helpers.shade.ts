// The triangle covers one pixel. The rest of its quad logs nothing, and nor does the vertex entry.
function scale(x: f32): f32 {
  console.log("scaling", x);
  return x * 0.75;
}

@vertex
export function vs(i: builtin<"vertex_index">): vec4 {
  return vec4(scale(f32(i & 1)) - 1, 1 - scale(f32(i >> 1)), 0.5, 1);
}

@fragment
export function fs(): vec4 {
  return vec4(scale(2));
}
// pixel 0 0: 1.5 1.5 1.5 1.5
// pixel 1 0: -1 -1 -1 -1
// log: 3 [0, 0, 0] log: scaling 2
