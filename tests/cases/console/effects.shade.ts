// Arguments run once, left to right, whether or not anything is recorded. An object is read at the call.
declare const out: storage<f32[], "read_write">;

function next(): f32 {
  out[0] += 1;
  return out[0];
}

const advances = (): bool => next() > 0;

function twice<T extends f32 | vec2>(x: T): T {
  console.log("doubling", x);
  return x + x;
}

@compute([1])
export function main() {
  console.log(next(), out[0], next()); //= next(); next();
  console.assert(advances(), "never", next()); //= advances(); next();
  const point = { x: out[0] };
  console.log(point);
  point.x += 1;
  out[1] = twice(point.x) + twice(vec2(point.x, 1)).y;
}
// out: 4 12
// log: 18 [0, 0, 0] log: 1 1 2
// log: 21 [0, 0, 0] log: { x: 4 }
// log: 12 [0, 0, 0] log: doubling 5
// log: 12 [0, 0, 0] log: doubling [5, 1]
