// Each row holds arguments, each followed by its result in JavaScript. The relative errors are small.
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.1202882 -0.13 -0.1303665 0.6 0.6366536 9.9 9965.181 10.1
// bind 1 f32: 12171.51 -89.4 -3.348863e+38
// bind 1 f32: 1e-30 1 0.6 1.185465 -9.9 9965.181 10.1 12171.51 -89.4 3.348863e+38
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.1194273 -0.13 -0.1292726 0.6 0.5370496 -45 -1 3e+38 1
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.1197138 -0.13 -0.1296366 0.6 0.5688249 -4000 -8.987197
// bind 1 f32: 1e+20 46.74485 -3e+38 -89.28999
// bind 1 f32: 1.0000001 0.0004882812 1.0001 0.01414319 1.007 0.1182524 1.009 0.1340632 2 1.316958 4000 8.987197 1e+20
// bind 1 f32: 46.74485 3e+38 89.28999
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.120581 -0.13 -0.1307398 0.6 0.6931472 0.99999994 8.66434
// bind 1 f32: -0.99999994 -8.66434
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.1202899 -0.13 -0.130369 0.6 0.6435011 0.9999 1.556653 -1
// bind 1 f32: -1.570796
// bind 1 f32: 1e-30 1.570796 0.6 0.9272952 0.9999 0.01414343 0.99999994 0.000345267 -0.9999 3.127449 -1 3.141593
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.0001 0.12 0.1194289 -0.13 -0.129275 0.6 0.5404195 1e+20 1.570796
// bind 1 f32: -3e+38 -1.570796
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 0.000100005 0.12 0.1274968 -0.13 -0.1219046 0.6 0.8221188 88.7
// bind 1 f32: 3.325977e+38 -3e+38 -1
// bind 1 f32: 1e-30 1e-30 -1e-10 -1e-10 0.0001 9.9995e-05 0.12 0.1133287 -0.13 -0.1392621 0.6 0.4700036 -0.99999994
// bind 1 f32: -16.63553 3e+38 88.59685
// bind 1 f32: 1e-30 1 88.7 3.325977e+38 -87 1.645811e-38
// bind 1 f32: 2e-38 -86.80509 3e+38 88.59685 
// bind 1 f32: 2e-38 -125.2333 3e+38 127.8182 
// bind 1 f32: 2e-38 -37.69897 3e+38 38.47712 1.0001 4.343448e-05
// bind 1 f32: 2e-38 1.414214e-19 3e+38 1.732051e+19
// bind 1 f32: 8388609 8388609 -3e+38 -3e+38 -1.5 -1
// bind 1 f32: 2e+38 -2e+38 2.828427e+38 2e-38 3e-38 3.605551e-38 1e+20 1e-20 1e+20 1e+15 2e+15 2.236068e+15 1e-15
// bind 1 f32: 5e-16 1.118034e-15
// bind 1 f32: 2e+38 3e+38 0.5880026 2e-38 3e-38 0.5880026 1e-20 1 1e-20 3e+38 1e-30 1.570796 -1e-30 -3e+38 -3.141593
// out: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;

let read: u32 = 0;
let written: u32 = 0;

const next = () => { return given[read++]; };

function compare(count: u32, call: () => f32) {
  for (let i: u32 = 0; i < count; i++) {
    const found = call();
    const expected = next();
    // Scaled, since a GPU may not divide by so large a number.
    const scale: f32 = abs(expected) > 1e30 ? 1e-10 : 1;
    out[written] += abs((found * scale) / (expected * scale) - 1) / f32(count);
  }
  written++;
}

export const main = compute([1], () => {
  compare(9, () => Math.sinh(next()));
  compare(5, () => Math.cosh(next()));
  compare(8, () => Math.tanh(next()));
  compare(9, () => Math.asinh(next()));
  compare(8, () => Math.acosh(next()));
  compare(8, () => Math.atanh(next()));
  compare(8, () => Math.asin(next()));
  compare(6, () => Math.acos(next()));
  compare(8, () => Math.atan(next()));
  compare(8, () => Math.expm1(next()));
  compare(8, () => Math.log1p(next()));
  compare(3, () => Math.exp(next()));
  compare(2, () => Math.log(next()));
  compare(2, () => Math.log2(next()));
  compare(3, () => Math.log10(next()));
  compare(2, () => Math.sqrt(next()));
  compare(3, () => Math.round(next()));
  compare(5, () => Math.hypot(next(), next()));
  compare(5, () => Math.atan2(next(), next()));
});
