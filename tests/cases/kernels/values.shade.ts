// Parameters and results of each shape, with bools and optionals, which a buffer holds as words.
// call paint: {"out":[0,0],"brush":{"isWet":true,"size":2,"limit":3,"weights":[1,2,3]},"flags":[false,true]}
// after: {"out":[0,3.5]}
// call paint: {"out":[0,0],"brush":{"isWet":false,"size":2,"limit":null,"weights":[1,2,3]},"flags":[true,true]}
// after: {"out":[4,6]}
// call hasNegative: {"xs":[1,-1]}
// result: true
// call hasNegative: {"xs":[]}
// result: false
// call allSmall: {"xs":{"repeat":[1,2],"length":300}}
// result: true
// call allSmall: {"xs":[1,20]}
// result: false
// call summarise: {"xs":[1,5,3]}
// result: {"isEmpty":false,"sum":9,"count":3}
// call firstLarge: {"xs":[1,50,70]}
// result: 50
// call firstLarge: {"xs":[1]}
// result: null
// call ends: {"xs":[4,-2,9]}
// result: [4,true]
// call transform: {"points":[[1,0,0],[0,1,1]],"matrix":[[1,2,3],[4,5,6],[7,8,9]],"shift":[0.5,0,-1]}
// after: {"points":[[1.5,2,2],[11.5,13,14]]}
// result: [13,15,16]
// call spin: {"turns":[[[1,2],[3,4]],[[0,1],[1,0]]],"by":[[0,1],[-1,0]]}
// after: {"turns":[[[-2,1],[-4,3]],[[-1,0],[0,1]]]}
// call padded: {"items":[{"id":1,"at":[1,2,3]},{"id":2,"at":[4,5,6]}],"keep":[true,false,true]}
// after: {"items":[{"id":2,"at":[1,0,3]},{"id":3,"at":[4,0,6]}]}
interface Brush { isWet: bool; size: f32; limit?: f32; weights: array<f32, 3> }

export function paint(out: f32[], brush: Brush, flags: array<bool, 2>) {
  for (let i = 0; i < out.length; i++) {
    if (flags[i]) out[i] = min(brush.size * brush.weights[i + 1], brush.limit ?? 100) + (brush.isWet ? 0.5 : 0);
  }
}

export function hasNegative(xs: f32[]): bool {
  return xs.some((x) => x < 0);
}

export function allSmall(xs: f32[]): bool {
  return xs.every((x) => x < 10);
}

interface Summary { isEmpty: bool; sum: f32; count: u32 }

export function summarise(xs: f32[]): Summary {
  let sum = 0;
  for (const x of xs) sum += x;
  return { isEmpty: xs.length === 0, sum, count: u32(xs.length) };
}

export function firstLarge(xs: f32[]): f32 | undefined {
  return xs.find((x) => x > 10);
}

export function ends(xs: i32[]): [i32, bool] {
  return [xs[0], xs[xs.length - 1] > 0];
}

export function transform(points: vec3[], matrix: mat3, shift: vec3): vec3 {
  let sum = vec3(0);
  for (let i = 0; i < points.length; i++) {
    points[i] = matrix * points[i] + shift;
    sum += points[i];
  }
  return sum;
}

export function spin(turns: mat2[], by: mat2) {
  for (let i = 0; i < turns.length; i++) turns[i] = by * turns[i];
}

class Item {
  id: u32 = 0;
  @align(32) at: vec3 = vec3(0);
}

export function padded(items: Item[], keep: vec3b) {
  for (const item of items) {
    item.id += 1;
    item.at = select(vec3(0), item.at, keep);
  }
}
