// The depth test of `atomic-depth-test-of-64-bits`, on a texture.
// dispatch: 2 1 1
// then: read
// cpu: may refuse
// out u32: 60 99 49 96 30 100 19 97
declare const out: storage<u64[], "read_write">;
declare const pixels: texture_storage_2d<"r64uint", "atomic">;

export const main = compute([64], (id: builtin<"global_invocation_id">) => {
  textureAtomicMax(pixels, vec2u(id.x % 4, 1), (u64((id.x * 37) % 101) << 32) | u64(id.x));
});

export const read = compute([2], (id: builtin<"global_invocation_id">) => {
  out[id.x] = textureLoad(pixels, vec2u(id.x, 1)).x;
});
