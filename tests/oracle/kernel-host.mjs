// A WebGPU host that knows a kernel only by the JSON of `reflect`, and follows its plan as docs/kernels.md says.
// node kernel-host.mjs JOB.json ANSWERS.json. Its values and elements are 32-bit scalars.
import fs from 'node:fs';
import { device, Usage, GPUMapMode, GPUShaderStage } from '../generators/wgsl/dawn.mjs';

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
const FIT = { bool: (x) => +(x !== 0), i32: (x) => x | 0, u32: (x) => x >>> 0, f32: Math.fround, exact: (x) => x };
const RANGES = { i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1], exact: [-Infinity, Infinity] };
const OPERATIONS = {
  add: ([a, b]) => a + b,
  subtract: ([a, b]) => a - b,
  multiply: ([a, b], type) => (type === 'f32' || type === 'exact' ? a * b : Math.imul(a, b)),
  divide: ([a, b], type) => (type === 'f32' ? a / b : b === 0 ? a : Math.trunc(a / b)),
  remainder: ([a, b], type) => (type !== 'f32' && b === 0 ? 0 : a % b),
  shift_left: ([a, b]) => a << b,
  shift_right: ([a, b]) => Math.floor(a / 2 ** (b & 31)),
  and: ([a, b]) => a & b,
  or: ([a, b]) => a | b,
  xor: ([a, b]) => a ^ b,
  min: ([a, b]) => Math.min(a, b),
  max: ([a, b]) => Math.max(a, b),
  less: ([a, b]) => +(a < b),
  less_or_equal: ([a, b]) => +(a <= b),
  equal: ([a, b]) => +(a === b),
  not_equal: ([a, b]) => +(a !== b),
  choose: ([a, b, c]) => (a ? b : c),
  floor: ([a]) => Math.floor(a),
  ceil: ([a]) => Math.ceil(a),
  cast: ([a]) => a,
  truncate: ([a], type) => Math.min(Math.max(Math.trunc(a), RANGES[type][0]), RANGES[type][1]),
};

const word = (bytes, type, offset) => new ARRAYS[type](bytes, offset, 1);

function evaluate(formula, bytes) {
  if (typeof formula === 'number') return formula;
  if (formula.argument) return word(bytes, formula.type, formula.offset)[0];
  const operands = formula.operands.map((operand) => evaluate(operand, bytes));
  return FIT[formula.type](OPERATIONS[formula.operation](operands, formula.type));
}

function holds(kernel, requirement, bytes) {
  const value = (formula) => evaluate(formula, bytes);
  if (!requirement.when.every(value)) return true;
  if (requirement.kind === 'stride') return value(requirement.stride) !== 0;
  const { counter, type } = requirement;
  if (requirement.kind === 'ends') return FIT[type](value(counter)) === value(counter);
  const [length] = word(bytes, 'u32', kernel.parameters[requirement.array].length_offset);
  return value(requirement.index) >= 0 && value(requirement.index) < length;
}

function buffer(size, usage, contents) {
  const made = device.createBuffer({ size, usage: usage | Usage.COPY_SRC | Usage.COPY_DST });
  if (contents) device.queue.writeBuffer(made, 0, contents);
  return made;
}

async function read(source) {
  const copy = device.createBuffer({ size: source.size, usage: Usage.MAP_READ | Usage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return copy.getMappedRange().slice(0);
}

function dispatch(kernel, bytes, slots, scratch) {
  const entries = slots.map(({ binding, type }) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } }));
  const layout = device.createBindGroupLayout({ entries });
  const bound = slots.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout, entries: bound });
  const whole = device.createPipelineLayout({ bindGroupLayouts: [...Array(kernel.group).fill(null), layout] });
  const [encoder, counts] = [device.createCommandEncoder(), buffer(12, Usage.INDIRECT)];
  for (const step of kernel.steps) {
    if ('indirect' in step) encoder.copyBufferToBuffer(scratch, step.indirect, counts, 0, 12);
    const [pass, entryPoint] = [encoder.beginComputePass(), job.renamed[step.entry] ?? step.entry];
    pass.setPipeline(device.createComputePipeline({ layout: whole, compute: { module, entryPoint } }));
    pass.setBindGroup(kernel.group, group);
    if ('indirect' in step) pass.dispatchWorkgroupsIndirect(counts, 0);
    else {
      const groups = Math.ceil(evaluate(step.invocations, bytes) / step.workgroup_size);
      pass.dispatchWorkgroups(...(groups <= 65535 ? [groups] : [step.row, Math.ceil(groups / step.row)]));
    }
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
}

async function call(kernel, values) {
  const [bytes, arrays] = [new ArrayBuffer(kernel.arguments_size), []];
  for (const [index, parameter] of kernel.parameters.entries()) {
    const value = values[index];
    if (parameter.kind === 'value') {
      word(bytes, parameter.type.scalar, parameter.offset)[0] = value;
      continue;
    }
    const [items, room] = [value.items ?? value, value.capacity ?? value.length];
    word(bytes, 'u32', parameter.length_offset)[0] = room;
    const contents = ARRAYS[parameter.element.scalar].from(items);
    const made = buffer(Math.max(room, 1) * parameter.stride, Usage.STORAGE, contents);
    arrays.push({ ...parameter, type: parameter.written ? 'storage' : 'read-only-storage', buffer: made, items, room });
  }
  for (const { offset, value } of kernel.derived) word(bytes, 'u32', offset)[0] = evaluate(value, bytes);
  const unmet = kernel.requirements.find((requirement) => !holds(kernel, requirement, bytes));
  if (unmet) return { unmet: unmet.kind };

  const slots = [{ binding: 0, type: 'uniform', buffer: buffer(bytes.byteLength, Usage.UNIFORM, bytes) }, ...arrays];
  let scratch;
  if (kernel.scratch) {
    // Only its start need be zero.
    const contents = new Uint8Array(evaluate(kernel.scratch.size, bytes)).fill(0x55, kernel.scratch.zeroed);
    for (const { list_offset, items } of arrays) {
      if (list_offset !== null) word(contents.buffer, 'u32', list_offset)[0] = items.length;
    }
    scratch = buffer(contents.length, Usage.STORAGE, contents);
    slots.push({ binding: kernel.scratch.binding, type: 'storage', buffer: scratch });
  }
  dispatch(kernel, bytes, slots, scratch);

  const [answer, left] = [{}, scratch && (await read(scratch))];
  if (kernel.result) [answer.result] = word(left, kernel.result.type.scalar, kernel.result.offset);
  for (const { name, element, list_offset, buffer, room } of arrays.filter((array) => array.written)) {
    const items = [...new ARRAYS[element.scalar](await read(buffer), 0, room)];
    answer[name] = list_offset === null ? items : { items, length: word(left, 'u32', list_offset)[0] };
  }
  return answer;
}

const job = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
device.pushErrorScope('validation');
const [module, answers] = [device.createShaderModule({ code: job.wgsl }), []];
for (const [name, values] of job.calls) {
  answers.push(await call(job.reflection.kernels.find((kernel) => kernel.name === name), values));
}
const error = await device.popErrorScope();
if (error) throw new Error(`Dawn refuses this: ${error.message}`);
fs.writeFileSync(process.argv[3], JSON.stringify(answers));
process.exit(0);
