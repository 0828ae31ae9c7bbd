// out u32: 16777217 2147483649 35 4000000001 193 25 11 1
import { add, GRID, LONG, MASKS, ODD, SMALL, total, TURN } from "./_abstract.wgsl";

declare const out: storage<u32[], "read_write">;

export const main = compute([1], () => {
  out[0] = u32(ODD[0]);
  out[1] = u32(ODD[2]);
  out[2] = u32((SMALL[2] / 2) * 10);
  out[3] = MASKS.x;
  out[4] = u32(LONG & 255);
  out[5] = u32((GRID[0][0] + GRID[1][0]) * 10);
  add(total, SMALL);
  out[6] = u32(total);
  out[7] = u32((TURN * vec2(1, 0)).y);
});
