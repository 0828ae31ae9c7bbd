// Each box holds a unit sphere, at z = 5 and z = 9. A wall stands behind them.
// The rays pass through the centres, 0.6 beside them, through a corner of the boxes, and beside everything.
// boxes 1: -1 -1 4, 1 1 6, -1 -1 8, 1 1 10
// triangles 1: -2 -2 20, 6 -2 20, -2 6 20
// cpu: may refuse
// out: 4 2 4.2 2 20 1 -1 0
declare const out: storage<f32[], "read_write">;
declare const scene: acceleration_structure;

const starts = [vec2(0, 0), vec2(0.6, 0), vec2(0.9, 0.9), vec2(9, 9)];

export const main = compute([1], () => {
  for (let i = 0; i < 4; i++) {
    const origin = vec3(starts[i], 0);
    let query: ray_query;
    rayQueryInitialize(query, scene, { flags: RAY_FLAG_NONE, cull_mask: 0xff, tmin: 0, tmax: 100, origin, dir: vec3(0, 0, 1) });
    while (rayQueryProceed(query)) {
      const candidate = rayQueryGetCandidateIntersection(query);
      const inside = 1 - dot(origin.xy, origin.xy);
      if (candidate.kind === RAY_QUERY_INTERSECTION_AABB && inside > 0) {
        rayQueryGenerateIntersection(query, 5 + 4 * f32(candidate.primitive_index) - sqrt(inside));
      }
    }
    const hit = rayQueryGetCommittedIntersection(query);
    out[2 * i] = hit.kind === RAY_QUERY_INTERSECTION_NONE ? -1 : hit.t;
    out[2 * i + 1] = f32(hit.kind);
  }
});
