// HLSL: naga names the helpers that build and zero an array after its shape, which `f64` shares with `vec2u`.
// Each kind of memory holds both here, in either order.
// bind 1 u32: 1 0 0 1074266112 0 1074790400 5 6 7 8
// out u32: 2 1 0 3 4 7 9 11 20 6 1 2 4 7 3 5
// bind 2 u32: 0 1074266112 0 0 0 1074790400 0 0 5 6 0 0 7 8 0 0
interface Both {
  index: u32;
  reals: array<f64, 2>;
  pairs: array<vec2u, 2>;
}

declare const out: storage<array<u32>, "read_write">;
declare const given: storage<Both>;
declare const padded: uniform<{ reals: array<f64, 2>; pairs: array<vec2u, 2> }>;
let tile: workgroup<array<array<vec2u, 2>, 2>>;
let grid: array<array<f64, 2>, 2> = [
  [8, 9],
  [10, 11],
];
const STEPS: array<f64, 3> = [10, 20, 30];
const CORNERS: array<vec2u, 3> = [vec2u(3, 4), vec2u(5, 6), vec2u(7, 8)];

const swapped = <T>([first, second]: array<T, 2>): array<T, 2> => [second, first];
const realAt = (index: u32) => ({ value: given.reals[index] });
const pairAt = (index: u32) => ({ value: given.pairs[index] });

export const main = compute([1], () => {
  const k = given.index;
  const pairs: array<vec2u, 3> = [vec2u(0), vec2u(k), vec2u(2)];
  const reals: array<f64, 3> = [f64(k), 2, 3];
  out[0] = u32(reals[k]);
  out[1] = pairs[k].y;
  for (let i: u32 = 0; i < 2; i++) {
    const [zeros, empty] = [new Array<f64>(5).fill(0), new Array<vec2u>(5).fill(vec2u(0))];
    zeros[i] = 3;
    empty[i] = vec2u(3);
    out[2 + i] = u32(zeros[k]) + empty[k + 1].x;
  }
  const both = clone(given);
  out[4] = u32(swapped(both.reals)[k - 1]);
  out[5] = swapped(both.pairs)[k - 1].x;
  out[6] = u32(grid[k - 1][k]);
  grid[k] = swapped(grid[k]);
  out[7] = u32(grid[k][k - 1]);
  out[8] = u32(STEPS[k]);
  out[9] = CORNERS[k].y;
  tile[k] = [vec2u(k), vec2u(2)];
  const seen = workgroupUniformLoad(tile);
  out[10] = seen[k][0].x;
  out[11] = seen[k][k].y;
  // Structs that differ in nothing else: two literals', and those that pad the elements of a uniform.
  out[12] = u32(realAt(k).value);
  out[13] = pairAt(k).value.x;
  const copy = clone(padded);
  copy.reals[k] = 0;
  out[14] = u32(copy.reals[k - 1]);
  out[15] = copy.pairs[k - 1].x;
});
