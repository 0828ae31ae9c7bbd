// IEEE 754 binary64 in `u32` arithmetic, which no driver can regroup, fuse or flush. Results have JavaScript's bits,
// but for a NaN's payload and the last place of `sin` and `cos`. As in `helpers.ts`, every number that is no constant
// must have a declared type.
//
// Drivers inline every call, so an operation is compiled anew at each use, and that shapes this file. Each loop costs
// DXC and Mesa more than a division written out does, so only `%`, `sin` and `cos` have one. DXC takes three times as
// long with no branch at all, so a subnormal is unpacked in one. A shift uses five bits of its count.

/** A double's bits, or an unsigned integer of 64 bits. The low word is `x`. */
type Words = vec2u;

/** A positive number, `mantissa * 2 ** (exponent - 1075)`, with the mantissa's leading one at bit 52. */
type Unpacked = { mantissa: Words; exponent: i32 };

// Integers of 64 bits, which wrap.

function words_sum(a: Words, b: Words): Words {
  const low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

function words_difference(a: Words, b: Words): Words {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

/** `(a << count) - b * digit`, for a count from 1 to 31 and a digit below 2^16: one step of a long division. */
function words_reduced(a: Words, count: u32, b: Words, digit: u32): Words {
  const low = a.x << count;
  const taken = b.x * digit;
  const carry = ((b.x >> 16) * digit + (((b.x & 0xffff) * digit) >> 16)) >> 16;
  return vec2u(low - taken, ((a.y << count) | (a.x >> (32 - count))) - b.y * digit - carry - u32(low < taken));
}

/** `a < b`, for numbers below 2^63. */
function words_less(a: Words, b: Words): bool {
  return a.y < b.y + u32(a.x < b.x);
}

/** How many zeros lead `a`. */
function words_leading(a: Words): u32 {
  const isShort = a.y === 0;
  return countLeadingZeros(select(a.y, a.x, isShort)) + select(u32(0), u32(32), isShort);
}

/** `a << count`, for a count from 1 to 31. */
function words_up(a: Words, count: u32): Words {
  return vec2u(a.x << count, (a.y << count) | (a.x >> (32 - count)));
}

/** `a << count`, for a count below 64. The carry moves by 1 and then by `31 - count`, as it cannot move by 32. */
function words_left(a: Words, count: u32): Words {
  const isFar = count > 31;
  const low = a.x << count;
  return vec2u(select(low, 0, isFar), select((a.y << count) | ((a.x >> 1) >> ~count), low, isFar));
}

/** `a >> count`, with bit 0 set if a one fell off. That bit tells a tie from a number just above it. */
function words_right(a: Words, count: u32): Words {
  const isFar = count > 31;
  const bits = min(count, 63);
  const low = select(a.x, a.y, isFar);
  const high = select(a.y, 0, isFar);
  const lost = select(0, a.x, isFar) | ((low << 1) << ~bits);
  return vec2u((low >> bits) | ((high << 1) << ~bits) | min(lost, 1), high >> bits);
}

/** Four limbs of 14 bits, lowest first. A GPU has no wide product, but four products of these add up in one word. */
function words_limbs(a: Words): vec4u {
  return vec4u(a.x & 0x3fff, (a.x >> 14) & 0x3fff, (a.x >> 28) | ((a.y & 0x3ff) << 4), a.y >> 10);
}

/** 2^68 over a mantissa, to 15 bits, and never more. */
function words_reciprocal(divisor: Words): u32 {
  return u32(0x80000000) / ((divisor.y >> 5) + 1);
}

/**
 * Takes up to 12 more bits of a quotient. Gives the new rest, and in `z` the digit. That is a guess, never high and at
 * most one low, so a rest stays below twice the divisor and the next digit makes up for it.
 */
function words_division_step(rest: Words, divisor: Words, reciprocal: u32, bits: u32): vec3u {
  const digit = ((rest.y >> 6) * reciprocal) >> (30 - bits);
  return vec3u(words_reduced(rest, bits, divisor, digit), digit);
}

/**
 * What to add to twice a quotient or a root, given its rest and the rest that would make it one more. An exact result
 * comes out even. Any other is odd, and lies between the same two even numbers as the true one, so it rounds alike.
 */
function words_halves(rest: Words, unit: Words): u32 {
  const low = rest.x - unit.x;
  const high = rest.y - unit.y - u32(rest.x < unit.x);
  return select(2 + min(low | high, 1), min(rest.x | rest.y, 1), i32(high) < 0);
}

// Taking doubles apart and putting them together. A `size` is a double with no sign, and sizes order as integers do.

function double_size(a: Words): Words {
  return vec2u(a.x, a.y & 0x7fffffff);
}

/** The high word of the size, with bit 0 set if the low word is not zero. It is above 0x7ff00000 only for NaN. */
function double_summary(a: Words): u32 {
  return (a.y & 0x7fffffff) | min(a.x, 1);
}

/** Ignores the sign. Zero gets an exponent so low that any product of it underflows. */
function double_unpacked(a: Words): Unpacked {
  const high = a.y & 0x7fffffff;
  let mantissa = vec2u(a.x, (high & 0xfffff) | 0x100000);
  let exponent = i32(high >> 20);
  if (high < 0x100000) {
    const shift = words_leading(vec2u(a.x, high)) - 11;
    mantissa = words_left(vec2u(a.x, high), shift);
    exponent = select(1 - i32(shift), -4096, shift === 53);
  }
  return { mantissa, exponent };
}

/**
 * `size`, or infinity if it has overflowed, with the sign of the word `signed`. If `special` is the high word of an
 * infinity or a NaN, that is the result.
 */
function double_finished(signed: u32, size: Words, special: u32): Words {
  const isFinite = max(size.y, special) < 0x7ff00000;
  return vec2u(select(0, size.x, isFinite), select(max(special, 0x7ff00000), size.y, isFinite) | (signed & 0x80000000));
}

/**
 * The double nearest to `extended`, ties to even. `extended` is a mantissa with four more bits, and `scale` is the
 * exponent field less one. The leading one is at bit 56, or lower at scale 0, and is added into that field, so
 * subnormals and a carry from rounding need no care.
 */
function double_rounded(signed: u32, scale: u32, extended: Words, special: u32): Words {
  const low = extended.x + 7 + ((extended.x >> 4) & 1);
  const high = extended.y + u32(low < extended.x);
  return double_finished(signed, vec2u((low >> 4) | (high << 28), (scale << 20) + (high >> 4)), special);
}

/** The same for a scale below 0, where the result is subnormal, and must lose its bits before it is rounded. */
function double_packed(signed: u32, scale: i32, extended: Words, special: u32): Words {
  const kept = max(scale, 0);
  return double_rounded(signed, u32(kept), words_right(extended, u32(kept - scale)), special);
}

/** The double nearest to `integer * 2 ** (exponent - 1075)`, for an integer below 2^57. */
function double_scaled(signed: u32, integer: Words, exponent: i32): Words {
  const shift = words_leading(integer) - 7;
  return double_packed(signed, select(exponent + 3 - i32(shift), 0, shift === 57), words_left(integer, shift), 0);
}

// Arithmetic.

function double_sum(a: Words, b: Words): Words {
  const aHigh = a.y & 0x7fffffff;
  const bHigh = b.y & 0x7fffffff;
  const swaps = aHigh < bHigh + u32(a.x < b.x);
  const largeLow = select(a.x, b.x, swaps);
  const largeHigh = max(aHigh, bHigh);
  const smallLow = select(b.x, a.x, swaps);
  const smallHigh = min(aHigh, bHigh);
  // A subnormal has the scale of the least normal number. Taking the scale away leaves the others' implicit one.
  const scale = max(largeHigh >> 20, 1) - 1;
  const smallScale = max(smallHigh >> 20, 1) - 1;
  // Three more bits are enough: where the last of them stands for lost ones, at most one bit cancels.
  const largeTop = ((largeHigh - (scale << 20)) << 3) | (largeLow >> 29);
  const smallTop = ((smallHigh - (smallScale << 20)) << 3) | (smallLow >> 29);
  const aligned = words_right(vec2u(smallLow << 3, smallTop), scale - smallScale);
  // With opposite signs the mask is all ones, and `~(~large + aligned)` is the difference.
  const mask = u32(i32(a.y ^ b.y) >> 31);
  const low = ((largeLow << 3) ^ mask) + aligned.x;
  const total = vec2u(low ^ mask, ((largeTop ^ mask) + aligned.y + u32(low < aligned.x)) ^ mask);
  // A subnormal sum is exact, so it is enough to stop shifting at scale 0.
  const leading = words_leading(total);
  const shift = min(leading - 7, scale + 1);
  const isZero = leading === 64;
  const signed = select(select(a.y, b.y, swaps), a.y & b.y, isZero);
  // Infinities that cancel give NaN.
  const special = largeHigh | min(largeLow | u32(isZero), 1);
  return double_rounded(signed, select(scale + 1 - shift, 0, isZero), words_left(total, shift), special);
}

function double_product(a: Words, b: Words): Words {
  const aHigh = a.y & 0x7fffffff;
  const bHigh = b.y & 0x7fffffff;
  // The low words matter only to tell NaN from infinity.
  const swaps = aHigh < (bHigh | min(b.x, 1));
  const largeLow = select(a.x, b.x, swaps);
  const largeHigh = max(aHigh, bHigh);
  // Only the smaller factor needs unpacking. If the larger is subnormal too, the product is zero whatever its bits.
  const small = double_unpacked(vec2u(select(b.x, a.x, swaps), min(aHigh, bHigh)));
  const s = words_limbs(vec2u(largeLow, (largeHigh & 0xfffff) | 0x100000));
  const t = words_limbs(small.mantissa);
  // Columns of limbs. The first four take in their carries, and the sums below add those of the others.
  const c1 = dot(s.xy, t.yx) + ((s.x * t.x) >> 14);
  const c2 = dot(s.xyz, t.zyx) + (c1 >> 14);
  const c3 = dot(s, t.wzyx) + (c2 >> 14);
  const c4 = dot(s.yzw, t.wzy);
  const c5 = dot(s.zw, t.wz);
  // These are the bits from 42 up, which lead at bit 62, or at 63 if the mantissas' product is 2 or more.
  const low = c3 + (c4 << 14) + (c5 << 28);
  const high = ((c5 + ((c4 + (c3 >> 14)) >> 14)) >> 4) + ((s.w * t.w) << 10);
  const lost = (largeLow * small.mantissa.x) | (c2 << 18);
  // The scale is raised by 8192 to stay unsigned, and that is shifted out of the exponent field.
  const scale = (largeHigh >> 20) + u32(small.exponent) + (8192 - 1024);
  const kept = max(scale + (high >> 31), 8192);
  // One shift of `count + 1` bits leaves the mantissa: 10 from bit 62 to bit 52, or more for a subnormal.
  const count = kept - scale + 9;
  const isFar = count > 31;
  const under = select(low, select(high, 0, count > 63), isFar);
  const over = select(high, 0, isFar);
  const cut = ((under >> 1) >> count) | (over << ~count);
  // What falls off, highest bit first. Bit 0 tips a half upwards if more was lost, or if the mantissa is odd.
  const rest = (under << ~count) | min(lost | select(0, low, isFar) | (cut & 1), 1);
  const rounded = cut + u32(rest > 0x80000000);
  const top = (kept << 20) + ((over >> 1) >> count) + u32(rounded < cut);
  // Infinity times zero is NaN.
  const special = largeHigh | min(largeLow | u32(t.w === 0), 1);
  return double_finished(a.y ^ b.y, vec2u(rounded, top), special);
}

function double_quotient(a: Words, b: Words): Words {
  const dividend = double_unpacked(a);
  const divisor = double_unpacked(b);
  const { mantissa } = divisor;
  const reciprocal = words_reciprocal(mantissa);
  // One more bit where the mantissas' quotient is below 1, so that it always leads at bit 56.
  const extra = u32(words_less(dividend.mantissa, mantissa));
  const first = words_division_step(dividend.mantissa, mantissa, reciprocal, 11 + extra);
  const second = words_division_step(first.xy, mantissa, reciprocal, 12);
  const third = words_division_step(second.xy, mantissa, reciprocal, 11);
  const fourth = words_division_step(third.xy, mantissa, reciprocal, 11);
  const fifth = words_division_step(fourth.xy, mantissa, reciprocal, 10);
  const last = (fifth.z << 1) + words_halves(fifth.xy, mantissa);
  const middle = (third.z << 11) + fourth.z + (last >> 11);
  const extended = vec2u((middle << 11) | (last & 0x7ff), (first.z << 13) + (second.z << 1) + (middle >> 21));
  const above = double_summary(a);
  const below = double_summary(b);
  const scale = select(dividend.exponent - divisor.exponent + 1022 - i32(extra), -64, below === 0x7ff00000);
  const isNan = max(above, below) > 0x7ff00000 || min(above, below) === 0x7ff00000 || (above | below) === 0;
  const special = select(above, 0x7ff00000 | u32(isNan), isNan || below === 0);
  return double_packed(a.y ^ b.y, scale, extended, special);
}

/** JavaScript's `%`, which is exact and has the sign of `a`. */
function double_remainder(a: Words, b: Words): Words {
  const below = double_summary(b);
  if (double_summary(a) >= 0x7ff00000 || below > 0x7ff00000 || below === 0) return vec2u(0, 0x7ff80000);
  if (words_less(double_size(a), double_size(b))) return a;
  const dividend = double_unpacked(a);
  const divisor = double_unpacked(b);
  const { mantissa } = divisor;
  const reciprocal = words_reciprocal(mantissa);
  let rest = dividend.mantissa;
  for (let left = dividend.exponent - divisor.exponent; left > 0; left -= 12) {
    rest = words_division_step(rest, mantissa, reciprocal, u32(min(left, 12))).xy;
  }
  if (!words_less(rest, mantissa)) rest = words_difference(rest, mantissa);
  return double_scaled(a.y, rest, divisor.exponent);
}

/**
 * Adds ten bits at `place` to the root in `xy`, by a digit like that of a division. `zw` is what the root's square
 * lacks, in units of the last digit's place.
 */
function words_root_step(state: vec4u, reciprocal: u32, place: u32): vec4u {
  const digit = ((state.w >> 10) * reciprocal) >> 20;
  const low = state.x + (digit << place);
  const high = state.y + ((digit >> 1) >> ~place) + u32(low < state.x);
  return vec4u(low, high, words_reduced(state.zw, 10, words_sum(state.xy, vec2u(low, high)), digit));
}

/** Finds the root of the mantissa times 2^58, or 2^59 if that leaves an even power of 2. It has 56 bits. */
function double_root(a: Words): Words {
  const { mantissa, exponent } = double_unpacked(a);
  const square = words_up(mantissa, 11 - u32(exponent & 1));
  // The first 16 bits come from a float. The margin is over ten times the error that WGSL allows its `sqrt`.
  const guess = u32(sqrt(f32(square.y)) - 0.5);
  const reciprocal = u32(0x80000000) / (guess + 2);
  const start = vec4u(0, guess << 8, words_up(vec2u(square.x, square.y - guess * guess), 8));
  const halfway = words_root_step(words_root_step(start, reciprocal, 30), reciprocal, 20);
  const end = words_root_step(words_root_step(halfway, reciprocal, 10), reciprocal, 0);
  const twice = words_up(end.xy, 1);
  const extended = words_sum(twice, vec2u(words_halves(end.zw, vec2u(twice.x | 1, twice.y)), 0));
  const summary = double_summary(a);
  const special = select(summary, 0x7ff80000, i32(a.y) < 0);
  return select(double_rounded(0, u32((exponent + 1021) >> 1), extended, special), a, summary === 0);
}

// Comparisons.

/** The order of all that is not NaN, with -0 before 0. */
function double_precedes(a: Words, b: Words): bool {
  const s = i32(a.y) >> 31;
  const t = i32(b.y) >> 31;
  const left = i32(a.y & 0x7fffffff) ^ s;
  const right = i32(b.y & 0x7fffffff) ^ t;
  return select(left < right, (a.x ^ u32(s)) < (b.x ^ u32(t)), left === right);
}

/** Above 0x7ff00000 if either is NaN, and 0 if both are zero. */
function double_joint_summary(a: Words, b: Words): u32 {
  return max((a.y & 0x7fffffff) | min(a.x, 1), (b.y & 0x7fffffff) | min(b.x, 1));
}

function double_less(a: Words, b: Words): bool {
  const precedes = double_precedes(a, b);
  const summary = double_joint_summary(a, b);
  return precedes && summary !== 0 && summary <= 0x7ff00000;
}

function double_at_most(a: Words, b: Words): bool {
  const follows = double_precedes(b, a);
  const summary = double_joint_summary(a, b);
  return (!follows || summary === 0) && summary <= 0x7ff00000;
}

function double_equal(a: Words, b: Words): bool {
  const summary = double_joint_summary(a, b);
  return ((a.x === b.x && a.y === b.y) || summary === 0) && summary <= 0x7ff00000;
}

function double_min(a: Words, b: Words): Words {
  return select(select(b, a, double_precedes(a, b)), vec2u(0, 0x7ff80000), double_joint_summary(a, b) > 0x7ff00000);
}

function double_max(a: Words, b: Words): Words {
  return select(select(a, b, double_precedes(a, b)), vec2u(0, 0x7ff80000), double_joint_summary(a, b) > 0x7ff00000);
}

function double_sign(a: Words): Words {
  const summary = double_summary(a);
  return select(vec2u(0, (a.y & 0x80000000) | 0x3ff00000), a, summary === 0 || summary > 0x7ff00000);
}

// Rounding to whole numbers.

/** Ones at the bits that hold the fraction of a number of size 1 or more. Infinities and NaN have none. */
function double_fraction_bits(a: Words): Words {
  const count = 1075 - clamp((a.y >> 20) & 0x7ff, 1023, 1075);
  const ones = (u32(1) << count) - 1;
  return select(vec2u(ones, 0), vec2u(0xffffffff, ones), count > 31);
}

/** Adds `bias` to the bits of the fraction, and drops them. A size below 1 becomes 1 if its summary reaches `least`. */
function double_whole(a: Words, bias: Words, least: u32): Words {
  const fraction = double_fraction_bits(a);
  const raised = words_sum(a, vec2u(bias.x & fraction.x, bias.y & fraction.y));
  const summary = double_summary(a);
  const small = vec2u(0, (a.y & 0x80000000) | select(u32(0), u32(0x3ff00000), summary >= least));
  return select(vec2u(raised.x & ~fraction.x, raised.y & ~fraction.y), small, summary < 0x3ff00000);
}

function double_directed(a: Words, goesOut: bool): Words {
  return double_whole(a, select(vec2u(0), vec2u(0xffffffff), goesOut), select(u32(0x3ff00000), u32(1), goesOut));
}

function double_trunc(a: Words): Words {
  return double_directed(a, false);
}

function double_floor(a: Words): Words {
  return double_directed(a, i32(a.y) < 0);
}

function double_ceil(a: Words): Words {
  return double_directed(a, i32(a.y) >= 0);
}

function double_nearest(a: Words, tieGoesOut: bool): Words {
  const fraction = double_fraction_bits(a);
  const belowHalf = vec2u((fraction.x >> 1) | (fraction.y << 31), fraction.y >> 1);
  return double_whole(a, words_sum(belowHalf, vec2u(u32(tieGoesOut), 0)), 0x3fe00001 - u32(tieGoesOut));
}

/** Halves go to the even side. From 1 to 2 the unit's bit is the exponent's lowest, which is set as it should be. */
function double_round(a: Words): Words {
  const unit = words_sum(double_fraction_bits(a), vec2u(1, 0));
  return double_nearest(a, ((a.x & unit.x) | (a.y & unit.y)) !== 0);
}

/** `Math.round`: halves go up. */
function double_round_up(a: Words): Words {
  return double_nearest(a, i32(a.y) >= 0);
}

// Casts. An `f32` is only ever taken apart or put together as bits, so its subnormals are not flushed here.

function double_of_u32(n: u32): Words {
  const shift = countLeadingZeros(n | 1);
  const mantissa = n << shift;
  return vec2u(mantissa << 21, select(((1053 - shift) << 20) + (mantissa >> 11), 0, n === 0));
}

function double_of_i32(n: i32): Words {
  const size = double_of_u32(select(u32(n), ~u32(n) + 1, n < 0));
  return vec2u(size.x, size.y | (u32(n) & 0x80000000));
}

function double_of_f32(x: f32): Words {
  const bits = bitcast<u32>(x);
  const size = bits & 0x7fffffff;
  // Only a subnormal is shifted. Its leading one lands in the exponent field, as the implicit one of the others.
  const shift = max(countLeadingZeros(size | 1), 8) - 8;
  const normal = size << shift;
  const high = ((normal >> 3) + ((896 - shift) << 20)) | select(u32(0), u32(0x7ff00000), size >= 0x7f800000);
  return vec2u(normal << 29, select(high, 0, size === 0) | (bits & 0x80000000));
}

function double_to_f32(a: Words): f32 {
  const scale = i32((a.y >> 20) & 0x7ff) - 897;
  // The mantissa has 24 bits and seven more, the last of which stands for all that is lost.
  const whole = 0x40000000 | ((a.y & 0xfffff) << 10) | (a.x >> 22);
  const shift = u32(clamp(-scale, 0, 31));
  const extended = (whole >> shift) | min((a.x << 10) | ((whole << 1) << ~shift), 1);
  const rounded = (extended + 63 + ((extended >> 7) & 1)) >> 7;
  const size = min((u32(clamp(scale, 0, 255)) << 23) + rounded, 0x7f800000);
  return bitcast<f32>(select(size, 0x7fc00000, double_summary(a) > 0x7ff00000) | (a.y & 0x80000000));
}

/** The whole part of the size, or the most that a word holds. NaN gives 0. */
function double_whole_size(a: Words): u32 {
  const exponent = (a.y >> 20) & 0x7ff;
  const whole = (0x80000000 | (a.y << 11) | (a.x >> 21)) >> (1054 - exponent);
  return select(select(whole, 0xffffffff, exponent > 1054), 0, double_summary(a) > 0x7ff00000 || exponent < 1023);
}

function double_to_u32(a: Words): u32 {
  return select(double_whole_size(a), 0, i32(a.y) < 0);
}

function double_to_i32(a: Words): i32 {
  const size = double_whole_size(a);
  return i32(select(min(size, 0x7fffffff), ~min(size, 0x80000000) + 1, i32(a.y) < 0));
}

// Sine and cosine, in fixed point. They are within one unit of the last place, however large the angle.

/** The high word of `a * b`. */
function word_high_product(a: u32, b: u32): u32 {
  const first = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  const second = (a & 0xffff) * (b >> 16) + (first & 0xffff);
  return (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
}

/** The high half of `a * b`, at most 2 low. */
function words_high_product(a: Words, b: Words): Words {
  const crossed = words_sum(vec2u(word_high_product(a.x, b.y), 0), vec2u(word_high_product(a.y, b.x), 0));
  return words_sum(vec2u(a.y * b.y, word_high_product(a.y, b.y)), crossed);
}

/**
 * The fraction of a turn that an angle of 2^-27 or more is, to 128 bits, lowest word first. No double is within 2^-64
 * of a quarter turn, so enough are left after any cancellation. Only 182 bits of 2 / pi matter to one angle: those
 * before them add whole turns, and those after add too little.
 */
function double_turns(size: Words): vec4u {
  // The bits of 2 / pi, with the point after the three zeros.
  const bits: array<u32, 40> = [
    0, 0, 0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a,
    0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
    0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf,
    0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08,
    0x56033046,
  ];
  const mantissa = words_limbs(vec2u(size.x, (size.y & 0xfffff) | 0x100000));
  const start = (size.y >> 20) - 981;
  let limbs = vec4u(0);
  let column: u32 = 0;
  let turns = vec4u(0);
  for (let offset: u32 = 182; offset !== 0;) {
    offset -= 14;
    const at = start + offset;
    limbs = vec4u(words_left(vec2u(bits[(at >> 5) + 1], bits[at >> 5]), at & 31).y >> 18, limbs.xyz);
    column = dot(mantissa, limbs) + (column >> 14);
    turns = (turns >> vec4u(14)) | (vec4u(turns.yzw, column) << vec4u(18));
  }
  return turns;
}

/** `sin(x) / t` if `isSine`, or else `cos(x)`, times 2^63. `x` is `t` quarter turns, and `square` is `t * t * 2^64`. */
function double_series(square: Words, isSine: bool): Words {
  // The low and high words of `(pi / 2) ** n / n! * 2^63`, for `n` from 0 to 19.
  const terms: array<u32, 40> = [
    0x00000000, 0x80000000, 0x2168c235, 0xc90fdaa2, 0xf22ef2d2, 0x9de9e64d, 0x96f94afb, 0x52aef398, 0x36b58767,
    0x20783e10, 0xbad570e9, 0x0a335e33, 0xc797ff40, 0x02aba78f, 0x7315ec2e, 0x00996966, 0x6891babb, 0x001e1f50,
    0xd21fb9e0, 0x000541e0, 0xf9510254, 0x0000d368, 0x74fde887, 0x00001e30, 0xa7146ec8, 0x000003f3, 0x3d0d3406,
    0x0000007a, 0xb7127a26, 0x0000000d, 0x6fadb9f1, 0x00000001, 0x2418c586, 0x00000000, 0x0355d865, 0x00000000,
    0x004a8316, 0x00000000, 0x00062901, 0x00000000,
  ];
  let sum = vec2u(0);
  for (let at = 40 + 2 * u32(isSine); at >= 4;) {
    at -= 4;
    sum = words_difference(vec2u(terms[at], terms[at + 1]), words_high_product(square, sum));
  }
  return sum;
}

/** The sine of `size` and some more quarter turns. `tiny` is the result for a size whose square is lost beside 1. */
function double_wave(size: Words, quarters: u32, tiny: Words): Words {
  if (size.y < 0x3e400000) return tiny;
  if (size.y >= 0x7ff00000) return vec2u(0, 0x7ff80000);
  const turns = double_turns(size);
  const quadrant = ((turns.w + 0x20000000) >> 30) + quarters;
  // The distance to the nearest quarter turn, in quarter turns. The complement stands in for the negation.
  const isBefore = (turns.w & 0x20000000) !== 0;
  const past = (turns << vec4u(2)) | (vec4u(0, turns.xyz) >> vec4u(30));
  const distance = select(past, ~past, isBefore);
  const isSine = (quadrant & 1) === 0;
  const series = double_series(words_high_product(distance.zw, distance.zw), isSine);
  // A sine may be tiny, so its factor is the 64 bits from the distance's leading one.
  const shift = words_leading(distance.zw);
  const factor = words_sum(words_left(distance.zw, shift), words_right(distance.xy, 64 - shift));
  const value = select(series, words_high_product(factor, series), isSine);
  const signed = ((quadrant >> 1) ^ u32(isSine && isBefore)) << 31;
  return double_scaled(signed, words_right(value, 7), 1019 - i32(select(0, shift, isSine)));
}

function double_sin(a: Words): Words {
  return double_wave(double_size(a), (a.y >> 31) << 1, a);
}

function double_cos(a: Words): Words {
  return double_wave(double_size(a), 1, vec2u(0, 0x3ff00000));
}
