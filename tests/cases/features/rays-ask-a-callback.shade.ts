// The nearest wall is not opaque, so the callback decides on it. It has a hole where x is above 1.
// triangles 1: 0 0 5, 4 0 5, 0 4 5
// cutouts 1: 0 0 2, 4 0 2, 0 4 2
// triangles 1: 10 0 8, 14 0 8, 10 4 8, 0 0 8, 0 4 8, 4 0 8
// cpu: may refuse
// out: 2 1 5 1 5 1
declare const out: storage<f32[], "read_write">;
declare const scene: acceleration_structure;

export const main = compute([3], (i: builtin<"local_invocation_index">) => {
  let asked = 0;
  const hit = traceRay(scene, vec3(0.5 + f32(i), 0.5, 0), vec3(0, 0, 1), {}, (candidate) => {
    asked++;
    return candidate.barycentrics.x < 0.25;
  });
  out[2 * i] = hit?.t ?? -1;
  out[2 * i + 1] = asked;
});
