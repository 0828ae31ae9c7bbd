// What each float builtin computes, from WGSL's and JavaScript's definitions, and where it has a kink.
import { Lanes, OPERATORS, UNFIT, apart, eachLane, offWhole, scalarsOf, smooth } from './values.mjs';
import { add, divide, dot, negate, subtract, times, transpose } from './values.mjs';

const SMOOTH = 'sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p sqrt cbrt hypot';
const plain = Object.fromEntries(SMOOTH.split(' ').map((name) => [name, smooth(Math[name])]));

const stepped = (round) => eachLane((x) => round(offWhole(x)));
const [floor, ceil, trunc] = [Math.floor, Math.ceil, Math.trunc].map(stepped);
const round = eachLane((x) => Math.floor(offWhole(x + 0.5)));
const abs = eachLane((x) => Math.abs(apart(x, 0)));
const sign = eachLane((x) => Math.sign(apart(x, 0)));
const min = eachLane((...xs) => xs.reduce((a, b) => Math.min(apart(a, b), b)));
const max = eachLane((...xs) => xs.reduce((a, b) => Math.max(apart(a, b), b)));
const clamp = eachLane((x, low, high) => min(max(x, within(low < high, low)), high));
const atan2 = smooth((y, x) => Math.atan2(x < 0 ? apart(y, 0) : y, x));
const length = (v) => plain.hypot(...scalarsOf(v));
const exponentOf = eachLane((x) => floor(Math.log2(Math.abs(x))) + 1);
const ldexp = smooth((x, exponent) => x * 2 ** exponent);

function within(isInDomain, value) {
  if (!isInDomain) throw UNFIT;
  return value;
}

const minor = (m, column, row) =>
  new Lanes(m.parts.toSpliced(column, 1).map(({ parts }) => new Lanes(parts.toSpliced(row, 1))));
const cofactor = (m, column, row) => (-1) ** (column + row) * determinant(minor(m, column, row));
const cofactors = (m, column) => new Lanes(m.parts.map((_, row) => cofactor(m, column, row)));
const determinant = (m) => (m.parts.length === 1 ? m[0][0] : dot(m[0], cofactors(m, 0)));

function refract(incident, normal, eta) {
  const cosine = dot(normal, incident);
  const k = subtract(1, times(times(eta, eta), subtract(1, times(cosine, cosine))));
  if (apart(k, 0) < 0) return times(incident, 0);
  return subtract(times(eta, incident), times(add(times(eta, cosine), plain.sqrt(k)), normal));
}

const vector =
  (count) =>
  (...parts) => {
    const lanes = parts.flatMap(scalarsOf);
    return new Lanes(Array.from({ length: count }, (_, index) => lanes[lanes.length === 1 ? 0 : index]));
  };

const matrix =
  (columns, rows) =>
  (...parts) => {
    const lanes = parts.flatMap(scalarsOf);
    return new Lanes(Array.from({ length: columns }, (_, at) => new Lanes(lanes.slice(at * rows, (at + 1) * rows))));
  };

const shared = { ...plain, abs, sign, min, max, floor, ceil, trunc, round, atan2, atan: smooth(Math.atan) };

export const BUILTINS = {
  ...shared,
  atan: (y, x) => (x === undefined ? shared.atan(y) : atan2(y, x)),
  radians: smooth((x) => (x * Math.PI) / 180),
  degrees: smooth((x) => (x * 180) / Math.PI),
  exp2: smooth((x) => 2 ** x),
  pow: smooth((x, y) => within(x >= 0, x) ** y),
  inverseSqrt: smooth((x) => 1 / Math.sqrt(x)),
  ldexp,
  frexp: (x) => ({ fract: ldexp(x, negate(exponentOf(x))), exp: exponentOf(x) }),
  modf: (x) => ({ fract: subtract(x, trunc(x)), whole: trunc(x) }),
  fract: (x) => subtract(x, floor(x)),
  saturate: (x) => clamp(x, 0, 1),
  clamp,
  mod: (x, y) => subtract(x, times(y, floor(divide(x, y)))),
  fmod: OPERATORS['%'],
  mix: (a, b, t) => add(times(a, subtract(1, t)), times(b, t)),
  step: eachLane((edge, x) => Number(apart(x, edge) >= edge)),
  smoothstep(low, high, x) {
    const t = clamp(divide(subtract(x, low), subtract(high, low)), 0, 1);
    return times(times(t, t), subtract(3, times(2, t)));
  },
  fma: (a, b, c) => add(times(a, b), c),
  select: eachLane((ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse)),
  length,
  distance: (a, b) => length(subtract(a, b)),
  dot,
  cross: (a, b) => subtract(times(a.yzx, b.zxy), times(a.zxy, b.yzx)),
  normalize: (v) => divide(v, length(v)),
  reflect: (incident, normal) => subtract(incident, times(times(2, dot(normal, incident)), normal)),
  refract,
  faceForward: (normal, incident, reference) => (apart(dot(incident, reference), 0) < 0 ? normal : negate(normal)),
  transpose,
  determinant,
  inverse: (m) => divide(transpose(new Lanes(m.parts.map((_, column) => cofactors(m, column)))), determinant(m)),
  // A change of precision is taken to change nothing.
  quantizeToF16: (x) => x,
  f32: (x) => x,
  i32: trunc,
  u32: trunc,
  Math: { ...shared, pow: OPERATORS['**'], fround: (x) => x, PI: Math.PI },
  Number: { isNaN: Number.isNaN, isFinite: Number.isFinite, isInteger: (x) => Number.isInteger(offWhole(x)) },
};

for (const count of [2, 3, 4]) {
  BUILTINS[`vec${count}`] = BUILTINS[`vec${count}i`] = vector(count);
  BUILTINS[`mat${count}`] = matrix(count, count);
  for (const rows of [2, 3, 4]) BUILTINS[`mat${count}x${rows}`] = matrix(count, rows);
}
