export const blended = fragment((x: location<0, f64, { interpolate: "linear" }>) => vec4(f32(x))); //~ error TS8038
export const painted = fragment((): location<0, f64> => 1); //~ error TS8038
export const placed = vertex((at: location<0, vec2f64>) => vec4(vec2(at), 0, 1)); //~ error TS8038
export const turned = vertex((m: location<0, mat2<f64>>) => vec4(vec2(m[0]), 0, 1)); //~ error TS8038
export const handed = fragment((at: location<0, vec2f64, { interpolate: "flat" }>) => vec4(f32(at.x))); //~ error TS8038
