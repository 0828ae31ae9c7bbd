// inverse takes a square matrix, and a constant one needs an inverse that its type can hold.
declare const out: storage<array<f32>, "read_write">;

const V = vec3(0.1, 0.7, 0.9);

@compute([1])
export function main() {
  const flat = inverse(mat2(1, 2, 2, 4)); //~ error TS8110
  // Rounding leaves this determinant just off zero.
  const repeated = inverse(mat3(V, vec3(0.3, 1.1, 0.17), V)); //~ error TS8110
  const zero = inverse(mat4()); //~ error TS8110
  const large = inverse(mat2x2h(1e-5, 0, 0, 1)); //~ error TS8110
  const tall = inverse(mat2x3(1, 0, 0, 0, 1, 0)); //~ error TS8036
  const scalar = inverse(out[0]); //~ error TS8036
  out[1] = inverse(mat2(out[0], 0, 0, 0))[0].x;
}
