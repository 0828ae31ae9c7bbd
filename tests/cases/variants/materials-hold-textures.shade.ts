// A material is one value: a constant, a local, a parameter and a result.
// texture 1 1x1: 255 0 0 255
// texture 2 1x1: 0 255 0 255
// sampler 3
// out: 0.5 2 1 3 1 0 1 1 4
declare const out: storage<f32[], "read_write">;
declare const red: texture_2d<f32>;
declare const green: texture_2d<f32>;
declare const nearest: sampler;

class Material {
  filter = nearest;
  map = red;
  detail?: texture_2d<f32>;
  constructor(map: texture_2d<f32>, public gain: f32) {
    this.map = map;
  }
  at(uv: vec2): vec4 {
    const base = textureSampleLevel(this.map, this.filter, uv, 0) * this.gain;
    return this.detail ? base + load(this.detail) : base;
  }
}
class Bright extends Material {
  constructor() {
    super(green, 3);
  }
}
interface Pair { map: texture_2d<f32>; gain: f32 }

const BRICK: Pair = { map: red, gain: 0.5 };
const load = (map: texture_2d<f32>) => textureLoad(map, vec2u(0), 0);
const shade = ({ map, gain }: Pair) => load(map) * gain;
const greener = (pair: Pair): Pair => ({ ...pair, map: green });

@compute([1])
export function main() {
  out[0] = shade(BRICK).r;
  const grass = new Material(green, 2);
  out[1] = grass.at(vec2(0)).g;
  out[2] = shade(greener(BRICK)).g * 2;
  out[3] = new Bright().at(vec2(0)).g;
  let pair = greener(BRICK);
  out[4] = load(pair.map).g;
  pair = { map: red, gain: 1 };
  out[5] = load(pair.map).g;
  grass.detail = red;
  out[6] = grass.at(vec2(0)).r;
  const either = out[0] > 0 ? { map: red, gain: 1.0 } : { map: red, gain: 2.0 };
  out[7] = shade(either).r;
  for (const each of [new Material(red, 1), new Material(red, 3)]) out[8] += each.at(vec2(0)).r;
}
