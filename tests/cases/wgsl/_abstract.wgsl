const ODD = array(16777217, -1, 0x80000001);
const SMALL = array(1, 2, 7);
const GRID = array(array(0.5, 1), array(2, 3));
const MASKS = vec2(4000000001, 1);
const LONG = (1 << 60) + 193;
const TURN = mat2x2(0, 1.0, -1, 0);

var<private> total: f32 = 1;

fn add(to: ptr<private, f32>, values: array<f32, 3>) {
    *to += values[0] + values[1] + values[2];
}
