// HLSL: FXC merges neighbouring stores across a load, in either direction, also in a buffer with no runtime array.
// bind 1 f32: 5
// out: 5 0 0 5
interface State {
  a: f32;
  b: f32;
  before: f32;
  after: f32;
}
declare const state: storage<State, "read_write">;
declare const given: uniform<f32>;

@compute([1])
export function main() {
  state.b = 0;
  const before = state.a;
  state.a = given;
  const after = state.a;
  state.before = before;
  state.after = after;
}
