// A clone of a list that holds one object twice also holds one object twice.
interface Cell { v: f32 }
export function direct(): f32 {
  const c: Cell = { v: 1. };
  const both = structuredClone([c, c]);
  both[0].v = 2.;
  return both[1].v; //~ error
}
function bump(cells: [Cell, Cell]): f32 {
  const copy = structuredClone(cells);
  copy[0].v += 1.;
  return copy[1].v;
}
export function throughCall(): f32 {
  const c: Cell = { v: 1. };
  return bump([c, c]); //~ error
}
export function distinct(): f32 {
  const c: Cell = { v: 1. };
  const both = structuredClone([c, { ...c }]);
  both[0].v = 2.;
  return both[1].v + c.v + bump([c, { ...c }]);
}
