// The candidate is the wall at z = 2, which is not confirmed. The hit is the one behind it.
// triangles 1: 0 0 5, 4 0 5, 0 4 5
// cutouts 1: 0 0 2, 4 0 2, 0 4 2
// triangles 1: 10 0 8, 14 0 8, 10 4 8, 0 0 8, 0 4 8, 4 0 8
// cpu: may refuse
// out: 4 0 2 4 0 5 0 4 5
// The `spirv-val` of `scripts/test` is too old for this, so the validation layer judges the SPIR-V.
// targets: wgsl
declare const out: storage<f32[], "read_write">;
declare const scene: acceleration_structure<"vertex_return">;

function put(at: u32, corner: vec3) {
  for (let lane = 0; lane < 3; lane++) out[at + lane] = corner[lane];
}

export const main = compute([1], () => {
  let query: ray_query<"vertex_return">;
  rayQueryInitialize(query, scene, RayDesc(RAY_FLAG_NONE, 0xff, 0, 100, vec3(1, 2, 0), vec3(0, 0, 1)));
  while (rayQueryProceed(query)) put(0, getCandidateHitVertexPositions(query)[1]);
  const corners = getCommittedHitVertexPositions(query);
  put(3, corners[1]);
  put(6, corners[2]);
});
