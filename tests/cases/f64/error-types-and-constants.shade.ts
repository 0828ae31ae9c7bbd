declare const counter: storage<atomic<f64>, "read_write">; //~ error TS8002
declare const image: texture_2d<f64>; //~ error TS8002
const gain: override<f64> = 1; //~ error TS8002

const HUGE: f64 = 1e308 * 10; //~ error TS8110

export const corner = (m: mat2x3<f64>) => m[0].x; //~ error TS8027
export const root = (): f64 => sqrt(f64(-1)); //~ error TS8110
export const used = () => HUGE + gain + atomicLoad(counter) + f64(textureNumLevels(image));
