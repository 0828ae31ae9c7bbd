// Only a kernel's own parameter has a length that can grow.
declare const log: storage<f32[], "read_write">;

export function ontoBuffer(xs: f32[]) {
  for (const x of xs) log.push(x); //~ error TS8115
}

export function ontoLocal(xs: f32[]) {
  const few = [1.0, 2.0];
  few.push(xs[0]); //~ error TS8115
}
