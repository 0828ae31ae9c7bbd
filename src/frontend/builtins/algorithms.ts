// The package `typeshade/algorithms`. A file makes kernels of those that it re-exports, and its own kernels may call any.

function map(out: f32[], x: f32[], f: (value: f32) => f32): void {
  for (let i = 0; i < out.length; i++) out[i] = f(x[i]);
}

function zipWith(out: f32[], x: f32[], y: f32[], f: (a: f32, b: f32) => f32): void {
  for (let i = 0; i < out.length; i++) out[i] = f(x[i], y[i]);
}

export function copy(out: f32[], x: f32[]): void {
  map(out, x, (value) => value);
}

export function fill(out: f32[], value: f32): void {
  out.fill(value);
}

export function sequence(out: f32[], start: f32, step: f32): void {
  for (let i = 0; i < out.length; i++) out[i] = start + i * step;
}

export function add(out: f32[], x: f32[], y: f32[]): void {
  zipWith(out, x, y, (a, b) => a + b);
}

export function sub(out: f32[], x: f32[], y: f32[]): void {
  zipWith(out, x, y, (a, b) => a - b);
}

export function mul(out: f32[], x: f32[], y: f32[]): void {
  zipWith(out, x, y, (a, b) => a * b);
}

export function div(out: f32[], x: f32[], y: f32[]): void {
  zipWith(out, x, y, (a, b) => a / b);
}

export function scale(out: f32[], x: f32[], factor: f32): void {
  map(out, x, (value) => value * factor);
}

export function absMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => abs(value));
}

export function negMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => -value);
}

export function sqrtMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => sqrt(value));
}

export function rsqrtMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => inverseSqrt(value));
}

export function expMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => exp(value));
}

export function logMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => log(value));
}

export function expm1Map(out: f32[], x: f32[]): void {
  map(out, x, (value) => expm1(value));
}

export function log1pMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => log1p(value));
}

export function floorMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => floor(value));
}

export function ceilMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => ceil(value));
}

/** Halves go to the even side. */
export function roundMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => round(value));
}

export function signMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => sign(value));
}

export function sinMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => sin(value));
}

export function cosMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => cos(value));
}

export function tanMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => tan(value));
}

export function tanhMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => Math.tanh(value));
}

/** `1 / (1 + exp(-x))`, with no step that overflows. */
export function sigmoidMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => exp(min(value, 0)) / (1 + exp(-abs(value))));
}

export function reluMap(out: f32[], x: f32[]): void {
  map(out, x, (value) => max(value, 0));
}

export function clipMap(out: f32[], x: f32[], lo: f32, hi: f32): void {
  map(out, x, (value) => min(max(value, lo), hi));
}

export function sum(x: f32[]): f32 {
  return x.reduce((total, value) => total + value, 0.0);
}

export function maxAll(x: f32[]): f32 {
  return x.reduce((most, value) => max(most, value), x[0]);
}

export function minAll(x: f32[]): f32 {
  return x.reduce((least, value) => min(least, value), x[0]);
}

// The next read `x` as `[outer, axis, inner]`. They fold each run along its middle, in order, into `[outer, inner]`.

function runStart(axis: u32, inner: u32, i: u32): u32 {
  return (i / inner) * axis * inner + (i % inner);
}

function foldRun(x: f32[], axis: u32, inner: u32, i: u32, start: f32, f: (folded: f32, value: f32) => f32): f32 {
  const first = runStart(axis, inner, i);
  for (let k: u32 = 0; k < axis; k++) start = f(start, x[first + k * inner]);
  return start;
}

/** The position of the first value in a run that none beats. */
function bestInRun(x: f32[], axis: u32, inner: u32, i: u32, beats: (value: f32, best: f32) => bool): u32 {
  const first = runStart(axis, inner, i);
  let best: u32 = 0;
  for (let k: u32 = 1; k < axis; k++) if (beats(x[first + k * inner], x[first + best * inner])) best = k;
  return best;
}

function eachRun(out: f32[], x: f32[], axis: u32, inner: u32, f: (i: u32) => f32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    // Nothing uses this, but it has a host refuse an `x` that is too short.
    const _last = x[runStart(axis, inner, u32(out.length) - 1) + (axis - 1) * inner];
    out[i] = f(i);
  }
}

export function sumAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => foldRun(x, axis, inner, i, 0, (a, b) => a + b));
}

export function meanAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => foldRun(x, axis, inner, i, 0, (a, b) => a + b) / f32(axis));
}

export function prodAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => foldRun(x, axis, inner, i, 1, (a, b) => a * b));
}

export function maxAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => foldRun(x, axis, inner, i, x[runStart(axis, inner, i)], (a, b) => max(a, b)));
}

export function minAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => foldRun(x, axis, inner, i, x[runStart(axis, inner, i)], (a, b) => min(a, b)));
}

export function argMaxAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => f32(bestInRun(x, axis, inner, i, (a, b) => a > b)));
}

export function argMinAxis(out: f32[], x: f32[], axis: u32, inner: u32): void {
  eachRun(out, x, axis, inner, (i) => f32(bestInRun(x, axis, inner, i, (a, b) => a < b)));
}

// Only in this file may a parallel loop read an integer that it adds to. That takes the scan that `push` has, so
// neither of these needs `sums`.

export function inclusiveScan(out: u32[], x: u32[], sums: u32[]): void {
  let total: u32 = 0;
  for (let i = 0; i < out.length; i++) {
    total += x[i];
    out[i] = total;
  }
}

export function exclusiveScan(out: u32[], x: u32[], sums: u32[]): void {
  let total: u32 = 0;
  for (let i = 0; i < out.length; i++) {
    const value = x[i];
    out[i] = total;
    total += value;
  }
}

/** Gathers the elements whose flag is 1, and fills the rest with 0. `offsets` is the exclusive scan of `flags`. */
export function compact(out: f32[], x: f32[], flags: u32[], offsets: u32[]): void {
  // This has a host refuse arrays that are shorter than `x`.
  for (let k = 0; k < x.length; k++) {
    const _kept = offsets[k] + flags[k];
  }
  for (let i: u32 = 0; i < out.length; i++) {
    // Finds the last element before which at most `i` are kept.
    let at: u32 = 0;
    for (let stride: u32 = 1 << 30; stride > 0; stride >>= 1) {
      if (at + stride < x.length && offsets[at + stride] <= i) at += stride;
    }
    out[i] = at < x.length && offsets[at] === i && flags[at] !== 0 ? x[at] : 0;
  }
}

/** Adds to `bins`, which divide the range from `lo` to `hi` evenly. A value outside it counts in the nearest. */
export function histogram(bins: u32[], x: f32[], lo: f32, hi: f32): void {
  const last = u32(bins.length) - 1;
  const density = bins.length / (hi - lo);
  // Nothing uses this, but it has a host refuse to count with no bins.
  const _first = bins[0];
  for (const value of x) bins[min(u32((value - lo) * density), last)] += 1;
}
