// `inout<T>` and `out<T>` are `@inout` and `@out`, and fit arrows too.
// out: 1 2 0.25 3 7 8 9 2
declare const out: storage<f32[], "read_write">;

function swap<T>(a: inout<T>, b: inout<T>) {
  [a, b] = [b, a];
}

const split = (x: f32, whole: out<f32>) => {
  whole = floor(x);
  return x - whole;
};

class Ticket {
  constructor(public next: inout<f32>) {
    next++;
  }
  take(into: out<vec2>) {
    into = vec2(this.next);
  }
}

export const main = compute([1], () => {
  let a = 2.0;
  let b = 1.0;
  swap(a, b);
  out[0] = a;
  out[1] = b;
  let whole: f32;
  out[2] = split(3.25, whole);
  out[3] = whole;
  let next = 7.0;
  let pair: vec2;
  new Ticket(next).take(pair);
  out[4] = pair.y;
  out[5] = next;
  const bump = (x: inout<f32>) => { x += a; };
  bump(next);
  out[6] = next;
  out[7] = 1;
  bump(out[7]);
});
