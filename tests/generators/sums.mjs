// Writes kernels that sum and multiply floats, whose results come bit for bit from the documented tree of 256.
// Usage: node sums.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';

const { fround } = Math;
const BLOCK = 256;
const SMALL = [0, 1, 2, 15, 16, 17, 255, 256, 257, 4095, 4096, 4097];
const LARGE = [65535, 65536, 65537];
const HUGE = 1_100_000;
/** A prime, so that no two blocks in a row are alike. */
const PATTERN = 61;

const SUM = { identity: -0, join: (a, b) => fround(a + b) };
const PRODUCT = { identity: 1, join: (a, b) => fround(a * b) };

function foldTree({ identity, join }, values) {
  const results = [];
  for (let first = 0; first < values.length; first += BLOCK) {
    const slots = Array.from({ length: BLOCK }, (_, slot) => values[first + slot] ?? identity);
    for (let half = BLOCK / 2; half >= 1; half /= 2) {
      for (let slot = 0; slot < half; slot++) slots[slot] = join(slots[slot], slots[slot + half]);
    }
    results.push(slots[0]);
  }
  return results.length > 1 ? foldTree({ identity, join }, results) : (results[0] ?? identity);
}

/** `terms` gives what trip `i` joins to the total, in order. No body has a product that a device could fuse. */
const KERNELS = [
  {
    name: 'light',
    operator: SUM,
    sizes: [...SMALL, ...LARGE, HUGE],
    loop: 'for (const x of xs) total += x;',
    terms: (xs, i) => [xs[i]],
  },
  {
    name: 'lightByGpu',
    operator: SUM,
    sizes: [...SMALL, ...LARGE, HUGE],
    loop: 'for (let i: u32 = 0; i < count[0]; i++) total += xs[i];',
    terms: (xs, i) => [xs[i]],
  },
  ...['xs.length', 'count[0]'].map((bound) => ({
    name: bound === 'xs.length' ? 'heavy' : 'heavyByGpu',
    operator: SUM,
    sizes: [...SMALL, ...LARGE],
    loop: `for (let i: u32 = 0; i < ${bound}; i++) for (let k: u32 = 0; k < i % 4; k++) total += xs[i - k];`,
    terms: (xs, i) => Array.from({ length: i % 4 }, (_, k) => xs[i - k]),
  })),
  {
    name: 'skipping',
    operator: SUM,
    sizes: [...SMALL, 65537],
    loop: 'for (const x of xs) { if (x < 0) continue; total += x; }',
    terms: (xs, i) => (xs[i] < 0 ? [] : [xs[i]]),
  },
  {
    name: 'backwards',
    operator: SUM,
    sizes: [...SMALL, 65537],
    loop: 'for (let i = xs.length - 1; i >= 0; i--) total += xs[i];',
    terms: (xs, i) => [xs[xs.length - 1 - i]],
  },
  {
    name: 'byMethod',
    operator: SUM,
    sizes: [...SMALL, 65537],
    loop: 'total = xs.reduce((sum, x) => sum + x, total);',
    terms: (xs, i) => [xs[i]],
  },
  {
    name: 'product',
    operator: PRODUCT,
    sizes: [...SMALL, 65537],
    loop: 'for (const x of xs) total *= x;',
    terms: (xs, i) => [xs[i]],
  },
];

function drawCall(random, { name, operator, terms }, length) {
  // Terms of many magnitudes, so that any other grouping rounds differently.
  const term = () => (random.next() - 0.4) * 2 ** random.between(-6, 12);
  const factor = () => 1 + (random.next() - 0.5) / 512;
  const draw = () => fround(operator === SUM ? term() : factor());
  const [repeat, start] = [Array.from({ length: PATTERN }, draw), draw()];
  const xs = Array.from({ length }, (_, i) => repeat[i % PATTERN]);
  const trips = xs.map((_, i) => terms(xs, i));
  const tree = foldTree(
    operator,
    trips.map((trip) => trip.reduce(operator.join, operator.identity)),
  );
  return [
    `// call ${name}: ${JSON.stringify({ xs: { repeat, length }, count: [length], start })}`,
    `// result: ${operator.join(start, tree)}`,
    `// serial result: ${trips.flat().reduce(operator.join, start)}`,
  ];
}

await writeCases('sums', (random) => {
  const lines = KERNELS.flatMap((kernel) => [
    ...kernel.sizes.flatMap((size) => drawCall(random, kernel, size)),
    `export function ${kernel.name}(xs: f32[], count: u32[], start: f32): f32 {`,
    '  let total = start;',
    `  ${kernel.loop}`,
    '  return total;',
    '}',
  ]);
  return { 'shade.ts': joinLines(['// floats: exact', ...lines]) };
});
