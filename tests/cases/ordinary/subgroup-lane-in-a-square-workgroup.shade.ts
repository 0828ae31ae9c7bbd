// WGSL allows this, but naga does not.
declare const out: storage<f32[], "read_write">;

@compute([8, 8])
export function main(lane: builtin<"subgroup_invocation_id">) { //~ error TS8025
  out[lane] = 1;
}

const ROWS: override<u32> = 1;
interface Ids { group: builtin<"subgroup_id">; size: builtin<"subgroup_size"> } //~ error TS8025

export const tall = compute([64, ROWS], (ids: Ids) => { out[ids.group] = 1; });
export const row = compute([64, 1, 1], (lane: builtin<"subgroup_invocation_id">) => { out[lane] = 1; });
