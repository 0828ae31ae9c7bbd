// Exact arithmetic that a GPU lacks. These are checked after plain numbers have been given their
// types, so every number in them that is no constant must be declared. Here `floor`
// and its kin give floats.

/** The low 32 bits of the whole part of `x`. */
function bits_of_float(x: f32): i32 {
  const rest = x - round(x * 2.3283064365386963e-10) * 4294967296.0;
  return rest >= 2147483648.0 ? -2147483648 : i32(rest);
}

/** `x`, if an `i32` holds it. */
function float_as_i32_or(x: f32, otherwise: i32): i32 {
  return f32(i32(x)) === x ? i32(x) : otherwise;
}

function floor_quotient(a: i32, b: i32): i32 {
  const quotient = a / b;
  return quotient - i32(quotient * b !== a && (a ^ b) < 0);
}

/** A GPU's quotient may be just short of the whole number that it should be, or just past it. */
function float_floor_quotient(a: f32, b: f32): f32 {
  const guess = floor(a / b);
  const rest = (a - guess * b) * sign(b);
  return guess + f32(rest >= abs(b)) - f32(rest < 0.0);
}

function float_quotient(a: f32, b: f32): f32 {
  return float_floor_quotient(abs(a), abs(b)) * sign(a) * sign(b);
}

/** It wraps. A negative exponent gives a fraction, which truncates. */
function integer_power(base: i32, exponent: i32): i32 {
  if (exponent < 0 && base !== 1 && base !== -1) return 0;
  let power: i32 = 1;
  for (let rest = u32(exponent); rest !== 0; rest >>= 1) {
    if ((rest & 1) !== 0) power *= base;
    base *= base;
  }
  return power;
}

/** `pow(x, y)` for `x` above zero, which is exact where that is a whole number that `f32` holds. */
function whole_power(x: f32, y: f32): f32 {
  const rough = pow(x, y);
  let base = y < 0.0 ? 1.0 / x : x;
  if (!(rough > 1.5 && rough < 16790000.0) || fract(base) !== 0.0) return rough;
  let exponent = abs(y);
  if (exponent === 0.3333333333333333) {
    const root = with_leading_bits(rough, 9);
    return root * root * root === base ? root : rough;
  }
  while (fract(exponent) !== 0.0) {
    const root = with_leading_bits(sqrt(base), 12);
    if (root * root !== base) return rough;
    base = root;
    exponent *= 2.0;
  }
  let power = 1.0;
  for (; exponent > 0.0; exponent -= 1.0) power *= base;
  return power;
}

/** `x` rounded to `count` bits. The exact root of an `f32` has few, so this finds it from a rough one. */
function with_leading_bits(x: f32, count: u32): f32 {
  const dropped = 24 - count;
  return bitcast<f32>(((bitcast<u32>(x) + (u32(1) << (dropped - 1))) >> dropped) << dropped);
}

/** `a + b`, rounded as IEEE 754 says. It is done in integers, where no driver can regroup it. */
function rounded_sum(a: f32, b: f32): f32 {
  let large = bitcast<u32>(a);
  let small = bitcast<u32>(b);
  if ((large & 0x7fffffff) < (small & 0x7fffffff)) [large, small] = [small, large];
  let exponent = (large >> 23) & 255;
  const lower = (small >> 23) & 255;
  if (exponent === 255) return a + b;
  // Each mantissa gets three more bits, the last of which remembers all that is shifted out.
  const high = ((large & 0x7fffff) | (min(exponent, 1) << 23)) << 3;
  const unshifted = ((small & 0x7fffff) | (min(lower, 1) << 23)) << 3;
  exponent = max(exponent, 1);
  const gap = min(exponent - max(lower, 1), 31);
  const low = (unshifted >> gap) | u32((unshifted >> gap) << gap !== unshifted);
  let mantissa = (large ^ small) >> 31 === 0 ? high + low : high - low;
  if (mantissa === 0) return bitcast<f32>(large & small & 0x80000000);
  if (mantissa >> 27 !== 0) {
    mantissa = (mantissa >> 1) | (mantissa & 1);
    exponent++;
  } else {
    const shift = min(countLeadingZeros(mantissa) - 5, exponent - 1);
    mantissa <<= shift;
    exponent -= shift;
  }
  const rounded = (mantissa + 3 + ((mantissa >> 3) & 1)) >> 3;
  return bitcast<f32>(min(((exponent - 1) << 23) + rounded, 0x7f800000) | (large & 0x80000000));
}

function rounded_difference(a: f32, b: f32): f32 {
  return rounded_sum(a, bitcast<f32>(bitcast<u32>(b) ^ 0x80000000));
}

// A wide number has 64 bits in two's complement, with the low word in `x`.

function wide_of_i32(n: i32): vec2u {
  return vec2u(u32(n), u32(n >> 31));
}

function wide_of_u32(n: u32): vec2u {
  return vec2u(n, 0);
}

function wide_of_f32(x: f32): vec2u {
  const high = u32(abs(x) * 2.3283064365386963e-10);
  const size = vec2u(u32(bits_of_float(abs(x))), high);
  return x < 0.0 ? wide_negation(size) : size;
}

