// A module variable shares the object that is stored in it, and the one that is read from it.
interface P { x: f32 }
interface Holder { p: P }
let current: P = { x: 1. };
let kept: Holder = { p: { x: 2. } };

function renew(): P { current = { x: 10. }; return current; }
export function returned(): f32 {
  const p = renew();
  current.x += 1.;
  return p.x; //~ error TS8104
}

function refill(from: Holder, to: Holder) { from.p = { x: 10. }; to.p = from.p; }
export function handedOn(): f32 {
  const own: Holder = { p: { x: 0. } };
  refill(kept, own);
  kept.p.x += 1.;
  return own.p.x; //~ error TS8104
}

function store(to: Holder, p: P) { to.p = p; }
export function stored(): f32 {
  const own: P = { x: 0. };
  store(kept, own);
  kept.p.x += 1.;
  return own.x; //~ error TS8104
}
