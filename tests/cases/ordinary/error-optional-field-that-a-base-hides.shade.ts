// JavaScript would find the `z` that the type does not show.
interface Flat { x: f32 }
interface Deep extends Flat { z: f32 }

const depth = (point: { x: f32; z?: f32 }) => point.z ?? 0;

export function hidden() {
  const deep: Deep = { x: 1, z: 7 };
  const flat: Flat = deep;
  return depth(flat); //~ error TS8003
}
