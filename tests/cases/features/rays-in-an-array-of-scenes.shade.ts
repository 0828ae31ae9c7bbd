// triangles 1[0]: 0 0 5, 4 0 5, 0 4 5
// triangles 1[1]: 0 0 7, 4 0 7, 0 4 7
// targets: wgsl spv hlsl
// cpu: may refuse
// out: 5 7
declare const out: storage<f32[], "read_write">;
declare const scenes: binding_array<acceleration_structure, 2>;

export const main = compute([1], () => {
  const ray = RayDesc(RAY_FLAG_NONE, 0xff, 0, 100, vec3(1, 1, 0), vec3(0, 0, 1));
  let first: ray_query;
  let second: ray_query;
  rayQueryInitialize(first, scenes[0], ray);
  rayQueryInitialize(second, scenes[1], ray);
  while (rayQueryProceed(first)) {}
  while (rayQueryProceed(second)) {}
  out[0] = rayQueryGetCommittedIntersection(first).t;
  out[1] = rayQueryGetCommittedIntersection(second).t;
});
