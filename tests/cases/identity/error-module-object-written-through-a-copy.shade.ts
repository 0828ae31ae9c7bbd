// A callee writes the object that a module variable held, while its caller keeps that object too.
interface P { x: f32 }
let a: P = { x: 1. }, b: P = { x: 2. };

function renew() { a.x += (a = { x: 21. }).x; }
function after(p: P, work: () => void): f32 { work(); return p.x; }
export const replaced = (): f32 => after(a, renew); //~ error

function raise(first: bool) {
  const chosen = first ? a : b;
  chosen.x = 5.;
  a = { x: 0. };
  b = { x: 0. };
}
function relay(first: bool) { raise(first); }
export function twoCallsDown(first: bool): f32 {
  const kept = a;
  relay(first);
  return kept.x; //~ error
}
