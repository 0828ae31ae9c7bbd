// Writes short programs with no type on any number and no cast, whose `// out:` lines come from Node.
// Usage: node numbers.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';
import { evaluate } from './numbers/evaluate.mjs';
import { withoutMarks } from './numbers/marks.mjs';
import { drawProgram } from './numbers/program.mjs';
import { SHORTEST } from './numbers/scope.mjs';

const [FEWEST_LINES, MOST_LINES] = [15, 40];
const MOST_COLUMNS = 120;
const MOST_DRAWS = 1000;
const VALUES_PER_LINE = 8;

function outLines(values) {
  const lines = [];
  for (let at = 0; at < values.length; at += VALUES_PER_LINE) {
    const shown = values.slice(at, at + VALUES_PER_LINE).map((value) => Number(value.toPrecision(10)));
    lines.push(`// out: ${shown.join(' ')}`);
  }
  return lines;
}

await writeCases('number', (random) => {
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const xs = random.several(SHORTEST, SHORTEST + 2, () => random.between(-36, 36) / 4);
    const lines = drawProgram(random, xs.length);
    if (lines.length < FEWEST_LINES || lines.length > MOST_LINES) continue;
    const marked = joinLines(lines);
    const source = withoutMarks(marked);
    if (source.split('\n').some((line) => line.length > MOST_COLUMNS)) continue;
    const values = evaluate(marked, xs);
    if (values) return { 'shade.ts': joinLines([`// bind 1 f32: ${xs.join(' ')}`, ...outLines(values)]) + source };
  }
  throw new Error(`none of ${MOST_DRAWS} draws is usable`);
});
