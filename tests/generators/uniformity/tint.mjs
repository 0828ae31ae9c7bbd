// Asks Tint about WGSL, through a Dawn device that needs no GPU.
import { loadDawn } from '../common/oracles.mjs';

const UNIFORMITY_ERROR = /must only be called from (subgroup )?uniform control flow|to be (subgroup )?uniform/;
// Dawn prints warnings to standard output.
const QUIET = 'diagnostic(off, chromium.unreachable_code); ';

const dawn = await loadDawn();
globalThis.gpu = dawn.create(['backend=null']); // Dawn crashes if this is collected.
const adapter = await globalThis.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });

/** Whether `code` passes the uniformity analysis. Any other error is a fault of the generator, and throws. */
export async function tintAccepts(code) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code: QUIET + code });
  const error = await device.popErrorScope();
  if (error && !UNIFORMITY_ERROR.test(error.message.match(/error: .*/)?.[0])) {
    throw new Error(`Tint refuses this for another reason than uniformity: ${error.message}\n${code}`);
  }
  return !error;
}
