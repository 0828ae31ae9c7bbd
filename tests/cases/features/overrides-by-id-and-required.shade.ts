// The workgroup has 2 * 3 + 1 invocations.
// override gain: 4
// override side: 3
// out: 7 4 10 0.5
declare const out: storage<f32[], "read_write">;
const gain: override<f32, { id: 3 }> = 1;
declare const side: override<u32, { id: 1200, required: true }>;
const bias: override<f32, { id: 0 }> = 0.5;
const total: override<f32> = gain * 2 + 2;
let seen: workgroup<atomic<u32>>;

export const main = compute([side * 2 + 1], (i: builtin<"local_invocation_index">) => {
  atomicAdd(seen, 1);
  const count = workgroupUniformLoad(seen);
  if (i > 0) return;
  out[0] = f32(count);
  out[1] = gain;
  out[2] = total;
  out[3] = bias;
});
