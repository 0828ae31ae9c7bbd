@group(2000000000) @binding(0) declare const far: uniform<f32>; //~ error TS8101
@group(-1) @binding(0) declare const negative: uniform<f32>; //~ error
