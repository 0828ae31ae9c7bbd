// bind 1 u32: 1 2 3 4
// out u32: 8 6 4 2
// targets: wgsl spv
declare const out: coherent<storage<u32[], "read_write">>;
declare const shared: coherent<volatile<storage<u32[], "read_write">>>;

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  shared[i] *= 2;
  storageBarrier();
  out[i] = shared[3 - i];
});
