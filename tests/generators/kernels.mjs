// Writes files of kernels, whose `// call` lines get their results from Node. The loops of a kernel called `fitsN`
// are all of the sorts that must run in parallel. In `dependsN`, the trips of one loop depend on each other.
// Usage: node kernels.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';
import { FLAWS } from './kernels/dependent.mjs';
import { evaluate } from './kernels/evaluate.mjs';
import { EFFECTS } from './kernels/fitting.mjs';
import { CLASSES, Kernel } from './kernels/kernel.mjs';
import { Loop } from './kernels/loop.mjs';

const KERNELS_PER_FILE = 20;
const MOST_ARRAYS = 12;
const MOST_DRAWS = 200;

function addLoop(kernel, flaw) {
  const { random } = kernel;
  const loop = new Loop(kernel, flaw?.header);
  const parts = random.several(flaw ? 0 : 1, 2, () =>
    random.oneOf(...EFFECTS.map(([weight, draw]) => [weight, () => draw(loop)])),
  );
  if (flaw) parts.splice(random.between(0, parts.length), 0, flaw.draw(loop));
  // A loop whose bound or counter its body changes must reach that change.
  const skip = !flaw && random.chance(0.15) ? [`if (${loop.test()}) ${loop.skip};`] : [];
  loop.finish([...skip, ...parts.flat()]);
}

function drawKernel(random, name, flaw) {
  const kernel = new Kernel(random, name, flaw?.data);
  const count = random.pick([1, 1, 1, 1, 2, 2, 3]);
  const flawed = random.between(0, count - 1);
  for (let index = 0; index < count; index++) {
    if (random.chance(0.12)) kernel.addEarlyReturn();
    addLoop(kernel, index === flawed ? flaw : undefined);
  }
  return kernel;
}

function drawCase(random, index) {
  const label = random.chance(0.5) ? undefined : random.pick(Object.keys(FLAWS));
  const name = `${label ? 'depends' : 'fits'}${index}`;
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const kernel = drawKernel(random, name, FLAWS[label]);
    if (kernel.mayBeSerial && !label) continue;
    const lines = kernel.lines();
    const arrays = kernel.parameters.filter((parameter) => parameter.element);
    if (arrays.length === 0 || arrays.length > MOST_ARRAYS) continue;
    // Few trips, and then enough for several workgroups or blocks.
    const sizes = [random.pick([0, 1, 2, 3, 5, 9]), random.pick([17, 40, 64, 65, 130, 257, 300])];
    const calls = evaluate(kernel, joinLines(lines), sizes);
    if (calls) return ['', `// shape: ${label ?? 'independent'}`, `// loops: ${kernel.loops}`, ...calls, ...lines];
  }
  throw new Error(`none of ${MOST_DRAWS} draws of "${label ?? 'independent'}" is usable`);
}

await writeCases('kernels', (random) => {
  const kernels = Array.from({ length: KERNELS_PER_FILE }, (_, index) => drawCase(random, index));
  return { 'shade.ts': joinLines(['// floats: exact', ...CLASSES, ...kernels.flat()]) };
});
