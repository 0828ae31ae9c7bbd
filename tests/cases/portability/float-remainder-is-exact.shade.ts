// A GPU's own `%` rounds the quotient first, which can be wrong by the whole divisor.
// bind 1 f32: 100000000 7 -100000000 16777215 0.1 1e30 3 6 2.5 1e-20
// out: 2 -2 2 0.0999999 0 0 2.5 1 0 2 -2 0 2.5 0 2
declare const out: storage<f32[], "read_write">;
declare const s: storage<f32[]>;

@compute([1])
export function main() {
  out[0] = s[0] % s[1];
  out[1] = s[2] % 7;
  out[2] = s[0] % -s[1];
  out[3] = (s[6] - 2) % s[4];
  out[4] = s[3] % s[6];
  out[5] = s[7] % s[6];
  out[6] = s[8] % s[5];
  out[7] = s[5] % s[1];
  out[8] = (s[1] - 7) % s[6];
  const lanes = vec4(s[0], s[2], s[1], s[8]) % s[1];
  for (let i = 0; i < 4; i++) out[9 + i] = lanes[i];
  // Every multiple leaves nothing, whatever the divisor.
  for (let divisor = s[6]; divisor < 200; divisor++) {
    for (let x = 0., n = 0; n < 50; n++, x += divisor) out[13] += x % divisor;
  }
  for (let x = s[6], n = 0; n < 4; n++, x %= s[1]) out[14] = x *= 5;
  out[14] %= 3 + s[9];
}
