// Which element a material holds may be chosen at run time.
// texture 0[0] 1x1: 255 0 0 255
// texture 0[1] 1x1: 0 255 0 255
// cpu: may refuse
// pixel 0 0: 0.5 0 0 0.5
// pixel 1 0: 0 1.5 0 1.5
// pixel 2 3: 2.5 0 0 2.5
declare const maps: binding_array<texture_2d<f32>>;
declare const nearest: sampler;

class Material {
  constructor(
    public albedo: texture_2d<f32>,
    public gain: f32,
  ) {}
  colour(uv: vec2) {
    return textureSample(this.albedo, nearest, uv) * this.gain;
  }
}

const materialAt = (x: f32) => new Material(maps[u32(x) % 2], x);

export const fs = fragment((at: builtin<"position">) => materialAt(at.x).colour(vec2(0.5)));
