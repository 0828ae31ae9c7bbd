// A variable that is an integer only by inference does not silently wrap below zero.
declare const out: storage<array<f32>, "read_write">;

@compute([1])
export function main() {
  for (let i = 0; i < out.length; i++) {
    if (i - 1 < 0) out[0] = 1; //~ error TS8003
  }
}
