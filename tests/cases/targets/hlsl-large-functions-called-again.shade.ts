// HLSL: repeated calls of a large function become the trips of a loop. Values, stores and branches that stand between
// the calls keep their order, and the loop starts afresh each time that it is reached.
// bind 1 u32: 5
// out u32: 51 100 1013 121 414 75 12 137 541 806
import { next } from "./_large.shade.ts";

interface Pair {
  low: u32;
  high: array<u32, 2>;
}

declare const out: storage<array<u32>, "read_write">;
declare const seed: storage<u32>;
let calls: u32 = 0;

function split(x: u32, by: u32): Pair {
  calls++;
  const y = next(x);
  return { low: y % by, high: [y / by, calls] };
}

function record(at: u32, value: u32) {
  out[at] = next(value) * 10 + calls;
}

export const main = compute([1], () => {
  for (let round: u32 = 0; round < 2; round++) {
    const at = round * 5;
    const first = split(seed + round, 4);
    const doubled = first.low * 2;
    record(at, doubled);
    const second = split(first.high[0] + calls + round, 2);
    if (second.low === 0) out[at + 1] = doubled + second.high[round];
    else out[at + 1] = 100;
    split(0, 1);
    record(at + 2, out[at + 1]);
    const third = split(doubled + second.high[1], 3);
    out[at + 3] = third.low + third.high[0] * 10 + first.high[1] * 100;
    out[at + 4] = doubled + second.low * 10 + calls * 100;
  }
});
