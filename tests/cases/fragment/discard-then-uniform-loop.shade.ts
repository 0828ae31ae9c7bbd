// `trips` reads what the loop writes, but its result does not depend on that. So helpers stay in the loop.
// out: 1
// pixel 0 0: -1 -1 -1 -1
// pixel 1 0: 6 0 0 1
declare const out: storage<array<f32>, "read_write">;

function trips(x: f32): f32 {
  if (x + out[1] < 1.) { discard; }
  return 3.;
}

@fragment
export function fs(@builtin("position") p: vec4): vec4 {
  let sum = 0.;
  for (let i = 0.; i < trips(p.x); i += 1.) {
    sum += dpdx(p.x * (i + 1.));
    out[0] = 1.;
  }
  return vec4(sum, 0., 0., 1.);
}
