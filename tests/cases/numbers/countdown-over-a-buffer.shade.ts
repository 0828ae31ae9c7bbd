// A counter that starts at a length goes below zero.
// bind 1 f32: 7 2 3
// out: 3 2 1
declare const out: storage<f32[], "read_write">;

declare const xs: storage<f32[]>;

@compute([1])
export function main() {
  let at = 0;
  for (let i = xs.length - 1; i >= 0; i--) out[at++] = i - 1 < 0 ? 1 : xs[i];
}
