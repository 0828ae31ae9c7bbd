// Each buffer has a length of its own.
// bind 1[0] f32: 2 1 2 3
// bind 1[1] f32: 10 4 5
// targets: wgsl spv
// cpu: may refuse
// out: 12 3 90 2 10
interface Mesh { scale: f32; values: f32[] }
declare const out: storage<f32[], "read_write">;
declare const meshes: storage<binding_array<Mesh>>;

export const main = compute([2], (i: builtin<"local_invocation_index">) => {
  let sum = 0;
  for (const value of meshes[i].values) sum += value * meshes[i].scale;
  out[2 * i] = sum;
  out[2 * i + 1] = meshes[i].values.length;
  if (i === 0) out[4] = meshes[1].scale;
});
