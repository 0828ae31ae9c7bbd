// Doubles start at zero in workgroup memory, and keep every bit on their way between invocations.
// bind 1 f64: 0.1 0.2 0.3 1e-17
// out f64: 1e-17 1 1e-17 0.3 1.6 0.3 0.2 1.4 0.2 0.1 1.2 0.1 0.6000000000000001 0.13333333333333333
declare const out: storage<f64[], "read_write">;
declare const given: storage<f64[]>;

let singles: workgroup<array<f64, 4>>;
let cells: workgroup<array<{ tag: u32; at: vec3f64; turn: mat2<f64> }, 4>>;
let total: workgroup<f64>;
let own: vec2f64 = vec2f64(0.1, 0.1 / 3);

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  singles[i] = given[i];
  cells[i].at = vec3f64(given[i]) * 2 + 1;
  cells[i].turn[1].y += given[i];
  workgroupBarrier();
  out[3 * i] = singles[3 - i];
  out[3 * i + 1] = cells[3 - i].at[i % 3];
  out[3 * i + 2] = cells[3 - i].turn[1][1];
  if (i === 0) for (const x of singles) total += x;
  const sum = workgroupUniformLoad(total);
  own.y += given[0];
  if (i === 3) {
    out[12] = sum;
    out[13] = own.y;
  }
});
