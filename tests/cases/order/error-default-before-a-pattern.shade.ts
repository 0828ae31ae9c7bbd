// JavaScript takes the first argument apart before it runs the default, whose write would show the order.
interface Counter { n: f32 }

let shared: Counter = { n: 1 };

function bump(): f32 {
  return ++shared.n;
}

function add({ n }: Counter, more = bump()): f32 {
  return n + more;
}

export function total(): f32 {
  return add(shared); //~ error TS8020
}
