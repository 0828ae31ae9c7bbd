// A `let` of a read-only element is a copy, so a write that nothing reads was meant for the array.
class Ball {
  height: f32 = 0;

  fall() {
    this.height -= 1;
  }
}

export function drop(out: f32[], balls: Ball[]) {
  for (let i = 0; i < out.length; i++) {
    let ball = balls[i];
    out[i] = ball.height;
    ball.height = 0; //~ error TS8005
  }
}
