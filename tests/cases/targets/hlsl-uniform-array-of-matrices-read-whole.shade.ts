// HLSL: a uniform array of matrices is passed on whole. DXC misplaces a copy of a `row_major` array.
// bind 1 f32: 1 2 3 0 4 5 6 0 7 8 9 0 10 11 12 0
// out: 14
declare const out: storage<array<f32>, "read_write">;
declare const bones: uniform<array<mat2x3, 2>>;

function ends(all: array<mat2x3, 2>): f32 {
  return all[0][0].y + all[1][1].z;
}

@compute([1])
export function main() {
  out[0] = ends(bones);
}
