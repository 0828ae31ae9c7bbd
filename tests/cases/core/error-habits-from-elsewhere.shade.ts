// Each gets one error, whose help says what to write.
const [low, high] = [1., 2.]; //~ error
export const range = (): f32 => high - low;
export const soft = (v: vec3): vec3 => smoothstep(0., 1., v); //~ error TS8036
export const identity = (): mat4 => mat4(1.); //~ error
export const list = (): f32 => Array.from([1.])[0]; //~ error
class Ball {
  radius = 1.;
  static readonly GRAVITY = 9.8;
  weight(): f32 {
    const area = radius ** 2; //~ error
    return area * GRAVITY; //~ error
  }
}
function apply(x: f32, change?: (x: f32) => f32): f32 { return x; } //~ error
