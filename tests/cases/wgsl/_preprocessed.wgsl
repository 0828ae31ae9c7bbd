#import bevy_pbr::forward_io //~ error TS8030
fn one() -> f32 { return 1; }
