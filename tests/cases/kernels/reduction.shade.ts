// Results for the host. 70,001 trips need three levels of the tree. The start value counts once, an empty
// array gives it back, and integers wrap. The last call shows the order: one by one, f32 would lose every 1.
// shape: HARD reduction
// call total: {"xs":{"repeat":[0.5,-1.25,2,0.25,3,-0.75,1],"length":70001},"start":10}
// result: 47510.5
// call total: {"xs":[],"start":10}
// result: 10
// call spread: {"xs":{"repeat":[-3,-8.5,-4],"length":300}}
// result: 5.5
// call checksum: {"words":{"repeat":[4000000000,7,123456789],"length":1000}}
// result: 2775330942
// call excess: {"xs":[16777216,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]}
// result: 14
// serial result: 0
export function total(xs: array<f32>, start: f32): f32 {
  let sum = start;
  for (const x of xs) sum += x;
  return sum;
}

export function spread(xs: array<f32>): f32 {
  let low: f32 = 1e30;
  let high: f32 = -1e30;
  for (let i: u32 = 0; i < xs.length; i++) {
    low = min(low, xs[i]);
    high = max(high, xs[i]);
  }
  return high - low;
}

export function checksum(words: array<u32>): u32 {
  let sum: u32 = 0;
  let parity: u32 = 0;
  for (const word of words) {
    sum += word;
    parity ^= word;
  }
  return sum ^ parity;
}

export function excess(xs: array<f32>): f32 {
  let sum: f32 = 0;
  for (const x of xs) sum += x;
  return sum - 16777216;
}
