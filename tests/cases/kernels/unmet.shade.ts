// A call that must go wrong is refused before it starts. An access under a test is not judged.
// call add: {"out":[0,0,0],"xs":[1,2]}
// unmet: `xs[2]`, but `xs` has a length of 2
// call strided: {"out":[0,0,0,0],"count":2,"stride":4}
// unmet: `out[4]`
// call strided: {"out":[0,0,0,0],"count":2,"stride":0}
// unmet: the same element of `out`
// call strided: {"out":[0,0,0,0],"count":3,"stride":2147483648}
// unmet: `out` has a length of 4
// call strided: {"out":[0,0,0,0],"count":1,"stride":0}
// after: {"out":[1,0,0,0]}
// call strided: {"out":[],"count":0,"stride":0}
// call guarded: {"out":[0,0,0],"xs":[1,2]}
// after: {"out":[1,2,0]}
export function add(out: f32[], xs: f32[]) {
  for (let i = 0; i < out.length; i++) out[i] += xs[i];
}

export function strided(out: u32[], count: u32, stride: u32) {
  for (let i: u32 = 0; i < count; i++) out[i * stride] = i + 1;
}

export function guarded(out: f32[], xs: f32[]) {
  for (let i = 0; i < out.length; i++) if (i < xs.length) out[i] = xs[i];
}
