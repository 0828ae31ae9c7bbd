// Chooses cases, shares the judges out among the cores, and counts their verdicts. See docs/judges.md.
import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findCases, readCase } from './common/case.mjs';
import { mustPass } from './common/tools.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const JUDGES = ['d3d', 'glsl', 'msl', 'browser', 'spirv']; // The slowest first.
const USAGE = `usage: scripts/judge [--binary NAGA_TS] [--on JUDGE,...] [--one-in N] [--programs N] [CASE_OR_FOLDER...]
       scripts/judge --layer [--harness HARNESS] [FILTER]
judges: ${JUDGES.join(', ')}`;
const OPTIONS = {
  binary: { type: 'string' },
  on: { type: 'string', default: JUDGES.join() },
  'one-in': { type: 'string', default: '1' },
  programs: { type: 'string', default: '0' },
};

/** Goes by the name alone, so that a new case moves no other into the sample or out of it. */
const isSampled = (name, oneIn) => createHash('sha256').update(name).digest().readUInt32BE() % oneIn === 0;

/** Seeded programs, less those that an Objects rule refuses: the harness bounds their share. */
function generatePrograms(count) {
  const folder = path.join(ROOT, 'target/tmp/judged-programs');
  fs.rmSync(folder, { recursive: true, force: true });
  mustPass('node', [path.join(ROOT, 'tests/generators/programs.mjs'), process.env.SEED ?? '1', count, folder]);
  const files = findCases(folder);
  for (const file of files) fs.appendFileSync(file, '// or refused\n');
  return files;
}

function chooseFiles(places, { oneIn, programs }) {
  const isChosen = (file) =>
    path.basename(path.dirname(file)) === 'targets' || isSampled(path.basename(file), oneIn);
  const cases = places.flatMap((place) => findCases(path.resolve(place)));
  return [
    ...cases.filter((file) => isChosen(file) && !readCase(file).refused),
    ...(programs ? generatePrograms(programs) : []),
  ];
}

/** Prints each verdict but a pass, and returns the counts. */
async function runJudge(job) {
  const tally = { judge: job.judge, passed: 0, failed: 0, 'not run': 0 };
  const started = Date.now();
  const worker = fork(new URL('worker.mjs', import.meta.url));
  worker.on('message', ({ label, verdict, why }) => {
    tally[verdict] += 1;
    if (verdict !== 'passed') console.log(`${verdict === 'failed' ? 'FAIL' : 'NOT RUN'} ${job.judge} ${label}: ${why}`);
  });
  worker.send(job);
  const [status] = await once(worker, 'close');
  if (status !== 0) throw new Error(`the ${job.judge} judge did not finish`);
  return { ...tally, seconds: Math.round((Date.now() - started) / 1000) };
}

async function main() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [judges, oneIn, programs] = [values.on.split(','), Number(values['one-in']), Number(values.programs)];
  const areCounts = Number.isInteger(oneIn) && oneIn > 0 && Number.isInteger(programs) && programs >= 0;
  if (!values.binary || !areCounts || !judges.every((name) => JUDGES.includes(name))) throw new Error(USAGE);
  const binary = path.resolve(values.binary);
  const places = positionals.length || programs ? positionals : [path.join(ROOT, 'tests/cases')];
  const files = chooseFiles(places, { oneIn, programs });
  if (!files.length) throw new Error('no case that compiles was found');

  const tallies = [];
  const takeJudges = async () => {
    while (judges.length) tallies.push(await runJudge({ judge: judges.shift(), binary, files }));
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, takeJudges));
  for (const { judge, passed, failed, seconds, 'not run': notRun } of tallies) {
    console.log(`${judge}: ${passed} passed, ${failed} failed, ${notRun} not run (${seconds} s)`);
  }
  return tallies.some(({ failed }) => failed) ? 1 : 0;
}

process.exit(
  await main().catch((error) => {
    console.error(error.code?.startsWith('ERR_PARSE_ARGS') ? USAGE : error.message);
    return 2;
  }),
);
