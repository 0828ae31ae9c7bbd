// A constructor's default may read an earlier parameter property.
// out: 8
declare const out: storage<array<f32>, "read_write">;

class Rect {
  constructor(public width = 1, public height = width * 2) {}
}

@compute([1])
export function main() {
  out[0] = new Rect(4).height;
}
