// Each invocation adds 256 elements, with neighbours reading neighbours, and a tree joins the workgroup's.
@group(0) @binding(0) var<storage, read_write> sums: array<f32>;
@group(0) @binding(1) var<storage> xs: array<f32>;

var<workgroup> partial: array<f32, 256>;

@compute @workgroup_size(256)
fn sum(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let count = arrayLength(&xs);
  var total = 0.;
  for (var k = 0u; k < 256; k++) {
    let i = group.x * 65536 + k * 256 + lane;
    if i < count { total += xs[i]; }
  }
  partial[lane] = total;
  for (var half = 128u; half > 0; half >>= 1) {
    workgroupBarrier();
    if lane < half { partial[lane] += partial[lane + half]; }
  }
  if lane == 0 { sums[group.x] = partial[0]; }
}
