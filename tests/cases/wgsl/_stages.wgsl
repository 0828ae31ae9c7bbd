enable wgpu_f64;

fn clip(alpha: f32) {
    if alpha < 0.5 {
        discard; //~ error TS8103
    }
}

fn grow(size: ptr<function, f32>) {
    *size *= 2;
}

fn precise_sum(a: f64) -> f32 { //~ error TS8100
    return 1;
}

fn spin(x: f32) {
    _ = clamp(x, 2.0, 1.0); //~ error
    loop {} //~ error TS8007
}
