// A number that only floats bound may be of any size, and wraps in no comparison.
// bind 1 f32: 7 60000 49 1000001
// out: 0 10 10 0 2047
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

@compute([1])
export function main() {
  const x = Math.floor(given[0] * 8000);
  const y = Math.floor(given[0]);
  out[0] = x * x + y * y < 100 ? 1 : 0;
  for (let i = 0; i < given[1]; i++) if (i * i < 100) out[1]++;
  for (let power = 0; power < given[2]; power++) if (2 ** power < 1000) out[2]++;
  out[3] = (Math.floor(given[3]) * 8192) % 4096;
  out[4] = (Math.floor(given[3]) * 8192 + 2047) % 4096;
}
