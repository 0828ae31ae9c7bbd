"diagnostic(loud, derivative_uniformity)"; //~ error TS8028

declare const a: group<1, sampler>; //~ error TS8002
declare const b: binding<0.5, sampler>; //~ error TS8028
declare const c: binding<1, immediate<f32>>; //~ error TS8106
@binding(2) declare const d: binding<3, sampler>; //~ error TS8106
let e: binding<4, f32>; //~ error TS8002
const f: binding<5, override<f32>> = 1; //~ error TS8106
const g: binding<6, f32> = 1; //~ error TS8002

interface Holder { x: inout<f32> } //~ error TS8073
export const held = (holder: Holder) => 1;
export function both(@out x: inout<f32>) {} //~ error TS8073
export function optional(x: inout<f32> = 1) {} //~ error TS8073
export function unset(x: out<f32>) {} //~ error TS8075
export const each = () => [1.5].forEach((x: inout<f32>) => {}); //~ error TS8003
export const fs = fragment((x: inout<f32>) => {}); //~ error TS8073
