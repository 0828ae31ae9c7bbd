// WGSL that stresses where it differs from TypeScript. Dawn runs it, and its results are written as a case's.
//
//   node tests/generators/wgsl.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { Random } from './common/random.mjs';
import { joinLines } from './common/text.mjs';
import { runOnDawn } from './wgsl/dawn.mjs';
import { program, withEntry, WORDS } from './wgsl/program.mjs';

// Making a pipeline costs far more than running it, so several programs share one.
const BATCH = 10;

const [first, count] = process.argv.slice(2).map(Number);
const results = [];
for (let seed = first; seed < first + count; seed += BATCH) {
  const size = Math.min(BATCH, first + count - seed);
  const suffixes = Array.from({ length: size }, (_, index) => `_${index}`);
  const lines = suffixes.flatMap((suffix, index) => program(new Random(seed + index), suffix));
  const words = await runOnDawn(joinLines(withEntry(lines, suffixes)), size * WORDS);
  results.push(...suffixes.map((_, index) => words.slice(index * WORDS, (index + 1) * WORDS)));
}
await writeCases('wgsl', (random) => ({
  wgsl: joinLines([`// out u32: ${results.shift().join(' ')}`, ...withEntry(program(random, ''), [''])]),
}));
process.exit(0);
