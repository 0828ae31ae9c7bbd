// HLSL: in one loop with the calls whose arguments vary, the first call's result would look varying too, and FXC would
// refuse the barrier.
// bind 1 u32: 1
// out u32: 7 6 5 4
import { next } from "./_large.shade.ts";

declare const out: storage<array<u32>, "read_write">;
declare const seed: uniform<u32>;
let tile: workgroup<array<u32, 4>>;

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  const common = next(seed);
  tile[i] = next(next(next(next(i))));
  if (common > 1) {
    workgroupBarrier();
    out[i] = tile[3 - i];
  }
});
