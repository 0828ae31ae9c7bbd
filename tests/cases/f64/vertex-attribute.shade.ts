// Every target takes a double as an attribute of two words. `tests/api/doubles.rs` draws with one.
declare const origin: uniform<vec2f64>;

interface Point {
  height: location<0, f32>;
  east: location<1, f64>;
}

export const vs = vertex((point: Point, north: location<2, f64>) =>
  vec4(vec2(vec2f64(point.east, north) - origin), point.height, 1),
);
