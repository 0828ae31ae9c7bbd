// `sort` is stable, and lists of a fixed length can be cut and joined.
// bind 1 f32: 3 1 5 2
// out: 1 2 3 5 20 21 5 3 6 7 4 1 -1 2
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[], "read_write">;

const OFFSETS = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => vec2i(x, y)));

@compute([1])
export function main() {
  const xs = [given[0], given[1], given[2], given[3]];
  const descending = xs.toSorted((a, b) => b - a);
  xs.sort((a, b) => a - b).forEach((x, i) => { out[i] = x; });
  const people = [{ age: 3, id: 20 }, { age: given[1], id: 10 }, { age: 3, id: 21 }];
  people.sort((a, b) => a.age - b.age);
  out[4] = people[1].id;
  out[5] = people[2].id;
  out[6] = descending[0];
  out[7] = xs.toReversed().slice(1, -1)[0];
  out[8] = xs.concat([6], 7)[4];
  out[9] = [[1, 2], [7, 8]].flat()[2];
  given.reverse();
  given.fill(4, 1);
  out[10] = given[3];
  out[11] = Number(xs.some((x) => x & 2) && Boolean(xs.find((x) => x - 1)));
  out[12] = f32(OFFSETS[2].y);
  out[13] = given[0];
}
