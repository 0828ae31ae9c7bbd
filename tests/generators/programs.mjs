// Writes random compute programs whose `// out:` lines come from running the same text as JavaScript.
// Usage: node programs.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';
import { drawProgram } from './programs/declarations.mjs';
import { evaluate } from './programs/evaluate.mjs';
import { LENGTH } from './programs/types.mjs';

const [FEWEST_LINES, MOST_LINES] = [40, 120];
const MOST_DRAWS = 1000;
const VALUES_PER_LINE = 24;

function outLines(values) {
  const lines = [];
  for (let at = 0; at < values.length; at += VALUES_PER_LINE) {
    lines.push(`// out: ${values.slice(at, at + VALUES_PER_LINE).join(' ')}`);
  }
  return lines;
}

await writeCases('program', (random) => {
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const lines = drawProgram(random);
    if (lines.length < FEWEST_LINES || lines.length > MOST_LINES) continue;
    const inputs = {
      src: random.several(4, 4, () => random.between(-9, 9)),
      pick: random.several(4, 4, () => random.between(0, LENGTH - 1)),
      heap: random.several(LENGTH, LENGTH, () => ({ x: random.between(-9, 9), y: random.between(-9, 9) })),
    };
    const values = evaluate(joinLines(lines), inputs);
    if (!values) continue;
    const directives = [
      '// A generated program computes what its text computes in JavaScript.',
      `// bind 1 f32: ${inputs.src.join(' ')}`,
      `// bind 2 i32: ${inputs.pick.join(' ')}`,
      `// bind 3 f32: ${inputs.heap.flatMap(Object.values).join(' ')}`,
      ...outLines(values),
    ];
    return { 'shade.ts': joinLines([...directives, ...lines]) };
  }
  throw new Error(`none of ${MOST_DRAWS} draws is usable`);
});
