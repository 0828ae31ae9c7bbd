// The arrays of a kernel may be empty, so `length - 1` may be negative, and a test of the length guards an index.
// call greater: {"xs":[],"n":4}
// result: 4
export function greater(xs: f32[], n: u32): u32 {
  return Math.max(xs.length - 1, n);
}

// call butLast: {"out":[1,2,3],"xs":[]}
// after: {"out":[1,2,3]}
// call butLast: {"out":[1,2,3],"xs":[5,5,5]}
// after: {"out":[0,0,3]}
export function butLast(out: f32[], xs: f32[]) {
  for (let i: u32 = 0; i < xs.length - 1; i++) out[i] = 0;
}

// call lastLarge: {"xs":[]}
// result: -1
export function lastLarge(xs: f32[]): i32 {
  return xs.findLastIndex((x) => x > 3);
}

// call firstOr: {"xs":[]}
// result: 7
export function firstOr(xs: f32[]): f32 {
  return xs.length > 0 && xs[0] > 1 ? xs[0] : 7;
}

// call guardedBound: {"out":[1,2],"counts":[]}
// after: {"out":[1,2]}
// call guardedBound: {"out":[1,2],"counts":[9,1]}
// after: {"out":[0,2]}
export function guardedBound(out: f32[], counts: u32[]) {
  for (let i = 0; i < counts.length && i < counts[counts.length - 1]; i++) out[i] = 0;
}
