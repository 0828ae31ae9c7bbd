// A subgroup has at least four invocations, so each pair is in one.
// cpu: may refuse
// out u32: 11 10 13 12
// targets: wgsl spv metal
declare const out: storage<u32[], "read_write">;
let shared: workgroup<array<u32, 4>>;

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  shared[i] = 10 + i;
  subgroupBarrier();
  out[i] = shared[i ^ 1];
});
