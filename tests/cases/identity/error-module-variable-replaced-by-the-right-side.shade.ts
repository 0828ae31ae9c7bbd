// JavaScript finds the object before it evaluates the right side, and so writes the old one.
interface P { x: f32 }
let a: P = { x: 1. };
function renew(): f32 { a = { x: 20. }; return 2.; }
export function f(): f32 {
  a.x = renew();
  return a.x; //~ error
}
