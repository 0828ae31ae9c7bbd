// Nothing reads any of these copies after it is written.
export function optional(v?: vec2) {
  if (v) v.x = 9; //~ error TS8112
}

export function inAClosure(v: vec2) {
  const set = () => { v.x = 1; };
  set(); //~ error TS8112
}

export function inALoop(v: vec2) {
  for (let i = 0; i < 2; i++) v[i] = v[i] * 2; //~ error TS8112
}

export function chosen(ball: { at: vec2 }, moves: bool) {
  let v = moves ? ball.at : vec2(0);
  v.x = 9; //~ error TS8112
}
