// Every target: an override gives the size of one entry's workgroup, and an entry of another stage keeps none.
// out: 1 1 1 0
declare const out: storage<array<f32>, "read_write">;
const SIDE: override<u32> = 3;

@compute([SIDE])
export function main(i: builtin<"local_invocation_index">) {
  out[i] = 1;
}

@fragment
export function paint(): vec4 {
  return vec4(1);
}
