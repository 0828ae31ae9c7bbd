// out: 0.6 0.8 7 9 7
declare const out: storage<f32[], "read_write">;
class Vector {
  constructor(public x: f32, public y: f32) {}
  scale(by: f32) { this.x *= by; this.y *= by; return this; }
  shift(by: f32) { this.x += by; this.y += by; return this; }
  divide(by: f32): this { return this.scale(1. / by); }
  normalize() { return this.divide(length(vec2(this.x, this.y))); }
  stretch() { return this.normalize().scale(10.); }
}

@compute([1])
export function main() {
  const v = new Vector(3., 4.);
  v.normalize();
  out[0] = v.x;
  out[1] = v.y;
  const same = v.stretch().shift(1.);
  out[2] = v.x;
  out[3] = v.y;
  out[4] = same.x;
}
