// A base constructor cannot call a function field of a subclass, which is not assigned yet.
declare const out: storage<array<f32>, "read_write">;

class Base {
  seen = 0;
  pick = () => 1;
  constructor() {
    this.seen = this.pick(); //~ error TS8120
  }
}

class Derived extends Base {
  pick = () => 2;
}

@compute([1])
export function main() {
  out[0] = new Derived().seen;
}
