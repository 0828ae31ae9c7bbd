// out: 2 3 1 8
declare const out: storage<f32[], "read_write">;
let point: workgroup<vec3>;
let frames: workgroup<array<mat2, 2>>;

@compute([1])
export function main() {
  point = vec3(1., 2., 3.);
  frames[1] = mat2(5., 6., 7., 8.);
  out[0] = workgroupUniformLoad(point.y);
  const ends = workgroupUniformLoad(point.zx);
  out[1] = ends.x;
  out[2] = ends.y;
  out[3] = workgroupUniformLoad(frames[1][1][1]);
}
