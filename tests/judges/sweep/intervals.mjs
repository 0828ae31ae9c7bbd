// Arithmetic on the ranges that WGSL lets a float result lie in. A range is `[low, high]`, or one number.
// It holds NaN where WGSL defines no result: after an overflow, or outside a function's domain.
import { FORMATS, nearest, ulpOf } from './types.mjs';

export const UNDEFINED = [NaN, NaN];
export const endsOf = (x) => (Array.isArray(x) ? x : [x, x]);
export const widthOf = (x) => endsOf(x)[1] - endsOf(x)[0];
export const hull = (...all) => [Math.min(...all.flat()), Math.max(...all.flat())];

/** The operations at the precision of `scalar`. */
export function arithmetic(scalar) {
  const { least, greatest } = FORMATS[scalar];
  const either = (single, half) => (scalar === 'f32' ? single : half);

  /** Widens by an absolute error. A subnormal number may be flushed to zero. */
  function within(error, x) {
    const ends = [endsOf(x)[0] - error, endsOf(x)[1] + error];
    if (!ends.every((end) => Math.abs(end) <= greatest)) return UNDEFINED;
    return ends.some((end) => Math.abs(end) < least) ? hull(ends, 0) : ends;
  }
  const ulps = (count, x) => within(count * Math.max(...endsOf(x).map((end) => ulpOf(scalar, end))), x);
  const rounded = (x) => ulps(endsOf(x).every((end) => nearest(scalar, end) === end) ? 0 : 1, x);
  /** The exact range of a function that only rises or only falls in each argument. */
  const over = (f, a, b = 0) => hull(endsOf(a).flatMap((x) => endsOf(b).map((y) => f(x, y))));
  const magnitude = (x) => Math.max(...endsOf(x).map(Math.abs));

  // A double can swallow the lesser term, and so make a sum look exact.
  const isSwallowed = (a, b) => magnitude(b) > 0 && magnitude(b) < magnitude(a) * 2 ** -28;
  function add(a, b) {
    const exact = over((x, y) => x + y, a, b);
    if (!isSwallowed(a, b) && !isSwallowed(b, a)) return rounded(exact);
    return ulps(1, exact);
  }
  const sub = (a, b) => add(a, over((x) => -x, b));
  const mul = (a, b) => rounded(over((x, y) => x * y, a, b));
  function div(a, b) {
    const [low, high] = endsOf(b);
    const isNormal = (low >= least || high <= -least) && magnitude(b) <= 1 / least;
    return isNormal ? ulps(2.5, over((x, y) => x / y, a, b)) : UNDEFINED;
  }
  const exponential = (f) => (x) => ulps(either(3, 1) + 2 * magnitude(x), over(f, x));
  const logarithm = (f) => (x) => {
    const isNearOne = endsOf(x)[1] >= 0.5 && endsOf(x)[0] <= 2;
    return isNearOne ? within(either(2 ** -21, 2 ** -7), over(f, x)) : ulps(3, over(f, x));
  };
  const wave = (f) => (x) => (Math.abs(x) <= Math.PI ? within(either(2 ** -11, 2 ** -7), f(x)) : UNDEFINED);
  const inverseSqrt = (x) => ulps(2, over((end) => end ** -0.5, x));
  const sqrt = (x) => (magnitude(x) === 0 ? 0 : div(1, inverseSqrt(x)));
  const angle = (x) => ulps(either(4096, 5), x);

  /** Terms may be added in any order, so each step may round by as much as the greatest sum can. */
  function sum(terms) {
    const exact = terms.reduce((total, term) => over((x, y) => x + y, total, term));
    const most = terms.reduce((total, term) => total + magnitude(term), 0);
    return most > greatest ? UNDEFINED : within(most && terms.length * ulpOf(scalar, most), exact);
  }
  const dot = (a, b) => sum(a.map((x, lane) => mul(x, b[lane])));

  return {
    ...{ scalar, either, within, ulps, rounded, over, add, sub, mul, div, dot, inverseSqrt, sqrt, angle },
    ...{ exp: exponential(Math.exp), exp2: exponential((x) => 2 ** x), sin: wave(Math.sin), cos: wave(Math.cos) },
    ...{ log: logarithm(Math.log), log2: logarithm(Math.log2) },
  };
}
