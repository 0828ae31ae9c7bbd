@workgroup_size([32]) //~ error TS8077
export function half(x: f32): f32 {
  return x / 2;
}
