// Trip counts that come from an array or from an earlier loop, which may be none.
// call markFirst: {"marks":{"repeat":[0],"length":130},"count":[70]}
// after: {"marks":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}
// call markFirst: {"marks":[0,0],"count":[0]}
// call markRange: {"marks":[0,0,0,0,0,0,0,0],"range":[7,1]}
// after: {"marks":[0,-1,0,0,-4,0,0,-7]}
// call markRange: {"marks":[0,0],"range":[-4,1]}
// call onePerPositive: {"out":[0,0,0,0,0],"xs":[1,-1,2,0,3]}
// after: {"out":[3,2,1,0,0]}
// result: 3
// call onePerPositive: {"out":[0],"xs":[-1]}
// result: 0
// call pushFirst: {"out":{"items":[5],"capacity":9},"count":[6]}
// after: {"out":{"items":[5,1,3,5],"length":4}}
// call pushFirst: {"out":{"items":[5],"capacity":9},"count":[0]}
// call sumBelow: {"count":[700]}
// result: 244651
// call sumBelow: {"count":[0]}
// result: 1
export function markFirst(marks: u32[], count: u32[]) {
  for (let i: u32 = 0; i < count[0]; i++) marks[i] = i + 1;
}

export function markRange(marks: i32[], range: i32[]) {
  for (let i = range[0]; i >= range[1]; i -= 3) marks[i] = -i;
}

export function onePerPositive(out: f32[], xs: f32[]): u32 {
  let count: u32 = 0;
  for (const x of xs) if (x > 0) count++;
  for (let i: u32 = 0; i < count; i++) out[i] = f32(count - i);
  return count;
}

export function pushFirst(out: u32[], count: u32[]) {
  for (let i: u32 = 0; i < count[0]; i++) if (i % 2 === 1) out.push(i);
}

export function sumBelow(count: u32[]): u32 {
  let sum: u32 = 1;
  for (let i: u32 = 0; i < count[0]; i++) sum += i;
  return sum;
}
