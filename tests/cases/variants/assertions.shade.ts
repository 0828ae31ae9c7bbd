// out: 4
const SIZE = 4;
const isPowerOfTwo = (n: number) => (n & (n - 1)) === 0;
const_assert(isPowerOfTwo(SIZE), "the tile is halved");
declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  const_assert(SIZE > 2);
  if (SIZE > 8) const_assert(false);
  out[0] = SIZE;
}
