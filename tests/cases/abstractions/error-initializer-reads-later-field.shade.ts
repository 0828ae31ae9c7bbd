// A field initializer cannot read a field declared below it.
declare const out: storage<array<f32>, "read_write">;

class Box {
  area = this.side * 2; //~ error TS8120
  side = 2;
}

@compute([1])
export function main() {
  out[0] = new Box().area;
}
