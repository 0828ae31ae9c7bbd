declare const speeds: storage<f32[], "read_write">;

@compute([64])
export function damp(id: builtin<"global_invocation_id">) {
  if (id.x >= speeds.length) return;
  if (speeds[id.x] > 50) console.warn("too fast:", speeds[id.x]);
  speeds[id.x] /= 2;
}

export function halve(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) {
    console.log(xs[i]);
    xs[i] /= 2;
  }
}
