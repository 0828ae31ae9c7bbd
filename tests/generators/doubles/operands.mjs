// Doubles at which arithmetic goes wrong. Uniform bits would almost never tie, cancel or carry far.

const LEAST_NORMAL = 2 ** -1022;

export const wordsOf = (x) => new Uint32Array(Float64Array.of(x).buffer);
const fromBits = (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const bitsOf = (x) => new BigUint64Array(Float64Array.of(x).buffer)[0];

/** The double that is `steps` further from zero. */
export const stepped = (x, steps) => fromBits(bitsOf(x) + BigInt(steps));

const EDGES = [
  ...[0, Number.MIN_VALUE, stepped(LEAST_NORMAL, -1), LEAST_NORMAL, Number.MAX_VALUE, Infinity],
  ...[stepped(0.5, -1), 0.5, stepped(1, -1), 1, stepped(1, 1), 1.5, 2.5, 3, 2 ** 31, 2 ** 32, 2 ** 52 - 0.5],
  // Half the least `f32`, and the tie between the greatest and infinity.
  ...[2 ** -150, 2 ** 128 - 2 ** 103],
  // No double is nearer to a quarter turn than this one.
  6381956970095103 * 2 ** 797,
  NaN,
].flatMap((x) => [x, -x]);

const EDGE_PAIRS = EDGES.flatMap((a) => EDGES.map((b) => [a, b]));

function drawFraction(random) {
  const noise = () => BigInt(random.between(0, 2 ** 26 - 1)) * 2n ** 26n + BigInt(random.between(0, 2 ** 26 - 1));
  const ones = () => 2n ** BigInt(random.between(0, 52)) - 1n;
  const kinds = [noise, noise, noise, () => noise() & ~ones(), () => noise() | ones(), () => noise() & ones()];
  return random.pick([...kinds, () => ones() ^ ones(), () => ones() ^ ones() ^ ones()])();
}

/** Exponent fields: any, ordinary, whole numbers, subnormals, the greatest, and the ends of `f32`. */
const EXPONENTS = [
  [0, 2046],
  [1015, 1030],
  [990, 1080],
  [1020, 1076],
  [0, 1],
  [0, 60],
  [2040, 2046],
  [870, 900],
  [1149, 1152],
];

function withExponent(random, exponent) {
  const field = Math.min(Math.max(exponent, 0), 2046) + (random.chance(0.5) ? 2048 : 0);
  return fromBits((BigInt(field) << 52n) | drawFraction(random));
}

function drawPair(random) {
  const exponent = random.between(...random.pick(EXPONENTS));
  const any = () => withExponent(random, random.between(...random.pick(EXPONENTS)));
  const near = (x) => stepped(x, random.between(-2, 2));
  const at = (field, spread) => withExponent(random, field + random.between(-spread, spread));
  const [a, b] = [at(exponent, 0), any()];
  const pair = random.oneOf(
    [4, () => [a, b]],
    [1, () => [a, random.pick(EDGES)]],
    // Sums that overlap, cancel and tie.
    [4, () => [a, at(exponent, random.pick([1, 60]))]],
    [2, () => [a, near(random.pick([a, -a]))]],
    [1, () => [a, near(random.pick([1, -1]) * 2 ** (exponent - 1076 - random.between(0, 1)))]],
    // Products and quotients that underflow or overflow by a little.
    [2, () => [a, at(random.pick([996, 3069]) - exponent, 30)]],
    [2, () => [a, at(exponent + random.pick([1050, -1023]), 30)]],
    // Quotients and roots that are exact, or nearly.
    [2, () => [near(Math.fround(at(1023, 20)) * b), b]],
    [1, () => [near(Math.fround(at(1023, 100)) ** 2), b]],
    // Halves, and angles where a wave is near zero.
    [1, () => [near(Math.trunc(at(1040, 20)) + 0.5), b]],
    [1, () => [near((Math.trunc(at(1043, 20)) * Math.PI) / 2), b]],
  );
  return random.chance(0.25) ? pair.reverse() : pair;
}

/** Every pair of edges, and then seeded pairs. */
export function drawOperands(random, rows) {
  const pairs = Array.from({ length: rows }, (_, row) => EDGE_PAIRS[row] ?? drawPair(random));
  const operands = Float64Array.from(pairs.flat());
  // A JavaScript number does not keep a NaN's payload, which may lie in either word alone.
  const bits = new BigUint64Array(operands.buffer);
  operands.forEach((x, at) => {
    const payload = () => random.pick([1n, 2n ** 31n, 2n ** 32n, 2n ** 51n, 2n ** 52n - 1n]);
    if (Number.isNaN(x)) bits[at] = bitsOf(random.pick([Infinity, -Infinity])) | payload();
  });
  return operands;
}
