// What is left of a wrong value has no lanes to fold.
export function f(): i32 {
  const none: i32 = []; //~ error
  return none * none;
}
