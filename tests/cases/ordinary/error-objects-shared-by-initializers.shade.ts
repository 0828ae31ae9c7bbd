// An initializer may put one object in two places, and no write may then show that they are copies.
interface P { x: f32; y: f32 }

const make = (): P => ({ x: 1, y: 2 });
const POINT = make();
const HOLDER = { point: POINT };
const TWICE = [POINT, POINT];

export function throughACopy() {
  const copy = { ...HOLDER };
  copy.point.x = 4; //~ error TS8104
  return POINT.x;
}

export function throughAClone() {
  const copies = clone(TWICE); //~ error TS8104
  copies[0].x = 4;
  return copies[1].x;
}

function pair(): [{ y: f32; x: f32 }, { y: f32; x: f32 }] {
  const point = make();
  return [point, point];
}
let converted = pair();
let cloned = clone([POINT, POINT]);

export function throughVariables() {
  converted[0].x = 4; //~ error TS8104
  cloned[0].x = 4; //~ error TS8104
  return converted[1].x + cloned[1].x;
}
