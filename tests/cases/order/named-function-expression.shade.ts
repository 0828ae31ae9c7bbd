// The name of a `function` expression means that function inside it, and hides an outer one.
const inner = (x: f32) => x;

export function f(x: f32): f32 {
  const outer = function inner(y: f32): f32 {
    return y > 0 ? inner(y - 1) : 0; //~ error TS8031
  };
  return outer(x);
}
