// A helper's writes never land, so a loop that waits on them needs another way out.
// out u32: 0 9 9 9 0 9 9 9
// pixel 0 0: -1 -1 -1 -1
// pixel 1 0: 2 8 0 1
declare const out: storage<array<atomic<u32>>, "read_write">;

function countTo(slot: u32, goal: u32): u32 {
  while (true) {
    const before = atomicAdd(out[slot], 1);
    if (before >= goal) { return before; }
  }
}

@fragment
export function fs(@builtin("position") p: vec4): vec4 {
  const slot = u32(p.y) * 4 + u32(p.x);
  if (p.x < 1.) { discard; }
  while (atomicAdd(out[slot], 1) < 2) {}
  do { atomicAdd(out[slot], 1); } while (atomicLoad(out[slot]) < 6);
  const last = countTo(slot, 8);
  return vec4(dpdx(p.x * 2.), f32(last), 0., 1.);
}
