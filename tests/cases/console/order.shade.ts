// The entry has no built-in value that names its invocation, and z sorts before y before x.
declare const out: storage<array<atomic<u32>, 1>, "read_write">;

function count(times: u32) {
  for (let i: u32 = 0; i < times; i++) {
    console.log(i);
  }
}

@compute([2, 1, 1])
export function main(lane: builtin<"local_invocation_index">) {
  count(lane + 1);
  atomicAdd(out[0], 1);
}
// dispatch: 1 2 2
// out u32: 8
// log: 6 [0, 0, 0] log: 0
// log: 6 [1, 0, 0] log: 0
// log: 6 [1, 0, 0] log: 1
// log: 6 [0, 1, 0] log: 0
// log: 6 [1, 1, 0] log: 0
// log: 6 [1, 1, 0] log: 1
// log: 6 [0, 0, 1] log: 0
// log: 6 [1, 0, 1] log: 0
// log: 6 [1, 0, 1] log: 1
// log: 6 [0, 1, 1] log: 0
// log: 6 [1, 1, 1] log: 0
// log: 6 [1, 1, 1] log: 1
