const both: storage<f32> = storage<f32, "read_write">(); //~ error
declare const given: uniform<f32> = 1.; //~ error
@compute<f32>([1]) export function typed() {} //~ error
export function lone(this: f32) {} //~ error
export function lying(): vec3 {
  const g: () => vec3 = (): f32 => 1.5; //~ error TS8003
  return vec3(0.);
}
export const one = compute([1], () => {}), //~ error
  two = compute([1], () => {}); //~ error
export function part() { vec2(1., 2.).x = 3.; } //~ error TS8018
