// Each callee puts its object in a second place and writes it there, while another route reads it.
class P { x = 1.; }
function listed(p: P, q: P): f32 { const list = [q]; list[0].x = 5.; return p.x; }
export function twice(): f32 {
  const a = new P();
  return listed(a, a); //~ error TS8104
}
export function apart(): f32 { return listed(new P(), new P()); }

class Pair {
  a = new P();
  b = new P();
  raise(p: P): f32 { const least = this.a.x <= this.b.x ? this.a : this.b; least.x = 9.; return p.x; }
}
export function field(): f32 {
  const pair = new Pair();
  return pair.raise(pair.a); //~ error TS8104
}

function run(work: () => void) { work(); }
function replace(xs: P[], kept: P): f32 {
  run(() => { const old = xs[0]; xs[0] = new P(); old.x = 7.; });
  return kept.x;
}
export function twoCallsDown(): f32 {
  const xs = [new P()];
  return replace(xs, xs[0]); //~ error
}
