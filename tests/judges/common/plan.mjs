// A host for kernels that knows only the JSON of `naga-ts reflect`, as one for Metal or the web would.
import { NotRun } from './verdicts.mjs';

const WORKGROUPS_PER_SIDE = 65535;
const LITTER = 0xdeadbeef;
const ACCESSORS = { f32: 'Float32', f64: 'Float64', i32: 'Int32', u32: 'Uint32' };

const FIT = { bool: (x) => Number(x !== 0), i32: (x) => x | 0, u32: (x) => x >>> 0, f32: Math.fround, exact: (x) => x };
const isWrapping = (type) => type === 'i32' || type === 'u32';
const LIMITS = { i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

const OPERATIONS = {
  add: ([a, b]) => a + b,
  subtract: ([a, b]) => a - b,
  multiply: ([a, b], type) => (isWrapping(type) ? Math.imul(a, b) : a * b),
  divide: ([a, b], type) => (type === 'f32' ? a / b : Math.trunc(a / (b || 1))),
  remainder: ([a, b], type) => (type === 'f32' || b ? a % b : 0),
  shift_left: ([a, b]) => a << b,
  shift_right: ([a, b]) => Math.floor(a / 2 ** (b & 31)),
  and: ([a, b]) => a & b,
  or: ([a, b]) => a | b,
  xor: ([a, b]) => a ^ b,
  min: ([a, b]) => Math.min(a, b),
  max: ([a, b]) => Math.max(a, b),
  less: ([a, b]) => Number(a < b),
  less_or_equal: ([a, b]) => Number(a <= b),
  equal: ([a, b]) => Number(a === b),
  not_equal: ([a, b]) => Number(a !== b),
  choose: ([a, b, c]) => (a ? b : c),
  floor: ([a]) => Math.floor(a),
  ceil: ([a]) => Math.ceil(a),
  cast: ([a]) => a,
  truncate: ([a], type) => Math.min(Math.max(Math.trunc(a), LIMITS[type][0]), LIMITS[type][1]),
};

/** The words of a buffer. */
class Memory {
  constructor(count, word) {
    this.words = new Uint32Array(count).fill(word);
    this.view = new DataView(this.words.buffer);
  }

  get(scalar, offset) {
    return this.view[`get${ACCESSORS[scalar]}`](offset, true);
  }

  set(scalar, offset, number) {
    this.view[`set${ACCESSORS[scalar]}`](offset, number, true);
  }

  evaluate(formula) {
    if (typeof formula === 'number') return formula;
    if (formula.argument) return this.get(formula.type, formula.offset);
    const operands = formula.operands.map((operand) => this.evaluate(operand));
    return FIT[formula.type](OPERATIONS[formula.operation](operands, formula.type));
  }
}

/** Each number in the JSON `value` of a `type` at `offset`, as its scalar, its offset, itself and its path. */
function* numbersOf(structs, type, offset, value, path) {
  const within = (inner, at, part, step) => numbersOf(structs, inner, offset + at, part, `${path}${step}`);
  if (type.kind === 'scalar') {
    if (!ACCESSORS[type.scalar]) throw new NotRun(`compiles, but no judge passes a kernel an ${type.scalar}`);
    yield [type.scalar, offset, Number(value), path];
  } else if (type.kind === 'struct') {
    const { fields } = structs[type.index];
    const isOptional = fields.map(({ name }) => name).join() === 'value,present,is_null';
    const given = !isOptional ? value : value === null ? { present: false } : { value, present: true };
    for (const [index, { name, type: inner, offset: at }] of fields.entries()) {
      const part = Array.isArray(given) ? given[index] : given[name];
      if (part !== undefined) yield* within(inner, at, part, `.${name}`);
    }
  } else {
    const element = type.element ?? { kind: type.kind === 'matrix' ? 'vector' : 'scalar', scalar: type.scalar };
    const stride = type.stride ?? (type.scalar === 'f64' ? 8 : 4);
    for (const [index, part] of value.entries()) yield* within(element, index * stride, part, `[${index}]`);
  }
}

function workgroupsOf(step, uniform, scratch) {
  if (step.indirect !== undefined) return [0, 4, 8].map((at) => scratch.get('u32', step.indirect + at));
  const count = Math.ceil(uniform.evaluate(step.invocations) / step.workgroup_size);
  return count <= WORKGROUPS_PER_SIDE ? [count, 1, 1] : [step.row, Math.ceil(count / step.row), 1];
}

const expand = (value) =>
  value?.repeat ? Array.from({ length: value.length }, (_, i) => value.repeat[i % value.repeat.length]) : value;

/**
 * Makes one call of a case, unless it needs a buffer of more than `most` words, and says whether it did.
 * Each buffer has at least `least` words.
 * `dispatch(entry, workgroups, buffers)` runs a step on buffers by binding, and updates them.
 */
export async function followPlan({ kernels, structs }, call, { least, most, dispatch, isExact }) {
  const kernel = kernels.find(({ name }) => name === call.kernel);
  const arrays = kernel.parameters.filter(({ kind }) => kind === 'array');
  const capacityOf = ({ name }) => call.given[name].capacity ?? call.given[name].length;
  if (arrays.some((array) => capacityOf(array) * array.stride > 4 * most)) return false;
  const allocate = (bytes, word) => new Memory(Math.max(least, Math.ceil(bytes / 4)), word);
  const itemsOf = ({ name, element, stride }, value) =>
    numbersOf(structs, { element, stride }, 0, expand(value.items ?? value), name);

  const uniform = allocate(kernel.arguments_size, 0);
  const buffers = new Map([[0, uniform]]);
  const store = (memory, numbers) => [...numbers].forEach((each) => memory.set(...each));
  for (const { name, type, offset } of kernel.parameters.filter(({ kind }) => kind === 'value')) {
    store(uniform, numbersOf(structs, type, offset, call.given[name], name));
  }
  for (const array of arrays) {
    buffers.set(array.binding, allocate(capacityOf(array) * array.stride, LITTER));
    store(buffers.get(array.binding), itemsOf(array, call.given[array.name]));
    uniform.set('u32', array.length_offset, capacityOf(array));
  }
  for (const { offset, value } of kernel.derived) uniform.set('u32', offset, uniform.evaluate(value));

  const scratchSize = uniform.evaluate(kernel.scratch?.size ?? 0);
  if (scratchSize > 4 * most) return false;
  const scratch = allocate(scratchSize, LITTER);
  if (kernel.scratch) {
    scratch.words.fill(0, 0, kernel.scratch.zeroed / 4);
    buffers.set(kernel.scratch.binding, scratch);
  }
  for (const { name, list_offset: offset } of arrays) {
    if (offset !== null) scratch.set('u32', offset, call.given[name].items.length);
  }

  for (const step of kernel.steps) {
    const workgroups = workgroupsOf(step, uniform, scratch);
    if (!workgroups.includes(0)) await dispatch(step.entry, workgroups, buffers);
  }

  const expect = (memory, numbers) => {
    for (const [scalar, offset, wanted, path] of numbers) {
      const [got, isFloat] = [memory.get(scalar, offset), scalar === 'f32'];
      const tolerance = isFloat && !isExact ? 1e-4 * Math.max(1, Math.abs(wanted)) : 0;
      if (Math.abs(got - (isFloat ? Math.fround(wanted) : wanted)) <= tolerance) continue;
      throw new Error(`${kernel.name} of line ${call.line}: ${path} is ${got}, expected ${wanted}`);
    }
  };
  for (const array of arrays) {
    const after = call.after[array.name] ?? call.given[array.name];
    expect(buffers.get(array.binding), itemsOf(array, after));
    if (array.list_offset === null) continue;
    expect(scratch, [['u32', array.list_offset, after.length ?? after.items.length, `${array.name}.length`]]);
  }
  if (kernel.result) {
    expect(scratch, numbersOf(structs, kernel.result.type, kernel.result.offset, call.result, 'the result'));
  }
  return true;
}
