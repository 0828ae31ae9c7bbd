// Assigning an inherited static makes a new one on the subclass. That is refused, as it is with no mixin.
declare const out: storage<f32[], "read_write">;

function Counting<B extends AnyClass>(Base: B) {
  return class extends Base {
    static n = 0;
    static bump() { this.n++; } //~ error TS8005
  };
}

class Plain { a = 1; }
const Counted = Counting(Plain);
class Left extends Counted {}
class Right extends Counted {}

@compute([1])
export function main() {
  Left.bump();
  Left.bump();
  Right.bump();
  out[0] = Left.n;
  out[1] = Right.n;
}
