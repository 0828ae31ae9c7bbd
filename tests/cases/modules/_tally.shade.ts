export let count = 0;
export function twice(x: f32): f32 {
  return x * 2;
}
