// Reduce, then scan. A workgroup has a tile of 65536 elements, and there are at most 4096 tiles.
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@group(0) @binding(1) var<storage> xs: array<u32>;
@group(0) @binding(2) var<storage, read_write> tiles: array<u32>;

var<workgroup> partial: array<u32, 256>;

@compute @workgroup_size(256)
fn reduce(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let count = arrayLength(&xs);
  var total = 0u;
  for (var k = 0u; k < 256; k++) {
    let i = group.x * 65536 + k * 256 + lane;
    if i < count { total += xs[i]; }
  }
  partial[lane] = total;
  for (var half = 128u; half > 0; half >>= 1) {
    workgroupBarrier();
    if lane < half { partial[lane] += partial[lane + half]; }
  }
  if lane == 0 { tiles[group.x] = partial[0]; }
}

// The sum of `own` over the lanes before this one.
fn before(lane: u32, own: u32) -> u32 {
  var total = own;
  for (var reach = 1u; reach < 256; reach <<= 1) {
    partial[lane] = total;
    workgroupBarrier();
    if lane >= reach { total += partial[lane - reach]; }
    workgroupBarrier();
  }
  return total - own;
}

@compute @workgroup_size(256)
fn offsets(@builtin(local_invocation_index) lane: u32) {
  let first = lane * 16;
  let end = min(first + 16, arrayLength(&tiles));
  var total = 0u;
  for (var i = first; i < end; i++) { total += tiles[i]; }
  total = before(lane, total);
  for (var i = first; i < end; i++) {
    let tile = tiles[i];
    tiles[i] = total;
    total += tile;
  }
}

@compute @workgroup_size(256)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = group.x * 65536 + lane * 256;
  let end = min(first + 256, arrayLength(&xs));
  var total = 0u;
  for (var i = first; i < end; i++) { total += xs[i]; }
  total = tiles[group.x] + before(lane, total);
  for (var i = first; i < end; i++) {
    total += xs[i];
    out[i] = total;
  }
}
