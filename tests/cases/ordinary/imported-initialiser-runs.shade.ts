// An imported file's initialisers write what `main` reads. They are refused, and not dropped.
// or refused, at a line of its library.
import { issued } from "./_tickets.shade";

declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  out[0] = issued();
}
