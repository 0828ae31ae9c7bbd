// A method's default may read `this`.
// out: 3 5
declare const out: storage<array<f32>, "read_write">;

class Gain {
  level = 3;
  apply(by = this.level): f32 {
    return by;
  }
}

@compute([1])
export function main() {
  const gain = new Gain();
  out[0] = gain.apply();
  out[1] = gain.apply(5);
}
