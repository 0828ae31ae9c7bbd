// A fragment logs nothing after its discard, though it goes on for its neighbours' derivatives.
@fragment
export function fs(at: builtin<"position">): vec4 {
  const isWatched = at.x < 2 && at.y < 2;
  if (isWatched) {
    console.log("before", at.xy);
  }
  if (at.x < 1) discard;
  const slope = dpdx(at.x);
  if (isWatched) {
    console.log("after", slope);
  }
  return vec4(slope, 0, 0, 1);
}
// pixel 0 0: -1 -1 -1 -1
// pixel 1 0: 1 0 0 1
// log: 6 [0, 0, 0] log: before [0.5, 0.5]
// log: 6 [1, 0, 0] log: before [1.5, 0.5]
// log: 11 [1, 0, 0] log: after 1
// log: 6 [0, 1, 0] log: before [0.5, 1.5]
// log: 6 [1, 1, 0] log: before [1.5, 1.5]
// log: 11 [1, 1, 0] log: after 1
