// A file's own `out` and `binding` are ordinary types.
// out: 1 2
type out<T> = T;
type binding<A, B> = B;

declare const out: storage<f32[], "read_write">;
const two: binding<f32, f32> = 2;

function spoil(x: out<f32>) { x = 9; }

export const main = compute([1], () => {
  let x = 1.0;
  spoil(x);
  out[0] = x;
  out[1] = two;
});