function wide_to_f32(n: vec2u): f32 {
  const size = wide_magnitude(n);
  const value = f32(size.y) * 4294967296.0 + f32(size.x);
  return i32(n.y) < 0 ? -value : value;
}

/** `n`, if an `i32` holds it. */
function wide_as_i32_or(n: vec2u, otherwise: i32): i32 {
  return i32(n.y) === i32(n.x) >> 31 ? i32(n.x) : otherwise;
}

function wide_sum(a: vec2u, b: vec2u): vec2u {
  const low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

function wide_difference(a: vec2u, b: vec2u): vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

function wide_negation(n: vec2u): vec2u {
  return wide_difference(vec2u(0), n);
}

function wide_magnitude(n: vec2u): vec2u {
  return i32(n.y) < 0 ? wide_negation(n) : n;
}

function wide_product(a: vec2u, b: vec2u): vec2u {
  const low = (a.x & 0xffff) * (b.x & 0xffff);
  const first = (a.x >> 16) * (b.x & 0xffff) + (low >> 16);
  const second = (a.x & 0xffff) * (b.x >> 16) + (first & 0xffff);
  const carried = (a.x >> 16) * (b.x >> 16) + (first >> 16) + (second >> 16);
  return vec2u(a.x * b.x, carried + a.x * b.y + a.y * b.x);
}

function wide_power(base: vec2u, exponent: u32): vec2u {
  let power = vec2u(1, 0);
  for (; exponent !== 0; exponent >>= 1) {
    if ((exponent & 1) !== 0) power = wide_product(power, base);
    base = wide_product(base, base);
  }
  return power;
}

/** -1, 0 or 1 as `a` is below, at or above `b`. */
function wide_order(a: vec2u, b: vec2u): i32 {
  return a.y === b.y ? i32(a.x > b.x) - i32(a.x < b.x) : i32(i32(a.y) > i32(b.y)) * 2 - 1;
}

function wide_min(a: vec2u, b: vec2u): vec2u {
  return wide_order(a, b) < 0 ? a : b;
}

function wide_max(a: vec2u, b: vec2u): vec2u {
  return wide_order(a, b) > 0 ? a : b;
}

/** The quotient and then the remainder of two magnitudes, by long division. */
function wide_division(a: vec2u, b: vec2u): vec4u {
  if ((a.y | b.y) === 0) return vec4u(a.x / b.x, 0, a.x % b.x, 0);
  let quotient = a;
  let rest = vec2u(0);
  for (let step: u32 = 0; step < 64; step++) {
    rest = vec2u((rest.x << 1) | (quotient.y >> 31), (rest.y << 1) | (rest.x >> 31));
    quotient = vec2u(quotient.x << 1, (quotient.y << 1) | (quotient.x >> 31));
    if (wide_order(rest, b) >= 0) {
      rest = wide_difference(rest, b);
      quotient.x |= 1;
    }
  }
  return vec4u(quotient, rest);
}

function wide_remainder(a: vec2u, b: vec2u): vec2u {
  const rest = wide_division(wide_magnitude(a), wide_magnitude(b)).zw;
  return i32(a.y) < 0 ? wide_negation(rest) : rest;
}

function wide_quotient(a: vec2u, b: vec2u): vec2u {
  const quotient = wide_division(wide_magnitude(a), wide_magnitude(b)).xy;
  return i32(a.y ^ b.y) < 0 ? wide_negation(quotient) : quotient;
}

function wide_floor_quotient(a: vec2u, b: vec2u): vec2u {
  const parts = wide_division(wide_magnitude(a), wide_magnitude(b));
  if (i32(a.y ^ b.y) >= 0) return parts.xy;
  return wide_negation(wide_sum(parts.xy, vec2u(u32((parts.z | parts.w) !== 0), 0)));
}

// The tree of a kernel's reduction. Each level joins the 16 nodes whose trips differ in one hexadecimal digit: the
// second digit, then the first, the fourth, the third, and so on. A level numbers its nodes by the digits that are left.

/** The least trip under a node, or the largest `u32` if none is. */
function first_trip(node: u32, level: u32): u32 {
  const odd = level & 1 & u32(level < 8);
  const low = (node & (odd * 15)) << (4 * level - 4);
  const high = node >> (4 * odd);
  const shift = 4 * (level + odd);
  const fits = high === 0 || (shift < 32 && (high << shift) >> shift === high);
  return fits ? (high << shift) | low : 0xffffffff;
}

function node_of_trip(trip: u32, level: u32): u32 {
  const odd = level & 1;
  return ((trip >> (4 * (level + odd))) << (4 * odd)) | ((trip >> (4 * level - 4)) & (odd * 15));
}

/** The trip that comes at `position` when neighbours are joined first: each byte's bits in reverse. */
function trip_in_tree_order(position: u32): u32 {
  const digits = ((position & 0x0f0f0f0f) << 4) | ((position >> 4) & 0x0f0f0f0f);
  const pairs = ((digits & 0x33333333) << 2) | ((digits >> 2) & 0x33333333);
  return ((pairs & 0x55555555) << 1) | ((pairs >> 1) & 0x55555555);
}

/** What `_ = resource` calls. */
function mention<T>(_value: T): void {}

function wide_to_f64(a: vec2u): f64 {
  return f64(i32(a.y)) * 4294967296.0 + f64(a.x);
}
