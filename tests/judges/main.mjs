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
import { mustPass, verbose } from './common/tools.mjs';
import { allForms } from './sweep/forms.mjs';
import { consultOracle } from './sweep/oracle.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const JUDGES = ['d3d', 'glsl', 'msl', 'browser', 'spirv']; // The slowest first.
const USAGE = `usage: scripts/judge [--binary NAGA_TS] [--on JUDGE,...] [--one-in N] [--programs N]
                     [--sweep] [--forms PATTERN] [CASE_OR_FOLDER...]
       scripts/judge --as-wgpu [OPTION...] [CASE_OR_FOLDER...]
       scripts/judge --layer [--harness HARNESS] [FILTER]
judges: ${JUDGES.join(', ')}`;
const OPTIONS = {
  binary: { type: 'string' },
  on: { type: 'string', default: JUDGES.join() },
  'one-in': { type: 'string', default: '1' },
  programs: { type: 'string', default: '0' },
  sweep: { type: 'boolean' },
  forms: { type: 'string' },
  faults: { type: 'string' },
};

/** Goes by the name alone, so that a new case moves no other into the sample or out of it. */
const isSampled = (name, oneIn) => createHash('sha256').update(name).digest().readUInt32BE() % oneIn === 0;

/** A folder that outlives the run, so that what failed can be read. Runs may overlap. */
function keptFolder(name) {
  fs.mkdirSync(path.join(ROOT, 'target/tmp'), { recursive: true });
  const folder = fs.mkdtempSync(path.join(ROOT, 'target/tmp', `${name}-`));
  process.on('exit', (status) =>
    status ? console.log(`The programs are in ${folder}`) : fs.rmSync(folder, { recursive: true }),
  );
  return folder;
}

function prepareSweep(binary, pattern, oneIn) {
  const forms = allForms().filter(({ name }) => pattern.test(name) && isSampled(name, oneIn));
  if (!forms.length) throw new Error('no form of the sweep was chosen');
  const folder = keptFolder('sweep');
  consultOracle(binary, forms, folder);
  fs.writeFileSync(path.join(folder, 'forms.json'), JSON.stringify(forms));
  console.log(`sweep: ${forms.length} forms, of which ${forms.filter((form) => form.expected).length} have values`);
  return folder;
}

/** Seeded programs. An Objects rule may refuse one: the harness bounds their share. */
function generatePrograms(count) {
  const folder = keptFolder('programs');
  mustPass('node', [path.join(ROOT, 'tests/generators/programs.mjs'), process.env.SEED ?? '1', count, folder]);
  const files = findCases(folder);
  for (const file of files) fs.appendFileSync(file, '// or refused\n');
  return files;
}

function chooseFiles(places, { oneIn, programs }) {
  const isChosen = (file) =>
    ['targets', 'f64'].includes(path.basename(path.dirname(file))) || isSampled(path.basename(file), oneIn);
  const cases = places.flatMap((place) => findCases(path.resolve(place)));
  return [
    ...cases.filter((file) => isChosen(file) && !readCase(file).refused),
    ...(programs ? generatePrograms(programs) : []),
  ];
}

/** The lines of a list of known faults, each a judge and a case. */
function readFaults(file) {
  const lines = file ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return new Set(lines.filter((line) => line && !line.startsWith('#')));
}

/** Prints each verdict but a pass, and returns the counts. A case among `faults` must fail. */
async function runJudge(job, faults) {
  const tally = { judge: job.judge, passed: 0, failed: 0, 'not run': 0, known: 0 };
  const started = Date.now();
  const worker = fork(new URL('worker.mjs', import.meta.url));
  const unrunForms = new Map();
  worker.on('message', ({ label, verdict, why, isForm }) => {
    if (faults.has(`${job.judge} ${label}`)) {
      [verdict, why] = verdict === 'failed' ? ['known', why] : ['failed', 'it is listed as a fault, but did not fail'];
    }
    tally[verdict] += 1;
    if (verdict === 'known') console.log(`KNOWN ${job.judge} ${label}: ${why}`);
    if (verdict === 'failed') console.log(`FAIL ${job.judge} ${label}: ${why}`);
    if (verdict !== 'not run') return;
    if (isForm && !verbose) unrunForms.set(why, [...(unrunForms.get(why) ?? []), label]);
    else console.log(`NOT RUN ${job.judge} ${label}: ${why}`);
  });
  worker.send(job);
  const [status] = await once(worker, 'close');
  if (status !== 0) throw new Error(`the ${job.judge} judge did not finish`);
  for (const [why, labels] of unrunForms) {
    console.log(`NOT RUN ${job.judge} ${labels[0]} and ${labels.length - 1} more: ${why}`);
  }
  return { ...tally, seconds: Math.round((Date.now() - started) / 1000) };
}

async function main() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [judges, oneIn, programs] = [values.on.split(','), Number(values['one-in']), Number(values.programs)];
  const areCounts = Number.isInteger(oneIn) && oneIn > 0 && Number.isInteger(programs) && programs >= 0;
  if (!values.binary || !areCounts || !judges.every((name) => JUDGES.includes(name))) throw new Error(USAGE);
  const binary = path.resolve(values.binary);
  const sweeps = values.sweep || values.forms !== undefined;
  const places = positionals.length || programs || sweeps ? positionals : [path.join(ROOT, 'tests/cases')];
  const files = chooseFiles(places, { oneIn, programs });
  if (places.length && !files.length) throw new Error('no case that compiles was found');
  const sweepFolder = sweeps && prepareSweep(binary, new RegExp(values.forms ?? ''), oneIn);

  const [tallies, faults] = [[], readFaults(values.faults)];
  const takeJudges = async () => {
    while (judges.length) tallies.push(await runJudge({ judge: judges.shift(), binary, files, sweepFolder }, faults));
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, takeJudges));
  for (const { judge, passed, failed, known, seconds, 'not run': notRun } of tallies) {
    const listed = known ? `, ${known} known faults` : '';
    console.log(`${judge}: ${passed} passed, ${failed} failed${listed}, ${notRun} not run (${seconds} s)`);
  }
  return tallies.some(({ failed }) => failed) ? 1 : 0;
}

process.exit(
  await main().catch((error) => {
    console.error(error.code?.startsWith('ERR_PARSE_ARGS') ? USAGE : error.message);
    return 2;
  }),
);
