// The input holds 65535, 2, -32768 and -3, two to a word.
// bind 1 u32: 196607 4294803456
// out i32: 1 65534 32767 -1 -2 4 196608 10922
interface Input { pair: vec2<u16>; least: i16; small: i16 }
interface Results { wide: array<i32, 6>; packed: vec2<u16>; third: i32 }
declare const out: storage<Results, "read_write">;
declare const input: storage<Input>;

export const main = compute([1], () => {
  const { pair, least, small } = input;
  out.wide[0] = i32(pair.x + pair.y);
  out.wide[1] = i32(pair.x * pair.y);
  out.wide[2] = i32(least - 1);
  out.wide[3] = i32(small / 2);
  out.wide[4] = i32(small >> 1);
  out.wide[5] = i32(pair.y << u32(pair.y + 15));
  out.packed = pair + 1;
  out.third = i32(least / small);
});
