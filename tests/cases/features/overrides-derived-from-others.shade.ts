// override base: 3
// out: 6 7 2.5 6
const base: override<u32, { id: 7 }> = 1;
const doubled: override<u32> = base * 2;
const half: override<f32> = doubled > 4 ? max(f32(base), 5) / 2 : 0;
let start: u32 = doubled + 1;
let tile: workgroup<array<atomic<u32>, doubled>>;
declare const out: storage<f32[], "read_write">;

export const main = compute([base * 2], (i: builtin<"local_invocation_index">) => {
  atomicAdd(tile[0], 1);
  const count = workgroupUniformLoad(tile[0]);
  if (i > 0) return;
  out[0] = f32(doubled);
  out[1] = f32(start);
  out[2] = half;
  out[3] = f32(count);
});
