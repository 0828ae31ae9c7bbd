// The command line that the generators share.
import fs from 'node:fs';
import path from 'node:path';
import { Random } from './random.mjs';

/** Writes `OUT_DIR/<prefix>-<seed>.<extension>` for each seed; `generate` gives the texts by extension. */
export async function writeCases(prefix, generate) {
  const [first, count, folder, ...extra] = process.argv.slice(2);
  if (!/^\d+$/.test(first) || !/^\d+$/.test(count) || !folder || extra.length > 0) {
    console.error(`usage: node ${path.basename(process.argv[1])} FIRST_SEED COUNT OUT_DIR`);
    process.exit(2);
  }
  fs.mkdirSync(folder, { recursive: true });
  for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
    let files;
    try {
      files = await generate(new Random(seed));
    } catch (cause) {
      throw new Error(`cannot generate ${prefix} ${seed}`, { cause });
    }
    for (const [extension, text] of Object.entries(files)) {
      fs.writeFileSync(path.join(folder, `${prefix}-${seed}.${extension}`), text);
    }
  }
}
