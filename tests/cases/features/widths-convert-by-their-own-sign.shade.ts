// Each is wrong, or cannot be written, in one of naga's writers.
// bind 1 u32: 4294967295 65535 1199570944 131073
// out i32: 0 -1 65535 32767 0 2 1 1
declare const out: storage<i32[], "read_write">;
declare const input: storage<{ ones: u32; half: u32; large: f32; pair: u32 }>;

export const main = compute([1], () => {
  out[0] = i32(i64(input.ones) >> 32);
  out[1] = i32(u64(i32(input.ones)) >> 32);
  out[2] = i32(u16(input.half));
  out[3] = i32(i16(input.large));
  out[4] = i32(~u16(input.half));
  out[5] = i32(bitcast<vec2<u16>>(input.pair).y);
  out[6] = i32(bitcast<vec4<i16>>(bitcast<u64>(vec2u(0, input.pair))).z);
  out[7] = i32(u16(input.half) * u16(input.half));
});
