// The tree of a sum fixes its workgroups.
@workgroup_size([32]) //~ error TS8077
export function total(xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) sum += x;
  return sum;
}
