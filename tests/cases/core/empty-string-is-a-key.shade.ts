// The empty string is a key like any other.
// out: 1 2
declare const out: storage<array<f32>, "read_write">;

@compute([1])
export function main() {
  const sizes: Record<"" | "big", f32> = { "": 1., big: 2. };
  out[0] = sizes[""];
  out[1] = sizes.big;
}
