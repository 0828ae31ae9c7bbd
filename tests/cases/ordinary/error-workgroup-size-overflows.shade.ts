// The product of the extents is 2^32, which WGSL does not allow.
@compute([2048, 2048, 1024]) export function main() {} //~ error TS8037

const WIDTH: override<u32> = 16384;
@compute([WIDTH, 16384, 64]) export function overridden() {} //~ error TS8037
