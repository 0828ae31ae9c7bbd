// An override may leave out parameters. Their arguments are still evaluated, in order.
// out: 3 11 1 2 20
declare const out: storage<f32[], "read_write">;
interface Tint { gain: f32 }
let calls = 0.;
function count(): f32 { return ++calls; }
class Light {
  shine(x: f32, extra: f32, tint: Tint): f32 { return (x + extra) * tint.gain; }
  total(): f32 { return this.shine(1., count() + 1., { gain: 1. }); }
}
class Flat extends Light {
  override shine(x: f32): f32 { return x + 10.; }
}
class Dark extends Flat {
  override shine(): f32 { return 20.; }
}
const through = <L extends Light>(light: L): f32 => light.shine(0., 0., { gain: 2. });

@compute([1])
export function main() {
  out[0] = new Light().total();
  out[2] = calls;
  out[1] = new Flat().total();
  out[3] = calls;
  out[4] = through(new Dark());
}
