// Tint as a filter. Each line in is WGSL as a JSON string; each line out is its errors, or null.
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { pathToFileURL } from 'node:url';

const oracles = process.env.NAGA_TS_ORACLES ?? path.join(os.homedir(), '.cache/naga-ts-oracles');
const dawn = await import(pathToFileURL(path.join(oracles, 'node_modules/webgpu/index.js')));
// Dawn crashes if this is collected.
globalThis.gpu = dawn.create(['backend=null', 'enable-dawn-features=allow_unsafe_apis']);
const adapter = await globalThis.gpu.requestAdapter();
const requiredFeatures = ['shader-f16', 'subgroups', 'dual-source-blending', 'clip-distances', 'primitive-index',
  'bgra8unorm-storage', 'texture-formats-tier1', 'texture-formats-tier2'];
const device = await adapter.requestDevice({ requiredFeatures });

for await (const line of readline.createInterface({ input: process.stdin })) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code: JSON.parse(line) });
  const error = await device.popErrorScope();
  // Dawn prints warnings here too, so a verdict is marked.
  console.log(`verdict ${JSON.stringify(error?.message ?? null)}`);
}
process.exit(0);
