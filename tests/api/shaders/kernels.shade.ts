class Body {
  position: vec3;
  mass: f32;
}

interface Span {
  low: f32;
  high: f32;
}

/** Multiplies each element. */
export function scale(out: f32[], xs: f32[], factor: f32) {
  for (let i = 0; i < xs.length; i++) out[i] = xs[i] * factor;
}

export function centre(xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) sum += x;
  const mean = sum / xs.length;
  for (let i = 0; i < xs.length; i++) xs[i] -= mean;
  return mean;
}

export function keep(kept: u32[], xs: u32[], least: u32): u32 {
  for (const x of xs) if (x >= least) kept.push(x);
  return kept.length;
}

// Only the GPU knows how long the second loop is.
export function number(out: u32[], counts: u32[]) {
  let total: u32 = 0;
  for (const count of counts) total += count;
  for (let i: u32 = 0; i < total; i++) out[i] = i + 1;
}

// One array is both stored to and added to atomically.
export function tally(bins: u32[], xs: u32[]) {
  for (let i = 0; i < bins.length; i++) bins[i] = 0;
  for (const x of xs) bins[x % bins.length] += 1;
}

export function move(bodies: Body[], turn: mat3x3, by: vec3, back: bool) {
  for (const body of bodies) body.position = turn * body.position + (back ? -by : by) / body.mass;
}

export function clip(points: vec3[], within: Span): Span {
  let high: f32 = -1000;
  for (const point of points) high = max(high, point.z);
  for (let i = 0; i < points.length; i++) points[i] = clamp(points[i], vec3(within.low), vec3(within.high));
  return { low: within.low, high };
}

export function has(xs: i32[], wanted: i32): bool {
  return xs.some((x) => x === wanted);
}

export function firstAbove(xs: f32[], least: f32): f32 | undefined {
  return xs.find((x) => x > least);
}

export function swap(left: u32[], right: u32[]) {
  for (let i = 0; i < left.length; i++) {
    const held = left[i];
    left[i] = right[i];
    right[i] = held;
  }
}
