// A list can be read once its loop is over, and is then as long as what it holds.
// call doubleEvens: {"evens":{"items":[100],"capacity":8},"xs":[1,2,3,4,6]}
// after: {"evens":{"items":[200,4,8,12],"length":4}}
// result: 236
// call split: {"low":{"items":[],"capacity":150},"high":{"items":[9],"capacity":3},"xs":{"repeat":[1,7,2,8],"length":280}}
// after: {"low":{"items":{"repeat":[1,2],"length":140},"length":140},"high":{"items":[9,7,8],"length":141}}
// call framed: {"out":{"items":[],"capacity":8},"xs":[5,6]}
// after: {"out":{"items":[-1,5,6,-2,-5,-6],"length":6}}
// result: 6
// call framed: {"out":{"items":[],"capacity":0},"xs":[5,6]}
// after: {"out":{"items":[],"length":6}}
// result: 6
// call twice: {"first":{"items":[],"capacity":4},"second":{"items":[],"capacity":8},"xs":[3,0,4]}
// after: {"first":{"items":[3,4],"length":2},"second":{"items":[3,30,4,40],"length":4}}
// call pairs: {"out":{"items":[],"capacity":8},"xs":[1,2,3]}
// after: {"out":{"items":[{"left":1,"right":2},{"left":1,"right":3},{"left":2,"right":3}],"length":3}}
// call pushAndSum: {"out":{"items":[],"capacity":4},"xs":[0.5,-1,2]}
// after: {"out":{"items":[0.5,2],"length":2}}
// result: 1.5
export function doubleEvens(evens: u32[], xs: u32[]): u32 {
  for (const x of xs) if (x % 2 === 0) evens.push(x);
  for (let i = 0; i < evens.length; i++) evens[i] *= 2;
  let sum: u32 = 0;
  for (const even of evens) sum += even;
  return sum + evens[evens.length - 1];
}

export function split(low: u32[], high: u32[], xs: u32[]) {
  for (const x of xs) {
    if (x < 5) low.push(x);
    else high.push(x);
  }
}

export function framed(out: i32[], xs: i32[]): u32 {
  out.push(-1);
  for (const x of xs) out.push(x);
  out.push(-2);
  for (const x of xs) out.push(-x);
  return out.length;
}

export function twice(first: u32[], second: u32[], xs: u32[]) {
  for (const x of xs) if (x > 0) first.push(x);
  for (const x of first) {
    second.push(x);
    second.push(x * 10);
  }
}

interface Pair { left: u32; right: u32 }

export function pairs(out: Pair[], xs: u32[]) {
  for (let i = 0; i < xs.length; i++) {
    for (let j = i + 1; j < xs.length; j++) out.push({ left: xs[i], right: xs[j] });
  }
}

export function pushAndSum(out: f32[], xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) {
    if (x > 0) out.push(x);
    sum += x;
  }
  return sum;
}
