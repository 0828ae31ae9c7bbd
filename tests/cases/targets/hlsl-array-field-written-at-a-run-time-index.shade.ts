// HLSL: an array in a struct is written at a run-time index, which FXC refuses (X3500), in a local, a module
// variable, a method and an export.
// bind 1 i32: 2
// out: 5 6 7 1 8
declare const out: storage<array<f32>, "read_write">;
declare const at: uniform<i32>;

class Stack {
  items: array<f32, 4> = [1, 1, 1, 1];
  count: i32 = 0;
  push(value: f32) {
    this.items[this.count++] = value;
  }
}
let history = new Stack();

export interface Row {
  cells: array<f32, 3>;
}
export function mark(row: inout<Row>, i: i32) {
  row.cells[i] = 8;
}

@compute([1])
export function main() {
  const stack = new Stack();
  stack.items[at] = 5;
  stack.push(6);
  history.items[at] = 7;
  const row: Row = { cells: [0, 0, 0] };
  mark(row, at);
  out[0] = stack.items[2];
  out[1] = stack.items[0];
  out[2] = history.items[2];
  out[3] = history.items[1];
  out[4] = row.cells[2];
}
