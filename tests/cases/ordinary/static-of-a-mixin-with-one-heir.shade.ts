// A mixin that is applied where it is extended has one heir, so its static is that heir's own.
// out: 2 1 1
declare const out: storage<f32[], "read_write">;

function Counting<B extends AnyClass>(Base: B) {
  return class extends Base {
    static n = 0;
    static bump() { this.n++; }
  };
}

class Plain { a = 1; }
class Left extends Counting(Plain) {}
class Right extends Counting(Plain) {}
const Named = Counting(Plain);

export const main = compute([1], () => {
  Left.bump();
  Left.bump();
  Right.bump();
  Named.bump();
  out[0] = Left.n;
  out[1] = Right.n;
  out[2] = Named.n;
});
