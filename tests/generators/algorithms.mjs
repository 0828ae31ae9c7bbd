// Writes a case that calls each kernel of `typeshade/algorithms` and `typeshade/random`, with results from Node.
// Usage: node algorithms.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** Each with the range of its inputs. */
const MAPS = {
  abs: [Math.abs],
  neg: [(x) => -x],
  sqrt: [Math.sqrt, 0, 9],
  rsqrt: [(x) => 1 / Math.sqrt(x), 0.25, 9],
  exp: [Math.exp],
  log: [Math.log, 0.25, 9],
  expm1: [Math.expm1],
  log1p: [Math.log1p, -0.75, 9],
  floor: [Math.floor],
  ceil: [Math.ceil],
  round: [roundToEven],
  sign: [Math.sign],
  sin: [Math.sin],
  cos: [Math.cos],
  tan: [Math.tan, -1.25, 1.25],
  tanh: [Math.tanh, -100, 100],
  sigmoid: [(x) => 1 / (1 + Math.exp(-x)), -100, 100],
  relu: [(x) => Math.max(x, 0)],
};

const PAIRS = { add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b, div: (a, b) => a / b };

const AXES = {
  sum,
  mean: (run) => sum(run) / run.length,
  prod: (run) => run.reduce((a, b) => a * b),
  max: (run) => Math.max(...run),
  min: (run) => Math.min(...run),
  argMax: (run) => run.indexOf(Math.max(...run)),
  argMin: (run) => run.indexOf(Math.min(...run)),
};

function lowbias32(word) {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}

/** The calls at one size. Each is a name, the arguments, the arrays afterwards and the result. */
function* drawCalls(random, size) {
  // Quarters, so that there are halves to round, ties and zeros, and sums are exact.
  const floats = (low = -3, high = 3, length = size) => times(length, () => random.between(4 * low, 4 * high) / 4);
  const [out, x] = [times(size, () => 7), floats()];
  yield ['copy', { out, x }, { out: x }];
  yield ['fill', { out, value: -2.5 }, { out: out.map(() => -2.5) }];
  yield ['sequence', { out, start: 3, step: -0.25 }, { out: out.map((_, i) => 3 - i / 4) }];
  yield ['scale', { out, x, factor: 1.5 }, { out: x.map((value) => 1.5 * value) }];
  yield ['clipMap', { out, x, lo: -1, hi: 2 }, { out: x.map((value) => Math.min(Math.max(value, -1), 2)) }];
  for (const [name, join] of Object.entries(PAIRS)) {
    const y = floats(0.25);
    yield [name, { out, x, y }, { out: x.map((value, i) => join(value, y[i])) }];
  }
  for (const [name, [map, low, high]] of Object.entries(MAPS)) {
    const x = floats(low, high);
    yield [`${name}Map`, { out, x }, { out: x.map((value) => map(value)) }];
  }
  yield ['sum', { x }, {}, sum(x)];
  if (size > 0) {
    // Neither has a zero among its inputs, which a wrong padding would give.
    const [negative, positive] = [floats(-900, -1), floats(1, 900)];
    yield ['maxAll', { x: negative }, {}, Math.max(...negative)];
    yield ['minAll', { x: positive }, {}, Math.min(...positive)];
  }
  for (const [name, fold] of Object.entries(AXES)) {
    const [axis, inner] = [random.between(1, 6), random.between(1, 3)];
    const x = floats(-3, 3, size * axis * inner);
    const run = (outer, lane) => times(axis, (k) => x[(outer * axis + k) * inner + lane]);
    const folded = times(size, (outer) => times(inner, (lane) => fold(run(outer, lane)))).flat();
    yield [`${name}Axis`, { out: folded.map(() => 7), x, axis, inner }, { out: folded }];
  }
  const flags = times(size, () => random.between(0, 1));
  const offsets = flags.map((_, i) => sum(flags.slice(0, i)));
  const kept = x.filter((_, i) => flags[i]);
  yield ['compact', { out, x, flags, offsets }, { out: out.map((_, i) => kept[i] ?? 0) }];
  const counts = times(
    8,
    (bin) => 1 + x.filter((value) => Math.min(Math.max(Math.floor(2 * value + 4), 0), 7) === bin).length,
  );
  yield ['histogram', { bins: times(8, () => 1), x, lo: -2, hi: 2 }, { bins: counts }];
  const seed = random.between(0, 2 ** 32 - 1);
  yield ['fillWords', { out, seed }, { out: out.map((_, i) => lowbias32(seed ^ i)) }];
  yield ['fillUniform', { out, seed }, { out: out.map((_, i) => (lowbias32(seed ^ i) >>> 8) / 2 ** 24) }];
}

/** The words are large, so that the sums wrap. */
function* drawScans(random, length) {
  const x = { repeat: times(61, () => random.between(0, 2 ** 28)), length };
  let total = 0;
  const running = [0, ...times(length, (i) => (total = (total + x.repeat[i % 61]) >>> 0))];
  const given = { out: { repeat: [7], length }, x, sums: { repeat: [0], length } };
  yield ['inclusiveScan', given, { out: running.slice(1) }];
  yield ['exclusiveScan', given, { out: running.slice(0, -1) }];
}

await writeCases('algorithms', (random) => {
  const calls = [
    ...[0, 1, 70, 300].flatMap((size) => [...drawCalls(random, size)]),
    ...[0, 1, 16, 255, 256, 257, 4097, 65537].flatMap((size) => [...drawScans(random, size)]),
  ].sort(([one], [other]) => one.localeCompare(other, 'en'));
  const lines = calls.flatMap(([name, given, after, result]) => [
    `// call ${name}: ${JSON.stringify(given)}`,
    `// after: ${JSON.stringify(after)}`,
    ...(result === undefined ? [] : [`// result: ${result}`]),
  ]);
  const exports = [
    "export * from 'typeshade/algorithms';",
    "export { fillUniform, fillWords } from 'typeshade/random';",
  ];
  return { 'shade.ts': joinLines([...lines, ...exports]) };
});
