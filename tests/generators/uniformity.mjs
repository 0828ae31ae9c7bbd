// Writes random control-flow programs, each headed by Tint's verdict on the uniformity of its WGSL twin.
// Usage: node uniformity.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';
import { printTypeScript, printWgsl } from './uniformity/print.mjs';
import { tintAccepts } from './uniformity/tint.mjs';
import { drawTree } from './uniformity/tree.mjs';

await writeCases('uniformity', async (random) => {
  const tree = drawTree(random);
  const wgsl = joinLines(printWgsl(tree));
  const verdict = (await tintAccepts(wgsl)) ? 'accepts' : 'refuses';
  return { 'shade.ts': joinLines([`// tint: ${verdict}`, ...printTypeScript(tree)]), wgsl };
});
// Dawn's threads would keep Node alive.
process.exit(0);
