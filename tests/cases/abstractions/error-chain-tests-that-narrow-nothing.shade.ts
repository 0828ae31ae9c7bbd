interface P { x: f32 | null }
// A chain that is cut short gives `undefined`, which is not `null` either.
export function strict(p?: P): f32 {
  if (p?.x !== null) return p.x ?? 0.; //~ error TS8003
  return 0.;
}
export function unequal(p?: P): f32 {
  if (p?.x !== 1.) return p.x ?? 0.; //~ error TS8003
  return 0.;
}
