// Four bodies under gravity, by Runge and Kutta's method. With every call inlined, it has 1,045 operations on doubles.
// Nothing loops over the bodies, so a driver must compile each one of those.
// The result is Node's, for the same operations in the same order.
// bind 1 u32: 0 0 0 0 0 0
// bind 1 u32: 0 1072693248 0 0 2576980378 1069128089
// bind 1 u32: 0 0 0 3221225472 858993459 1070805811
// bind 1 u32: 0 3221749760 0 1071644672 2576980378 3217660313
// bind 1 u32: 0 0 1202590843 3213130465 0 0
// bind 1 u32: 0 0 0 1072693248 0 0
// bind 1 u32: 1717986918 1072064102 0 0 2576980378 1068079513
// bind 1 u32: 0 0 2576980378 3219233177 2576980378 1069128089
// bind 1 u32: 0 1072693248 1202590843 1065646817 3161095930 1063818100 1202590843 1066695393
// bind 1 u32: 2696277389 1051772663 1202590843 1065646817 20 0
// out u32: 1681498814 3213017707 255418689 1059336469 1576870898 3217491377
interface Four {
  a: vec3f64;
  b: vec3f64;
  c: vec3f64;
  d: vec3f64;
}

interface State {
  places: Four;
  speeds: Four;
}

declare const out: storage<array<f64>, "read_write">;
declare const start: storage<{ state: State; masses: vec4f64; softening: f64; step: f64; steps: u32 }>;

function pull(from: vec3f64, to: vec3f64): vec3f64 {
  const gap = to - from;
  const square = dot(gap, gap) + start.softening;
  return gap * (1 / (square * sqrt(square)));
}

function slope({ places: { a, b, c, d }, speeds }: State): State {
  const m = start.masses;
  const [ab, ac, ad, bc, bd, cd] = [pull(a, b), pull(a, c), pull(a, d), pull(b, c), pull(b, d), pull(c, d)];
  return {
    places: speeds,
    speeds: {
      a: ab * m.y + ac * m.z + ad * m.w,
      b: bc * m.z + bd * m.w - ab * m.x,
      c: cd * m.w - ac * m.x - bc * m.y,
      d: -(ad * m.x + bd * m.y + cd * m.z),
    },
  };
}

function along(x: Four, by: Four, time: f64): Four {
  return { a: x.a + by.a * time, b: x.b + by.b * time, c: x.c + by.c * time, d: x.d + by.d * time };
}

function advanced(state: State, by: State, time: f64): State {
  return { places: along(state.places, by.places, time), speeds: along(state.speeds, by.speeds, time) };
}

function stepped(state: State, step: f64): State {
  const [half, third, sixth] = [step * 0.5, step / 3, step / 6];
  const first = slope(state);
  const second = slope(advanced(state, first, half));
  const middle = slope(advanced(state, second, half));
  const last = slope(advanced(state, middle, step));
  return advanced(advanced(advanced(advanced(state, first, sixth), second, third), middle, third), last, sixth);
}

function binding(from: vec3f64, to: vec3f64, masses: f64): f64 {
  const gap = to - from;
  return masses / sqrt(dot(gap, gap) + start.softening);
}

function energy({ places: { a, b, c, d }, speeds: v }: State): f64 {
  const m = start.masses;
  const motion = dot(m, vec4f64(dot(v.a, v.a), dot(v.b, v.b), dot(v.c, v.c), dot(v.d, v.d))) * 0.5;
  const ofFirst = binding(a, b, m.x * m.y) + binding(a, c, m.x * m.z) + binding(a, d, m.x * m.w);
  return motion - ofFirst - binding(b, c, m.y * m.z) - binding(b, d, m.y * m.w) - binding(c, d, m.z * m.w);
}

export const main = compute([1], () => {
  let state = start.state;
  for (let i: u32 = 0; i < start.steps; i++) state = stepped(state, start.step);
  out[0] = energy(state);
  out[1] = state.places.a.x;
  out[2] = state.places.d.z;
});
