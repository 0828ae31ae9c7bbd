// A constant may hold optional values, and its initializer may test them.
// out: 0.5 -1 9 0 1 4 5
declare const out: storage<f32[], "read_write">;

interface Lamp { power: f32; range?: f32; parent: i32 | null }

const LAMPS: Lamp[] = [{ power: 1, range: 0.5, parent: null }, { power: 2, parent: 9 }];
const given = (p?: f32) => (p ? 1 : 0);
const isLarge = (x: f32) => x > 0 && Math.sqrt(x) > 1;
const NONE = given() + Number(isLarge(-4));
const RANGED = LAMPS.reduce((count, lamp) => count + given(lamp.range), 0);
const [WIDTH, HEIGHT] = [4, 5];

@compute([1])
export function main() {
  out[0] = LAMPS[out[63]].range ?? -1;
  out[1] = LAMPS[1].range ?? -1;
  out[2] = f32(LAMPS[out[63]].parent ?? LAMPS[1].parent ?? 0);
  out[3] = NONE;
  out[4] = RANGED;
  out[5] = WIDTH;
  out[6] = HEIGHT;
}
