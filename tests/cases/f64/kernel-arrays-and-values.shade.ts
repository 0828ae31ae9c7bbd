// A kernel takes and gives doubles, in arrays and as values.
// floats: f64
// call scale: {"xs": [0.1, 1e300, 5e-324], "by": 3.3}
// after: {"xs":[0.33,3.3e+300,1.5e-323]}
// call place: {"points": [[0.1, 0.2, 0.3], [1, 2, 1e-9]], "tag": 2, "by": [0.7, 0.8, 0.9], "turn": [[0.1, 1], [-1, 0.1]]}
// after: {"points":[[0.51,0.92,1.5],[-1.2,2,0.9000000020000001]]}
// result: [0.9, 0.8, 0.7]
// call age: {"stars": [{"id": 1, "born": 0.1}, {"id": 2, "born": 1e10}], "now": {"id": 9, "born": 0.3}}
// after: {"stars":[{"id":10,"born":0.19999999999999998},{"id":11,"born":-9999999999.7}]}
// call first: {"xs": [0.1, 0.2, 0.3], "count": 2.9999999999}
// after: {"xs": [-0.1, -0.2, 0.3]}
interface Star { id: u32; born: f64 }

export function scale(xs: f64[], by: f64) {
  for (let i = 0; i < xs.length; i++) xs[i] *= by;
}

export function place(points: vec3f64[], tag: u32, by: vec3f64, turn: mat2<f64>): vec3f64 {
  for (let i = 0; i < points.length; i++) {
    points[i] = vec3f64(turn * points[i].xy, points[i].z * f64(tag)) + by;
  }
  return by.zyx;
}

export function age(stars: Star[], now: Star) {
  for (const star of stars) {
    star.id += now.id;
    star.born = now.born - star.born;
  }
}

// As an `f32` this count would be 3.
export function first(xs: f64[], count: f64) {
  for (let i = 0; i < i32(count); i++) xs[i] = -xs[i];
}
