@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var<storage> xs: array<f32>;
@group(0) @binding(2) var<uniform> factor: f32;

// Workgroups go in rows of 1024.
@compute @workgroup_size(64)
fn map(@builtin(global_invocation_id) id: vec3u) {
  let i = id.y * 65536 + id.x;
  if i < arrayLength(&xs) { out[i] = factor * xs[i] + 1; }
}
