// What the right side or an index does is seen in JavaScript's order.
// out: 6 3 10 1
declare const out: storage<f32[], "read_write">;

class Gauge {
  raw = 0;
  set level(value: f32) {
    this.raw = value * 2;
  }
}

@compute([1])
export function main() {
  let held: f32 | undefined = 5;
  const clear = () => {
    held = undefined;
    return 1;
  };
  held += clear();
  out[0] = held ?? -1;
  const gauge = new Gauge();
  out[1] = gauge.level = 3;
  out[2] = gauge.raw + 4;
  let v = vec2(1, 2);
  const replace = (): i32 => {
    v = vec2(8, 9);
    return 0;
  };
  out[3] = v[replace()];
}
