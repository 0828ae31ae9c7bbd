// A uniform starts each vector, column and element on 16 bytes. Each `-1` is padding.
// bind 1 f64: 0.1 -1 1.1 1.2 1.3 -1 0.2 -1
// bind 1 f64: 2.1 2.2 2.3 -1 3.1 3.2 3.3 -1 4.1 4.2 4.3 -1
// bind 1 f64: 5.1 -1 5.2 -1 6.1 6.2 6.3 -1 7.1 7.2 7.3 -1 0.3
// bind 2 f64: 8.1 8.2 8.3
// bind 3 f64: 9.1
// bind 4 u32: 1
// out f64: 0.1 1.3 0.2 3.2 4.1 5.2 7.2 0.3 8.2 9.1 4.3 7.3 5.2 9.2
interface View {
  near: f64;
  eye: vec3f64;
  far: f64;
  turn: mat3<f64>;
  times: array<f64, 2>;
  lights: array<vec3f64, 2>;
  last: f64;
}

declare const out: storage<f64[], "read_write">;
declare const view: uniform<View>;
declare const sun: uniform<vec3f64>;
declare const clock: uniform<f64>;
declare const one: uniform<u32>;

const corner = (m: mat3<f64>): f64 => m[2].z;

export const main = compute([1], () => {
  out[0] = view.near;
  out[1] = view.eye.z;
  out[2] = view.far;
  out[3] = view.turn[one][one];
  out[4] = view.turn[2].x;
  out[5] = view.times[one];
  out[6] = view.lights[one][one];
  out[7] = view.last;
  out[8] = sun[one];
  out[9] = clock;

  // Read whole, they lose that padding.
  out[10] = corner(view.turn);
  let copy = view;
  copy.near = copy.lights[one].z;
  out[11] = copy.near;
  out[12] = copy.times[one];
  out[13] = (view.eye + sun).x;
});
