// Three walls stand across the ray. Only the last shows its front.
// triangles 1: 0 0 5, 4 0 5, 0 4 5
// cutouts 1: 0 0 2, 4 0 2, 0 4 2
// triangles 1: 10 0 8, 14 0 8, 10 4 8, 0 0 8, 0 4 8, 4 0 8
// cpu: may refuse
// out: 2 11 1 0.25 0.5
// out: 5 -1 8 1 8 5 -1 1 4
declare const out: storage<f32[], "read_write">;
declare const scene: acceleration_structure;

export const main = compute([1], () => {
  const from = vec3(1, 2, 0);
  const along = vec3(0, 0, 1);
  const nearest = traceRay(scene, from, along);
  if (nearest) {
    out[0] = nearest.t;
    out[1] = f32(nearest.instance_custom_data);
    out[2] = f32(nearest.instance_index);
    out[3] = nearest.barycentrics.x;
    out[4] = nearest.barycentrics.y;
  }
  out[5] = traceRay(scene, from, along, { tmin: 3 })?.t ?? -1;
  out[6] = traceRay(scene, from, along, { tmax: 1.5 })?.t ?? -1;
  const masked = traceRay(scene, from, along, { cull_mask: 4 });
  out[7] = masked?.t ?? -1;
  out[8] = masked ? f32(masked.primitive_index) : -1;
  out[9] = traceRay(scene, from, along, { flags: RAY_FLAG_CULL_BACK_FACING })?.t ?? -1;
  out[10] = traceRay(scene, from, along, { flags: RAY_FLAG_CULL_NO_OPAQUE })?.t ?? -1;
  out[11] = traceRay(scene, from, -along)?.t ?? -1;
  out[12] = traceRay(scene, from, along, { flags: RAY_FLAG_TERMINATE_ON_FIRST_HIT }) ? 1 : 0;
  out[13] = traceRay(scene, from, along * 0.5)?.t ?? -1;
});
