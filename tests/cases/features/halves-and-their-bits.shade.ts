// As an `f16`, 1 is 0x3c00 and -2 is 0xc000.
// bind 1 u32: 3221240832
// out: 1 -2 1
declare const out: storage<f32[], "read_write">;
declare const bits: storage<u32>;

export const main = compute([1], () => {
  const pair = bitcast<vec2h>(bits);
  out[0] = f32(pair.x);
  out[1] = f32(pair.y);
  out[2] = bitcast<u32>(pair.yx) === 0x3c00c000 ? 1 : 0;
});
