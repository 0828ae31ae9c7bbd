export { inclusiveScan, sum } from "typeshade/algorithms";

export function map(out: f32[], xs: f32[], factor: f32) {
  for (let i = 0; i < xs.length; i++) out[i] = factor * xs[i] + 1;
}
