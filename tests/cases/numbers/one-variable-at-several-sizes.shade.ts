// What a variable may hold depends on the point of the function, and a list or a field may need 64 bits too.
// bind 1 f32: 1 2 3
// out: 1 165 6 3
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

@compute([1])
export function main() {
  let n = given.length;
  n *= n;
  n **= 2;
  out[0] = n & 3;
  let hash = 0;
  for (let i = 1; i <= 10; i++) {
    hash = (hash << 5) - hash + i;
    hash |= 0;
  }
  out[1] = hash & 255;
  const box = { large: 4000000000, small: 1 };
  box.large = given.length * 4000000000;
  out[2] = (box.large + 6) & 7;
  const list = [1, 5000000000];
  list[0] = 5000000000 * given.length + 1;
  out[3] = (list[0] + 2) & 3;
}
