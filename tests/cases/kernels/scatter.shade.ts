// Integer elements that any trip may update, each with one operator, become atomics. A float scatter is serial.
// call tally: {"bins":[10,0,0,0],"keys":{"repeat":[0,3,3,1,3],"length":700}}
// after: {"bins":[150,140,0,420]}
// call extremes: {"least":[0,0,9],"most":[0,-20,9],"values":[-3,4,-8,5,2,-1,7]}
// after: {"least":[-3,0,-8],"most":[7,4,9]}
// call masks: {"any":[0,16],"all":[255,255],"odd":[0,0],"words":[1,3,7,6,5,14]}
// after: {"any":[14,23],"all":[6,1],"odd":[8,0]}
// call census: {"towns":[{"size":1.5,"people":2},{"size":2.5,"people":0}],"homes":[1,1,0,1]}
// after: {"towns":[{"size":1.5,"people":4},{"size":2.5,"people":6}]}
// call share: {"bins":[0,0,0],"shares":[0,0,0],"keys":[2,2,0,2]}
// after: {"bins":[2,1,4],"shares":[0.5,0.25,1]}
// call weigh: {"bins":[0.5,0],"keys":[0,1,0,0]}
// after: {"bins":[1.25,0.25]}
export function tally(bins: u32[], keys: u32[]) {
  for (const key of keys) bins[key]++;
}

export function extremes(least: i32[], most: i32[], values: i32[]) {
  for (let i = 0; i < values.length; i++) {
    least[i % 3] = min(least[i % 3], values[i]);
    most[i % 3] = max(most[i % 3], values[i]);
  }
}

export function masks(any: u32[], all: u32[], odd: u32[], words: u32[]) {
  for (const word of words) {
    any[word & 1] |= word;
    all[word & 1] &= word;
    odd[word & 1] ^= word;
  }
}

interface Town { size: f32; people: u32 }

// Only a whole element can be an atomic.
export function census(towns: Town[], homes: u32[]) {
  for (const home of homes) towns[home].people += 2; //~ warning TS8070
}

// One array is plain, then atomic, and then plain again.
export function share(bins: u32[], shares: f32[], keys: u32[]) {
  for (let i = 0; i < bins.length; i++) bins[i] = 1;
  for (const key of keys) bins[key] += 1;
  for (let i = 0; i < bins.length; i++) shares[i] = f32(bins[i]) / keys.length;
}

export function weigh(bins: f32[], keys: u32[]) {
  for (const key of keys) bins[key] += 0.25; //~ warning TS8070
}
