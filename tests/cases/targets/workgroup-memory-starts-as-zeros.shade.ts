// SPIR-V and GLSL: every part of workgroup memory is zero in each workgroup, and whole structs and arrays pass
// between it and a buffer, although only the buffer's types may have a layout.
// dispatch: 4 1 1
// bind 1 f32: 1 2 3 4 5 6 7
// out: 0 0 0 0 7 6
declare const out: storage<array<f32>, "read_write">;
interface Cell {
  weights: array<f32, 6>;
  mass: f32;
}
declare const given: storage<Cell>;
let cells: workgroup<array<Cell, 7>>;
let total: workgroup<atomic<u32>>;
let one: workgroup<Cell>;

@compute([3])
export function main(i: builtin<"local_invocation_index">, group: builtin<"workgroup_id">) {
  let found = f32(atomicLoad(total)) + one.mass + one.weights[5];
  for (const cell of cells) found += cell.mass + cell.weights[4];
  workgroupBarrier();
  if (i === 0) {
    out[group.x] = found;
    atomicAdd(total, 1);
    for (let k = 0; k < 7; k++) cells[k] = clone(given);
    one = clone(cells[6]);
  }
  const seen = workgroupUniformLoad(one);
  if (i === 0 && group.x === 0) {
    out[4] = seen.mass;
    out[5] = seen.weights[5];
  }
}
