// A `number` is an `f32`, which loses the low bits that a hash is made of.
declare const xs: storage<f32[]>;

export const scattered = (x: number) => (x * 73856093) & 255; //~ error TS8003

export function mixed(x: number) {
  x = Math.imul(x, 0x45d9f3b); //~ error TS8003
  return x & 255;
}

export function folded() {
  let hash = 0;
  for (const x of xs) hash = ((hash << 5) - hash + x) | 0; //~ error TS8003
  return hash & 255;
}

let seed = 1;
export const random = () => {
  seed = (seed * 48271) % 2147483647; //~ error TS8003
  return seed / 2147483647;
};

export const scaled = (x: number) => (x * 0xffffffff) >>> 0;
export const hashed = (x: u32) => x / 0xffffffff; //~ warning TS8003

const green = (color: number) => (color >> 8) & 255; //~ error TS8003
export const fromLiteral = () => green(0xff8040ff);
export const wrappedTime = (seconds: number) => (seconds * 1000) % 86400000;
