// Nothing writes a module constant through a field that holds it.
declare const out: storage<array<f32>, "read_write">;

interface Look { gloss: f32 }
const PLAIN: Look = { gloss: 1 };

class Ball {
  look = PLAIN;
}

@compute([1])
export function main() {
  const a = new Ball();
  const b = new Ball();
  a.look.gloss = 4;
  out[0] = b.look.gloss; //~ error
}
