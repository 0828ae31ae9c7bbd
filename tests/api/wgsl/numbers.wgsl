const SIDE = 7;
const HALF = SIDE / 2;
const AREA = SIDE * SIDE;
const TOP = 1 << 31;
const BIG = 1 << 60;
const ALL = ~0u;
const MASK = 0xFF00u;
const SCALE = 0x1p-8;
const CORNER = vec2(1, 2);
const STEPS = array(1, 2, 4);
const EARLY = LATE * 2.;
const LATE = 1.50e+02;

var<private> tile: array<f32, SIDE * 2>;
var<private> count = 0;

fn whole(n: u32, k: i32) -> u32 {
    var i = 0;
    let none = 1 / 2;
    let bit = 1u << n;
    let below = (1u << n) - 1u;
    let flags = (n & ~3u) | 1u;
    if n >= 0u && n - 1u < 0u { i = k % 3 + -(-k); }
    return n / 0x80000000u + u32(-1i) + select(0u, 1u, k > i) + TOP + countOneBits(MASK) + u32(BIG >> 58) + u32(-1.5);
}

fn floats(x: f32, v: vec2<f32>) -> vec2f {
    var sum: f32;
    let zero = 0.0;
    sum += x % 3 + x % 2 + 1 / 2 + 1.0 / zero + 1f + f32(x);
    sum %= x;
    return v * CORNER / 2 + vec2(7, 9) / 2 + f32(STEPS[i32(x)]) + STEPS[0] + f32(u32(floor(x) / 2)) * SCALE;
}

fn truth(a: bool, b: bool, x: i32, y: i32) -> vec2<bool> {
    var c = (a & b) | false;
    c &= counted();
    return vec2((x < y), (x > (y + 1) * 2));
}

fn counted() -> bool {
    count++;
    return count > 1;
}
