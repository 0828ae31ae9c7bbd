// What a test has shown of `xs[i]` says nothing of the next element.
// out: 2 7
declare const out: storage<f32[], "read_write">;

interface Slot { value?: f32 }

@compute([1])
export function main() {
  const xs: Slot[] = [{ value: 2 }, {}];
  let i = i32(out[63]);
  if (xs[i].value !== undefined) {
    out[0] = xs[i].value ?? 7;
    i++;
    out[1] = xs[i].value ?? 7;
  }
}
