// A size of workgroup, `@inout` on an array, a kernel that another calls, and an override.
// override gain: 3
// call wide: {"xs":{"repeat":[1,2],"length":130}}
// after: {"xs":{"repeat":[3,6],"length":130}}
// call narrow: {"xs":[1,2,3]}
// after: {"xs":[2,3,4]}
// call both: {"a":[1,2],"b":[5]}
// after: {"a":[2,3],"b":[6]}
const gain: override<f32> = 1;

@workgroup_size([128])
export function wide(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] *= gain;
}

@workgroup_size([1])
export function narrow(@inout xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] += 1;
}

export function both(a: f32[], b: f32[]) {
  narrow(a);
  narrow(b);
}
