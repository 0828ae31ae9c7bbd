// Sine and cosine in whole numbers, with far more bits than a double has.
import { stepped, wordsOf } from './operands.mjs';

/** Bits after the point: of an angle, where the greatest must keep 300 after its turns are gone, and of a series. */
const ANGLE = 1400n;
const SERIES = 256n;

function arctangentOfInverse(n) {
  let sum = 0n;
  for (let k = 1n, power = (1n << ANGLE) / n; power !== 0n; k += 2n, power /= -n * n) sum += power / k;
  return sum;
}

/** By Machin's formula. */
const QUARTER_TURN = 8n * arctangentOfInverse(5n) - 2n * arctangentOfInverse(239n);

/** The sine of `x` plus 0, 1, 2 and 3 quarter turns. */
function sines(x) {
  const sums = [0n, 0n, 0n, 0n];
  for (let n = 0, term = 1n << SERIES; term !== 0n; n++, term = ((term * x) >> SERIES) / BigInt(n)) sums[n % 4] += term;
  const [cosine, sine] = [sums[0] - sums[2], sums[1] - sums[3]];
  return [sine, cosine, -sine, -cosine];
}

/** The doubles on either side of a true value, the lower first. */
function neighbours(value) {
  const nearest = Number(value);
  const other = stepped(nearest, BigInt(nearest) < value === value > 0n ? 1 : -1);
  return [Math.min(nearest, other), Math.max(nearest, other)].map((bound) => bound / 2 ** Number(SERIES));
}

/** The least and the greatest result with an error below one unit of the last place, for `sin` and then for `cos`. */
export function boundsOfWaves(angle) {
  if (!Number.isFinite(angle)) return [NaN, NaN, NaN, NaN];
  // The series has too few bits for these, and the next term is far below the last place.
  if (Math.abs(angle) < 2 ** -60) return [angle, angle, 1, 1];
  const [low, high] = wordsOf(angle);
  const mantissa = (BigInt((high & 0xfffff) | 0x100000) << 32n) | BigInt(low);
  const size = mantissa << (ANGLE + BigInt(((high >>> 20) & 0x7ff) - 1075));
  const quarters = Number((size / QUARTER_TURN) % 4n);
  const values = sines((size % QUARTER_TURN) >> (ANGLE - SERIES));
  return [values[(quarters + (angle < 0 ? 2 : 0)) % 4], values[(quarters + 1) % 4]].flatMap(neighbours);
}
