// HLSL: the subgroup's values come in a struct, beside the invocation's index, in an entry that zeroes
// workgroup memory. naga looks for each only among the entry's own parameters.
// GLSL ES has no subgroups, so there it is TS8015.
// out: 1 0
declare const out: storage<array<f32>, "read_write">;
let tile: workgroup<array<f32, 2>>;

class Ids {
  @builtin("subgroup_size") size: u32;
  @builtin("local_invocation_index") index: u32;
}

@compute([1])
export function main(ids: Ids) {
  tile[ids.index] = f32(ids.size > 0);
  out[0] = tile[0];
  out[1] = tile[1];
}
