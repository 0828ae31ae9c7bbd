// Initialisers that write nothing that the shader uses are skipped, whatever JavaScript they hold.
// out: 10
import { TABLE, Vec, gain } from "./_host.shade";
import "./_banner.shade";

declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  out[0] = TABLE[1] * gain * Vec.SCALE;
});
