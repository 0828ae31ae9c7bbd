// out: 3 4 5
type u64 = vec2u;
interface RayDesc { length: f32 }
type when<T> = T;
type define<T> = T;
const GAIN: define<f32> = 5;
const traceRay = (ray: RayDesc): when<f32> => ray.length;
const u16 = (x: f32) => x + 1;
declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  const wide: u64 = vec2u(3, 0);
  out[0] = traceRay({ length: f32(wide.x) });
  out[1] = u16(3);
  out[2] = GAIN;
}
