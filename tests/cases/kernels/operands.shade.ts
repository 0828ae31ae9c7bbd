// What a statement evaluates before a call that loops keeps its value, and a literal given to that call is one object.
interface Pair {
  a: f32;
  b: f32;
}

function clear(pairs: Pair[]): f32 {
  for (let i = 0; i < pairs.length; i++) pairs[i] = { a: 0, b: 0 };
  return 1;
}

// call copied: {"pairs":[{"a":1,"b":1},{"a":2,"b":2}]}
// after: {"pairs":[{"a":0,"b":0},{"a":0,"b":0}]}
// result: 3
export function copied(pairs: Pair[]): f32 {
  const both = { pair: pairs[1], count: clear(pairs) };
  return both.pair.a + both.count;
}

function addTo(xs: f32[], totals: Pair): f32 {
  for (const x of xs) totals.a += x;
  return totals.a;
}

// call literal: {"xs":[2,7]}
// result: 19
export function literal(xs: f32[]): f32 {
  return addTo(xs, { a: addTo(xs, { a: 1, b: 0 }), b: 0 });
}

// call folds: {"xs":[3,1,9],"n":2.5}
// result: [14,1,-12,-1]
export function folds(xs: f32[], n: number): vec4 {
  let totals = vec3(1);
  let anyLarge = false;
  let small: f32 = 0;
  for (let i = 0; i < n; i++) {
    totals.xz += vec2(xs[i], -xs[i]);
    anyLarge = anyLarge || xs[i] > 8;
    if (xs[i] < 2) small--;
  }
  return vec4(totals, anyLarge ? small : 0);
}

function at(pairs: Pair[], i: i32): Pair {
  return pairs[i];
}

// call returned: {"pairs":[{"a":1,"b":1},{"a":2,"b":2}],"i":1}
// after: {"pairs":[{"a":1,"b":1},{"a":0,"b":2}]}
// result: 5
export function returned(pairs: Pair[], i: i32): f32 {
  const totals = [0.0, 0.0].fill(2);
  for (const pair of pairs) totals[1] += pair.a;
  at(pairs, i).a = 0;
  return totals[1];
}
