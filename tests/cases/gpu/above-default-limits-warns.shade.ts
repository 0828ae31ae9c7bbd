// Each of these compiles, with a warning at the line that passes the limit.
declare const out: storage<f32[], "read_write">;
declare const far: group<4, binding<0, uniform<f32>>>; //~ warning TS8128

let tile: workgroup<array<f32, 4096>>;
let total: workgroup<f32>; //~ warning TS8128
let history: array<vec4, 513>; //~ warning TS8128

function scratch(i: u32): f32 {
  const small = new Array<f32>(1024).fill(0);
  const large = new Array<f32>(1025).fill(0); //~ warning TS8128
  small[i] = 1;
  large[i] = 2;
  return small[0] + large[0];
}

export const main = compute([1], (i: builtin<"local_invocation_index">) => {
  total = tile[i] + history[i].x;
  out[0] = total + scratch(i) + far;
});

// The variable is in the built-in method, so the warning is at its call.
declare const table: storage<array<f32, 2100>>;
export const largest = (i: u32) => table.toSorted((a, b) => a - b)[i]; //~ warning TS8128
