// A kernel does not say which invocations are neighbours, so it has nothing that they share.
let tile: workgroup<array<f32, 64>>;

export function waits(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) {
    workgroupBarrier(); //~ error TS8034
    xs[i] = 0;
  }
}

export function shares(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] = tile[0]; //~ error TS8033
}

export function slopes(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] = dpdx(xs[i]); //~ error TS8102
}

export function gathers(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] = subgroupAdd(xs[i]); //~ error TS8102
}
