// Every target and every device takes this variant.
// out: 1
const NATIVE: define<bool> = false;
declare const out: storage<f32[], "read_write">;
declare const scene: acceleration_structure;
declare const maps: binding_array<texture_2d<f32>>;
declare const depths: coherent<storage<{ nearest: atomic<u64>; half: f16 }, "read_write">>;
declare const counts: texture_storage_2d<"r32uint", "atomic">;

export const main = compute([1], () => {
  out[0] = 1;
  if (NATIVE) {
    out[0] = traceRay(scene, vec3(0), textureLoad(maps[1], vec2u(0), 0).xyz)?.t ?? f32(depths.half);
    atomicMax(depths.nearest, 1);
    textureAtomicAdd(counts, vec2u(0), 1);
  }
});
