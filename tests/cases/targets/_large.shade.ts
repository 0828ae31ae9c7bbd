// `next` is large as written, though a driver soon finds that it only adds 1.
const idle = (x: u32): u32 => max(min(x | 0, x & x), min(x ^ 0, max(x + 0, x * 1))) | (x & (x | x) & min(x, x - 0));
const idle4 = (x: u32): u32 => idle(idle(idle(idle(x))));
const idle16 = (x: u32): u32 => idle4(idle4(idle4(idle4(x))));
const idle64 = (x: u32): u32 => idle16(idle16(idle16(idle16(x))));
export const next = (x: u32): u32 => idle64(idle64(idle64(x))) + 1;
