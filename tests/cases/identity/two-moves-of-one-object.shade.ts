// The call stores one object, which it got twice, in two places. So a write to one would show in the other.
interface Cell { x: f32 }

export function passedTwice(): f32 {
  let a: Cell = { x: 1 }, b: Cell = { x: 2 };
  const store = (p: Cell, q: Cell) => { a = p; b = q; };
  const cell: Cell = { x: 3 };
  store(cell, cell);
  a.x = 9;
  return b.x; //~ error TS8104
}

export function passedAndCaptured(first: bool): f32 {
  let a: Cell = { x: 1 }, b: Cell = { x: 2 };
  const shift = (p: Cell) => { b = a; a = p; };
  shift(first ? a : a);
  a.x = 9;
  return b.x; //~ error TS8104
}
