// Runs WGSL on Dawn.
import fs from 'node:fs';
import path from 'node:path';
import { folder, loadDawn } from '../common/oracles.mjs';

// Debian's lavapipe is too old for Dawn.
const drivers = path.join(folder, 'lavapipe/share/vulkan/icd.d');
if (fs.existsSync(drivers)) process.env.VK_ICD_FILENAMES = path.join(drivers, fs.readdirSync(drivers)[0]);

const dawn = await loadDawn();
export const { GPUBufferUsage: Usage, GPUMapMode, GPUShaderStage } = dawn.globals;
// Tint would count each loop down from 2^32, and lavapipe may follow that count to its end when compiling.
// The programs' loops all end, and their indices are in range.
const flags = ['enable-dawn-features=disable_robustness'];
globalThis.gpu = dawn.create(flags); // Dawn crashes if this is collected.
const adapter = await globalThis.gpu.requestAdapter();
if (!adapter) throw new Error('Dawn finds no adapter; scripts/test installs lavapipe');
export const device = await adapter.requestDevice();

/** The first `count` words at binding 0 after one workgroup of `main`. Invalid WGSL is a fault of the generator. */
export async function runOnDawn(code, count) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: `diagnostic(off, chromium.unreachable_code); ${code}` });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ size: 4 * count, usage: Usage.STORAGE | Usage.COPY_SRC });
  const copy = device.createBuffer({ size: 4 * count, usage: Usage.MAP_READ | Usage.COPY_DST });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, 4 * count);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(`Dawn refuses this: ${error.message}`);
  await copy.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(copy.getMappedRange())];
}
