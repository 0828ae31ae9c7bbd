// Chromium runs the WGSL on WebGPU, and the vertex and fragment entries' GLSL ES 3.00 on WebGL2.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buildGlsl, glslResources, screenShader } from '../common/glsl.mjs';
import { NotRun, Unsupported } from '../common/program.mjs';
import { defer, firstError, home } from '../common/tools.mjs';

const FLAGS = [
  // Stay off the network.
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // Draw with SwiftShader, which may be slow.
  '--enable-unsafe-webgpu',
  '--enable-unsafe-swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--disable-gpu-watchdog',
  // Chromium's sandbox does not start as root.
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

/** All that the server gives out. */
const FILES = new Map([
  ['/', 'page.html'],
  ['/webgpu.mjs', 'webgpu.mjs'],
  ['/webgl.mjs', 'webgl.mjs'],
]);

const floats = (bits) => new Float32Array(Uint32Array.from(bits).buffer);

/** WebGPU knows an override by its id, if it has one. */
function constantsOf({ case: { overrides }, reflection }) {
  const keyOf = (name) => reflection.overrides.find((each) => each.name === name).id ?? name;
  return Object.fromEntries(Object.entries(overrides).map(([name, value]) => [keyOf(name), value]));
}

async function serveFiles() {
  const server = http.createServer((request, response) => {
    const file = FILES.get(request.url);
    if (!file) return response.writeHead(404).end();
    response.setHeader('content-type', file.endsWith('.html') ? 'text/html' : 'text/javascript');
    response.end(fs.readFileSync(new URL(file, import.meta.url)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));
  if (!found) throw new Error('there is no chromium on PATH');
  return found;
}

async function launch(scratch, address) {
  const puppeteer = createRequire(path.join(home, 'package.json'))('puppeteer-core');
  const browser = await puppeteer.launch({
    executablePath: findChromium(),
    args: FLAGS,
    pipe: true, // No debugging port.
    userDataDir: fs.mkdtempSync(path.join(scratch, 'profile-')),
    env: { ...process.env, TMPDIR: scratch },
    protocolTimeout: 60_000,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  defer(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address);
  return page;
}

export async function open(scratch) {
  const address = await serveFiles();
  let page = await launch(scratch, address);

  /** Calls `run` of one of the page's modules. After a hang or a crash, the next case gets a new browser. */
  async function ask(who, module, job) {
    page ??= await launch(scratch, address);
    const inPage = async (module, job) =>
      (await import(module)).run(job).catch((error) => ({ failure: error.message }));
    const answer = await page.evaluate(inPage, module, job).catch(async (error) => {
      await page.browser().close();
      page = undefined;
      return { failure: error.message };
    });
    if (answer.failure !== undefined) throw new Error(`${who}: ${firstError(answer.failure)}`);
    if (answer.lacks) throw new NotRun(`${who} lacks ${answer.lacks} here`);
    return answer;
  }

  async function checkWebGpu(program) {
    const wgsl = program.build('case.wgsl');
    await ask('WebGPU', '/webgpu.mjs', { wgsl });
    await program.eachRun(async (run) => {
      if (run.immediates().length) throw new NotRun('valid, but this judge binds no immediates');
      const { out, pixels, depths } = await ask('WebGPU', '/webgpu.mjs', {
        wgsl,
        entry: run.reflection.targets.wgsl?.renamed[run.entry.name] ?? run.entry.name,
        constants: constantsOf(run),
        resources: run.resources(),
        groups: run.groups,
        draw: run.case.draws && {
          hasVertexEntry: Boolean(run.vertexEntry),
          targetCount: run.targetCount,
          hasDepth: run.case.depths.length > 0,
        },
      });
      run.compare('WebGPU', Uint32Array.from(out), floats(pixels), floats(depths));
    });
  }

  async function checkWebGl(program) {
    const shaders = new Map();
    for (const entry of program.entries.filter(({ stage }) => stage !== 'compute')) {
      const { text, version } = buildGlsl(program, entry);
      if (version !== 300) throw new Unsupported(`WebGPU agrees, but WebGL2 has no GLSL ES ${version}`);
      await ask('WebGL2', '/webgl.mjs', { [entry.stage]: text });
      shaders.set(entry, text);
    }
    if (!program.case.draws) return;
    if (program.case.depths.length)
      throw new NotRun('WebGPU agrees, but the WebGL2 page has no depth buffer');
    const { pixels } = await ask('WebGL2', '/webgl.mjs', {
      vertex: shaders.get(program.vertexEntry) ?? screenShader(300),
      fragment: shaders.get(program.entry),
      targetCount: program.targetCount,
      resources: glslResources(program),
    });
    program.compare('WebGL2', new Uint32Array(), floats(pixels));
  }

  return async (program) => {
    await checkWebGpu(program);
    await checkWebGl(program);
  };
}
