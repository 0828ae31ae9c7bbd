// Eight additions of 2 ** 31 + 1 carry into the high word. The least of -7 * 2 ** 32 has -7 there.
// then: exchange
// out i32: 8 4 0 -7 5 6 255 0 0 36
// targets: wgsl spv hlsl
interface Totals { sum: atomic<u64>; least: atomic<i64>; swapped: atomic<u64>; before: u64; shared: u64 }
declare const totals: storage<Totals, "read_write">;
let shared: workgroup<atomic<u64>>;

export const main = compute([8], (i: builtin<"local_invocation_index">) => {
  atomicAdd(totals.sum, 0x80000001);
  atomicMin(totals.least, -i64(i) << 32);
  atomicOr(totals.swapped, u64(1) << i);
  atomicAdd(shared, u64(i + 1) << 32);
  const all = workgroupUniformLoad(shared);
  if (i === 0) totals.shared = all;
});

export const exchange = compute([1], () => {
  totals.before = atomicExchange(totals.swapped, 0x600000005);
});
