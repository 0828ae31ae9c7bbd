// A loop test that a `u32` can never fail is refused, also when the body has another exit.
declare const xs: storage<f32[], "read_write">;

@compute([1])
export function main() {
  for (let i: u32 = xs.length - 1; i >= 0; i--) { //~ error TS8003
    if (xs[i] > 5) break;
  }
  let j: u32 = xs.length - 1;
  while (j >= 0) { //~ error TS8003
    xs[j] = 1;
    j--;
  }
}
