// then: read
// out i32: 28 7 255 8 0 -7
declare const out: storage<i32[], "read_write">;
declare const counts: texture_storage_2d<"r32uint", "atomic">;
declare const signed: texture_storage_2d<"r32sint", "atomic">;

export const main = compute([8], (i: builtin<"local_invocation_index">) => {
  textureAtomicAdd(counts, vec2u(0, 0), i);
  textureAtomicMax(counts, vec2u(1, 0), i);
  textureAtomicOr(counts, vec2u(2, 0), u32(1) << i);
  textureAtomicXor(counts, vec2u(3, 0), i + 1);
  textureAtomicAnd(signed, vec2i(0, 1), -1);
  textureAtomicMin(signed, vec2i(1, 1), -i32(i));
});

export const read = compute([1], () => {
  for (let x = 0; x < 4; x++) out[x] = i32(textureLoad(counts, vec2i(x, 0)).x);
  for (let x = 0; x < 2; x++) out[4 + x] = textureLoad(signed, vec2i(x, 1)).x;
});
