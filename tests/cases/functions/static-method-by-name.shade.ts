// A static method may be passed by name, like any function.
// out: 16
declare const out: storage<array<f32>, "read_write">;

class Curve {
  static square(x: f32): f32 {
    return x * x;
  }
}

@compute([1])
export function main() {
  out[0] = [3, 4].map(Curve.square)[1];
}
