// Depth lies above the id in one word, so the nearest of 128 points wins each of four pixels, and keeps its id.
// Depth is reversed: greater is nearer.
// dispatch: 2 1 1
// out u32: 60 99 49 96 30 100 19 97
declare const pixels: storage<array<atomic<u64>, 4>, "read_write">;

export const main = compute([64], (id: builtin<"global_invocation_id">) => {
  const depth = (id.x * 37) % 101;
  atomicMax(pixels[id.x % 4], (u64(depth) << 32) | u64(id.x));
});
