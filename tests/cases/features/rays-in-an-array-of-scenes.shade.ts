// triangles 1[0]: 0 0 5, 4 0 5, 0 4 5
// triangles 1[1]: 0 0 7, 4 0 7, 0 4 7
// cpu: may refuse
// out: 5 7
declare const out: storage<f32[], "read_write">;
declare const scenes: binding_array<acceleration_structure, 2>;

export const main = compute([1], () => {
  out[0] = traceRay(scenes[0], vec3(1, 1, 0), vec3(0, 0, 1))?.t ?? -1;
  out[1] = traceRay(scenes[1], vec3(1, 1, 0), vec3(0, 0, 1))?.t ?? -1;
});
