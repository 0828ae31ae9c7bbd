// What each function takes, and how far its result may be off: "Floating Point Accuracy" in WGSL's specification.
//
// A rule may have:
// - `bounds(arithmetic, ...arguments)`: the range of a float result. Inputs that have none are skipped.
// - `ulps`: an error relative to the result. With neither, the result is exact.
// - `takes(scalars, ...arguments)`: whether the result is defined.
// - `values(scalar, position)`: what to draw an argument from, if not the edges of its type.
// - `isLastConstant`: its last argument must be a constant, or uniform.
// - `isWhole`: it does not go lane by lane, so each argument is a list, and so is the range.
import { UNDEFINED, arithmetic, endsOf, hull } from './intervals.mjs';
import { FORMATS, fromWord, isFloat, nearest, times } from './types.mjs';
import { EDGES, SMALL, bitCounts } from './values.mjs';

export const EXACT = {};
export const ON_MATRICES = { isWhole: true, values: () => SMALL };
const bounded = (bounds) => ({ bounds });
const named = (names, ruleOf, prefix = '') =>
  Object.fromEntries(names.split(' ').map((name) => [prefix + name, ruleOf(name)]));
const each = (names, rule) => named(names, () => rule);

/** The manual promises JavaScript's value wherever it fits. The tolerance is a case's, but relative throughout. */
export const likeJavaScript = (f) =>
  bounded((is, ...x) => hull(is.within(1e-4 * Math.abs(f(...x)), f(...x)), is.ulps(8, f(...x))));
const angleLikeJavaScript = (f) => bounded((is, ...x) => hull(is.angle(f(...x)), is.ulps(8, f(...x))));

const arc = (f, error) => bounded((is, x) => hull(is.angle(f(x)), is.within(is.either(error, 3.91e-3), f(x))));
const sinh = (is, x) => is.mul(is.sub(is.exp(x), is.exp(-x)), 0.5);
const cosh = (is, x) => is.mul(is.add(is.exp(x), is.exp(-x)), 0.5);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const atan2 = (is, y, x) =>
  y && x && Math.abs(x) <= 1 / FORMATS[is.scalar].least ? is.angle(Math.atan2(y, x)) : UNDEFINED;

/** Past the point where its exponentials overflow, `tanh` is held to the error that it had there. */
function tanh(is, x) {
  const near = clamp(x, -is.either(40, 5), is.either(40, 5));
  return hull(is.div(sinh(is, near), cosh(is, near)), is.within(1e-5, Math.tanh(x)));
}

function smoothstep(is, low, high, x) {
  const t = is.over((end) => clamp(end, 0, 1), is.div(is.sub(x, low), is.sub(high, low)));
  return is.mul(is.mul(t, t), is.sub(3, is.mul(2, t)));
}

const LANE_BY_LANE = {
  ...named('sin cos exp exp2 log log2 sqrt inverseSqrt', (name) => bounded((is, x) => is[name](x))),
  tan: bounded((is, x) => is.div(is.sin(x), is.cos(x))),
  asin: arc(Math.asin, 6.81e-5),
  acos: arc(Math.acos, 6.77e-5),
  atan: bounded((is, y, x) => (x === undefined ? is.angle(Math.atan(y)) : atan2(is, y, x))),
  atan2: bounded(atan2),
  sinh: bounded(sinh),
  cosh: bounded(cosh),
  tanh: bounded(tanh),
  asinh: bounded((is, x) => is.log(is.add(x, is.sqrt(is.add(is.mul(x, x), 1))))),
  acosh: bounded((is, x) => is.log(is.add(x, is.sqrt(is.sub(is.mul(x, x), 1))))),
  atanh: bounded((is, x) => is.mul(is.log(is.div(is.add(1, x), is.sub(1, x))), 0.5)),
  radians: bounded((is, x) => is.mul(x, is.rounded(Math.PI / 180))),
  degrees: bounded((is, x) => is.mul(x, is.rounded(180 / Math.PI))),
  log10: bounded((is, x) => is.mul(hull(is.log2(x), is.div(is.log(x), Math.LN2)), is.rounded(Math.log10(2)))),
  pow: bounded((is, x, y) => is.exp2(is.mul(y, is.log2(x)))),
  ldexp: {
    values: (scalar) => (isFloat(scalar) ? EDGES[scalar] : [0, 1, -1, 5, -13, 15, 16, -126, 127, 128]),
    takes: ([scalar], _, e) => 2 ** e >= FORMATS[scalar].least && 2 ** (e - 1) <= FORMATS[scalar].greatest,
    bounds: (is, x, e) => is.rounded(x * 2 ** e),
  },
  fract: bounded((is, x) => is.sub(x, Math.floor(x))),
  fmod: bounded((is, x, y) => is.sub(x, is.mul(y, is.over(Math.trunc, is.div(x, y))))),
  mod: bounded((is, x, y) => is.sub(x, is.mul(y, is.over(Math.floor, is.div(x, y))))),
  mix: bounded((is, a, b, t) =>
    hull(is.add(is.mul(a, is.sub(1, t)), is.mul(b, t)), is.add(a, is.mul(is.sub(b, a), t))),
  ),
  smoothstep: bounded(smoothstep),
  fma: bounded((is, a, b, c) => is.add(is.mul(a, b), c)),
  clamp: { takes: ([scalar], _, low, high) => !isFloat(scalar) || low <= high },
  random: { isWhole: true, values: () => SMALL, bounds: () => [[0, 1]] },
  ...each('frexp modf floor ceil trunc round saturate abs sign min max step select', EXACT),
  ...each('all any', { isWhole: true }),
};

