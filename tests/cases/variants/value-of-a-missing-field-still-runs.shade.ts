// JavaScript evaluates every entry of a literal and every initializer.
// out: 1 2 2
import { SKINNED } from "./_features.shade";

declare const out: storage<f32[], "read_write">;
let calls = 0;
const next = () => (calls += 1);

class Joint {
  first: when<SKINNED, f32> = next();
  constructor(public weight: f32, public index: when<SKINNED, u32>) {}
}
class Child extends Joint {}

@compute([1])
export function main() {
  const pair: { skipped: when<SKINNED, f32>; kept: f32 } = { skipped: next(), kept: calls };
  out[0] = pair.kept;
  out[1] = new Child(2, 0).weight;
  out[2] = calls;
}
