// An optional used as a condition is one mistake.
declare const out: storage<array<f32>, "read_write">;

interface Hit { t: f32 }

function trace(): Hit | null {
  return { t: 1 };
}

@compute([1])
export function main() {
  const hit = trace();
  if (hit) { //~ error TS8003
    out[0] = hit.t;
  }
}
