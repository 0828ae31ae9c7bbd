// Each gets one error, whose help says what to write.
const [low, high = 3] = [1., 2.]; //~ error
export const range = (): f32 => high - low;
export const identity = (): mat4 => mat4(1.); //~ error
class Ball {
  radius = 1.;
  static readonly GRAVITY = 9.8;
  weight(): f32 {
    const area = radius ** 2; //~ error
    return area * GRAVITY; //~ error
  }
}
function apply(x: f32, change?: (x: f32) => f32): f32 { return x; } //~ error
