// The halves of 0 to 15 add up to 60.
// then: finish
// out: 60 -4 2.5 60
// targets: wgsl spv metal
declare const out: storage<array<atomic<f32>, 4>, "read_write">;

export const main = compute([16], (i: builtin<"local_invocation_index">) => {
  atomicAdd(out[0], f32(i) / 2);
  atomicSub(out[1], 0.25);
  if (i === 0) atomicStore(out[2], atomicLoad(out[3]) + 1);
});

export const finish = compute([1], () => {
  atomicStore(out[3], atomicLoad(out[0]) * atomicExchange(out[2], 2.5));
});
