// A library, with one of each declaration.
const GRAVITY = 9.5;
const STEPS = 3;
const LARGE = 3000000000;
const UP = vec3(0, 1.0, 0);
const WEIGHTS: array<f32, 3> = array(0.25, 0.5, 2.0);
alias Pair = array<f32, 2>;
alias Body = Ball;
alias Real = f32;

struct Ball {
    at: vec2f,
    @size(16) mass: f32,
    trail: Pair,
}

override gain: f32 = 2;
override twice_gain = gain * 2;
var<private> calls: u32 = 10;
var<private> last: Ball;

fn weigh(ball: Ball) -> f32 {
    calls++;
    return ball.mass * GRAVITY;
}

fn heavier(ball: ptr<function, Ball>, by: f32) {
    (*ball).mass += by;
    ball.trail[1] = by;
}

fn bump(count: ptr<function, i32>) -> i32 {
    *count += STEPS;
    return *count;
}

// The parameter is a copy, even when `last` was passed.
fn remember(ball: Ball) -> f32 {
    last.mass = 100;
    return ball.mass;
}

fn latest() -> Ball {
    return last;
}

fn total(values: Pair) -> f32 {
    return values[0] + values[1];
}
