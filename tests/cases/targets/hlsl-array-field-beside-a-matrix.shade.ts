// HLSL: an array in a struct that holds matrices is written at a run-time index. FXC refuses that (X3500), and
// DXC crashes if such a struct is the only element of an array.
// bind 1 i32: 1
// out: 9 5 0
declare const out: storage<array<f32>, "read_write">;
declare const at: uniform<i32>;

interface Pose {
  weights: array<f32, 2>;
  bones: array<mat2x3, 2>;
}
let pose: Pose;

@compute([1])
export function main() {
  pose.bones[at][at][at] = 9;
  const own = clone(pose);
  own.weights[at] = 5;
  out[0] = own.bones[1][1].y;
  out[1] = own.weights[1];
  out[2] = pose.weights[1];
}
