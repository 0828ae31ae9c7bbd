// A parameter is the caller's object until the path that runs has rebound it, wherever that is.
// out: 13 3 5 5 41 1 2 2 8 9
declare const out: storage<f32[], "read_write">;

interface Ball { speed: f32; spin: { rate: f32 } }

const ball = (speed: f32): Ball => ({ speed, spin: { rate: 0 } });

function roll(b: Ball, swapAt: f32): f32 {
  for (let i = 0; i < 4; i++) {
    if (i === swapAt) b = ball(b.speed + 8);
    b.speed += 1;
  }
  return b.speed;
}

function pick(b: Ball, mode: i32): f32 {
  switch (mode) {
    case 0:
      b = ball(40);
      break;
    default:
      b.spin.rate = 2;
  }
  const spin = b.spin;
  b.speed++;
  return b.speed + spin.rate - b.spin.rate;
}

function both(a: Ball, b: Ball, fresh: bool) {
  if (fresh) a = ball(0);
  if (!fresh) b = ball(0);
  a.speed += 7;
  b.speed += 8;
}

@compute([1])
export function main() {
  const [first, second, third, fourth] = [ball(1), ball(1), ball(1), ball(1)];
  out[0] = roll(first, out[63] + 2);
  out[1] = first.speed;
  out[2] = roll(second, -1);
  out[3] = second.speed;
  out[4] = pick(third, i32(out[63]));
  out[5] = third.speed;
  out[6] = pick(third, 1);
  out[7] = third.spin.rate;
  const [a, b] = [ball(1), ball(1)];
  both(a, fourth, out[63] > 0);
  both(ball(0), b, out[63] < 1);
  out[8] = a.speed;
  out[9] = b.speed;
}
