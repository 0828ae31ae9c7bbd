// One judge at work, in a process that main.mjs starts. It is sent its cases, and sends back a verdict on each.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { NotRun, Program } from './common/program.mjs';
import { cleanUp, defer } from './common/tools.mjs';
import { sweep } from './sweep/verdicts.mjs';

let isStopped = false;

/** Ends the hosts, so that the case in hand fails and the run stops. */
function stop() {
  isStopped = true;
  cleanUp();
}

function throwIfStopped() {
  if (isStopped) throw new Error('stopped');
}

function report(label, error, { isForm = false } = {}) {
  throwIfStopped();
  const verdict = !error ? 'passed' : error instanceof NotRun ? 'not run' : 'failed';
  process.send({ label, verdict, why: error?.message, isForm });
}

async function work({ judge, binary, files, sweepFolder }) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), `judge-${judge}-`));
  defer(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  const { open } = await import(`./${judge}/judge.mjs`);
  const check = await open(scratch);
  for (const file of files) {
    const attempt = async () => void (await check(new Program(binary, file, scratch)));
    report(`${path.basename(path.dirname(file))}/${path.basename(file)}`, await attempt().catch((error) => error));
  }
  if (sweepFolder) await sweep({ judge, binary, folder: sweepFolder, scratch, check, report, throwIfStopped });
}

for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, stop);
try {
  await work(...(await once(process, 'message')));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
await cleanUp();
if (process.connected) process.disconnect();
