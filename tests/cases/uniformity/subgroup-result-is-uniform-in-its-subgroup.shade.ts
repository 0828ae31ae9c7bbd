// A subgroup call needs uniformity only within the subgroup, which a reduction, a ballot and a broadcast keep.
// targets: wgsl
declare const out: storage<array<f32>, "read_write">;

@compute([64])
export function main(@builtin("local_invocation_index") local: u32) {
  if (subgroupAdd(1.) > 2.) out[0] = subgroupMax(f32(local));
  if (subgroupBallot(true).x > 2) out[1] = subgroupMax(f32(local));
  if (subgroupBroadcastFirst(1.) > 2.) out[2] = subgroupMax(f32(local));
}
