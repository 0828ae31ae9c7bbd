// An imported file's static block writes what `main` reads. It is refused, and not dropped.
// or refused, at a line of its library.
import { read } from "./_setup.shade";

declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  out[0] = read();
}
