fn half(x: f32) -> f32 {
    return x / y; //~ error TS8030
}
