// A return before a loop skips every later step, whether the host could tell or only the GPU.
// call unlessOff: {"xs":[1,2],"isOn":true}
// after: {"xs":[2,4]}
// call unlessOff: {"xs":[1,2],"isOn":false}
// call meanOrDefault: {"xs":[]}
// result: -1
// call meanOrDefault: {"xs":[1,2,6]}
// result: 3
// call toUnitSum: {"xs":[1,3],"done":{"items":[],"capacity":2}}
// after: {"xs":[0.25,0.75],"done":{"items":[0.25,0.75],"length":2}}
// result: 1
// call toUnitSum: {"xs":[2,-2],"done":{"items":[],"capacity":2}}
// result: -1
// call copyIfLong: {"out":[0,0,0],"xs":[1]}
// result: false
// call copyIfLong: {"out":[0,0,0],"xs":[1,2,3]}
// after: {"out":[1,2,3]}
// result: true
// call firstZero: {"xs":[4,0,5,0]}
// result: 1
// call firstZero: {"xs":[4]}
// result: -1
export function unlessOff(xs: f32[], isOn: bool) {
  if (!isOn) return;
  for (let i = 0; i < xs.length; i++) xs[i] *= 2;
}

export function meanOrDefault(xs: f32[]): f32 {
  if (xs.length === 0) return -1;
  let sum = xs[0];
  for (let i = 1; i < xs.length; i++) sum += xs[i];
  return sum / xs.length;
}

export function toUnitSum(xs: f32[], done: f32[]): i32 {
  let sum = 0;
  for (const x of xs) sum += x;
  if (sum === 0) return -1;
  for (let i = 0; i < xs.length; i++) xs[i] /= sum;
  for (const x of xs) done.push(x);
  return 1;
}

// The guard keeps a short `xs` from being refused.
export function copyIfLong(out: f32[], xs: f32[]): bool {
  if (xs.length < out.length) return false;
  for (let i = 0; i < out.length; i++) out[i] = xs[i];
  return true;
}

export function firstZero(xs: u32[]): i32 {
  for (let i: i32 = 0; i < xs.length; i++) if (xs[i] === 0) return i; //~ warning TS8070
  return -1;
}
