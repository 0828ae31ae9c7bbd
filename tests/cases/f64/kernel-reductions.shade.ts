// Doubles pass through the scratch whole. These sums are exact in any order, and too long for an `f32`.
// floats: f64
// call total: {"xs": {"repeat": [1099511627776.5, 0.25, -3], "length": 300}}
// result: 109951162777375
// call total: {"xs": []}
// result: 0
// call least: {"xs": [1.0000000002, 1.0000000001, 1.0000000003]}
// result: 1.0000000001
// call greatest: {"xs": [-1e200, -1e100, -1e300]}
// result: -1e100
// call centre: {"points": [[4294967296.5, 1], [0.25, 2]]}
// result: [2147483648.375, 1.5]
// call above: {"kept": {"items": [], "capacity": 4}, "xs": [0.1, 0.10000000000000002, 7], "bar": 0.1}
// after: {"kept": {"items": [0.10000000000000002, 7], "length": 2}}
export function total(xs: f64[]): f64 {
  let sum: f64 = 0;
  for (const x of xs) sum += x;
  return sum;
}

export function least(xs: f64[]): f64 {
  let best: f64 = 1e308;
  for (const x of xs) best = min(best, x);
  return best;
}

export function greatest(xs: f64[]): f64 {
  let best: f64 = -1e308;
  for (const x of xs) best = max(best, x);
  return best;
}

export function centre(points: vec2f64[]): vec2f64 {
  let sum = vec2f64(0);
  for (const point of points) sum += point;
  return sum / f64(points.length);
}

export function above(kept: f64[], xs: f64[], bar: f64) {
  for (const x of xs) if (x > bar) kept.push(x);
}
