// A literal with an empty key is checked like any other.
export function f(): f32 {
  const sizes: Record<"" | "big", f32> = { "": 1., huge: 2. }; //~ error
  return sizes.big;
}
