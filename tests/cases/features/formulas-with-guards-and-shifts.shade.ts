// Making a pipeline evaluates both arms, and takes a lost bit for an error.
// out: 4 0 0 -2147483648 4294967294
declare const out: storage<f32[], "read_write">;

const count: override<u32> = 0;
const size: override<f32> = 0;
const one: override<i32> = 1;
const ones: override<u32> = 0xffffffff;
const share: override<u32> = count > 0 ? 8 / count : 4;
const inverse: override<f32> = size > 0 ? 1 / size : 0;
const root: override<f32> = size > 1 ? sqrt(size - 1) : 0;
const sign: override<i32> = one << 31;
const even: override<u32> = ones << 1;

export const main = compute([1], () => {
  out[0] = f32(share);
  out[1] = inverse;
  out[2] = root;
  out[3] = f32(sign);
  out[4] = f32(even);
});
