export function mistakes(long: u64, short: u16, xs: array<f32, 4>) {
  let sum = 0;
  sum += short; //~ error TS8003
  const rounded: u64 = 0x9e3779b97f4a7c15; //~ error TS8003
  const untyped = 5n; //~ error TS8013
  const element = xs[long]; //~ error TS8003
  const shifted = short << 16; //~ error TS8003
  const mask = long & (1 << 31); //~ error TS8003
}
