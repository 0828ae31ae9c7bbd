// Counts numbers from 0 to 1 into bins. Each workgroup counts in its own memory first, so that
// few atomics reach the buffer.
const BINS = 16;

declare const samples: storage<f32[]>;
declare const bins: storage<array<atomic<u32>, typeof BINS>, "read_write">;

let local: workgroup<array<atomic<u32>, typeof BINS>>;

export const count = compute([64], (id: builtin<"global_invocation_id">, lane: builtin<"local_invocation_index">) => {
  if (id.x < samples.length) {
    atomicAdd(local[min(u32(samples[id.x] * BINS), BINS - 1)], 1);
  }
  workgroupBarrier();
  if (lane < BINS) atomicAdd(bins[lane], atomicLoad(local[lane]));
});
