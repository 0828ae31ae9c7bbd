// A fix is offered only where it compiles, and a bare name in a literal keeps its key.
const take = (point: { x: f32 }) => point.x;

export function scaled(u: u32) {
  u *= 0.5; //~ error TS8003
}

export const shorthand = (x: u32) => take({ x }); //~ error TS8003
export const optional = (x: f32): vec2 | undefined => x; //~ error TS8003
export const far = () => -Infinity; //~ error TS8022
export const farther = () => Number.MAX_VALUE; //~ error TS8022

export function halving() {
  for (let s = -8; s !== 0; s /= 2) take({ x: s }); //~ error TS8007
}
