// A spread that may omit a field cannot replace an earlier entry.
declare const out: storage<array<f32>, "read_write">;

interface Options { size: f32; gain?: f32 }

@compute([1])
export function main() {
  const defaults: Options = { size: 1, gain: 5 };
  const given: Options = { size: 2 };
  const merged: Options = { ...defaults, ...given }; //~ error TS8114
  out[0] = merged.gain ?? -1;
}