const length = (is, v) => is.sqrt(is.dot(v, v));
const geometric = (bounds) => ({
  isWhole: true,
  bounds,
  values: (scalar) =>
    isFloat(scalar) ? [0, 1, -1, 0.5, -0.75, 0.1, 3, -7.25, 100].map((x) => nearest(scalar, x)) : EDGES[scalar],
});

/** Where the range of a test has both signs, either branch is right, so there is no one result. */
const bySign = (test, negative, other) =>
  endsOf(test)[1] < 0 ? negative() : endsOf(test)[0] >= 0 ? other() : [UNDEFINED];

function refract(is, incident, normal, [eta]) {
  const cosine = is.dot(normal, incident);
  const k = is.sub(1, is.mul(is.mul(eta, eta), is.sub(1, is.mul(cosine, cosine))));
  const bend = (x, lane) => is.sub(is.mul(eta, x), is.mul(is.add(is.mul(eta, cosine), is.sqrt(k)), normal[lane]));
  return bySign(k, () => incident.map(() => 0), () => incident.map(bend));
}

function determinant(m) {
  const side = Math.sqrt(m.length);
  const minor = (row) => m.slice(side).filter((_, i) => i % side !== row);
  if (side === 1) return m[0];
  return times(side, (row) => (-1) ** row * m[row] * determinant(minor(row))).reduce((a, b) => a + b);
}

const GEOMETRY = {
  length: geometric((is, v) => [length(is, v)]),
  distance: geometric((is, a, b) => [length(is, a.map((x, lane) => is.sub(x, b[lane])))]),
  dot: geometric((is, a, b) => [is.dot(a, b)]),
  cross: geometric((is, a, b) => [[1, 2], [2, 0], [0, 1]].map(([i, j]) => is.dot([a[i], -a[j]], [b[j], b[i]]))),
  normalize: geometric((is, v) => v.map((x) => is.div(x, length(is, v)))),
  reflect: geometric((is, v, n) => v.map((x, lane) => is.sub(x, is.mul(is.mul(2, is.dot(n, v)), n[lane])))),
  refract: geometric(refract),
  faceForward: geometric((is, n, v, reference) => bySign(is.dot(v, reference), () => n, () => n)),
  ...each('transpose determinant', ON_MATRICES),
  inverse: { ...ON_MATRICES, takes: (_, m) => determinant(m) !== 0, ulps: 4 },
};

const JAVASCRIPT = {
  ...named('expm1 log1p cbrt hypot', (name) => likeJavaScript(Math[name])),
  ...named('sinh cosh tanh asinh acosh atanh pow', (name) => likeJavaScript(Math[name]), 'Math.'),
  ...named('asin acos atan atan2', (name) => angleLikeJavaScript(Math[name]), 'Math.'),
  ...named('round clz32 imul min max', () => EXACT, 'Math.'),
  'Math.fround': bounded((is, x) => is.rounded(x)),
  ...each('Number.isNaN Number.isFinite Number.isInteger', {
    values: (scalar) => (scalar === 'f32' ? [NaN, Infinity, -Infinity, ...EDGES.f32] : EDGES[scalar]),
  }),
};

// A plain float is zero or normal.
const isPlainHalf = (bits) => (bits & 0x7fff) === 0 || ![0, 0x7c00].includes(bits & 0x7c00);
export function isPlainFloat(word) {
  const size = Math.abs(fromWord('f32', word));
  return size === 0 || (size >= FORMATS.f32.least && size <= FORMATS.f32.greatest);
}

const bitField = (firstCount) => ({ values: (scalar, at) => (at < firstCount ? EDGES[scalar] : bitCounts(scalar)) });
const BITS = {
  ...each('countOneBits countLeadingZeros countTrailingZeros firstLeadingBit firstTrailingBit reverseBits', EXACT),
  extractBits: bitField(1),
  insertBits: bitField(2),
  quantizeToF16: {
    values: () => [Math.fround(0.1), 2049, ...EDGES.f16],
    bounds: (_, x) => arithmetic('f16').rounded(x),
  },
  ...each('pack4x8unorm pack4x8snorm pack2x16unorm pack2x16snorm', {
    isWhole: true,
    values: () => [0, 1, -1, 0.5, -0.5, 0.25, -0.75, 2, -2, Math.fround(0.3), 2 ** 40, -(2 ** 40)],
  }),
  pack2x16float: { isWhole: true, values: () => EDGES.f16 },
  ...each('pack4xU8 pack4xI8 pack4xU8Clamp pack4xI8Clamp dot4U8Packed dot4I8Packed', { isWhole: true }),
  ...each('unpack4x8unorm unpack4x8snorm unpack2x16unorm unpack2x16snorm', { ulps: 3 }),
  unpack2x16float: { takes: (_, word) => isPlainHalf(word) && isPlainHalf(word >>> 16) },
  ...each('unpack4xU8 unpack4xI8', EXACT),
};

/** The sweep runs one invocation, as the CPU executor's subgroup is. So the only lane to read is its own. */
const OWN_LANE = { values: (scalar, at) => (at === 0 ? EDGES[scalar] : [0]) };
const SUBGROUPS = {
  ...each('subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor', EXACT),
  ...each('subgroupExclusiveAdd subgroupInclusiveAdd subgroupExclusiveMul subgroupInclusiveMul', EXACT),
  ...each('subgroupAll subgroupAny subgroupBallot subgroupElect subgroupBroadcastFirst', EXACT),
  subgroupShuffle: OWN_LANE,
  ...each('subgroupBroadcast subgroupShuffleUp subgroupShuffleDown subgroupShuffleXor', {
    ...OWN_LANE,
    isLastConstant: true,
  }),
};

export const RULES = { ...LANE_BY_LANE, ...GEOMETRY, ...JAVASCRIPT, ...BITS, ...SUBGROUPS };
