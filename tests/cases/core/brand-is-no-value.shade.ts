// A `unique symbol` marks types only.
declare const seconds: unique symbol;

export function twice(): f32 {
  return seconds * 2.; //~ error
}
