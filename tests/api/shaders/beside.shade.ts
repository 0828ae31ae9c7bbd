// Kernels beside an entry, and the resources that they share with it.
declare const bias: uniform<f32>;
declare const shown: storage<f32[], "read_write">;
declare const extra: immediate<f32>;
const gain: override<f32> = 1;

export const show = compute([1], () => {
  shown[0] = bias;
});

export function adjust(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] = xs[i] * gain + bias + extra;
}

export function count(xs: u32[]): u32 {
  let sum: u32 = 0;
  for (const x of xs) sum += x;
  return sum;
}
