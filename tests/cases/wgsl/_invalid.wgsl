@compute @workgroup_size(1)
fn half(@location(0) x: f32) {} //~ error TS8030
