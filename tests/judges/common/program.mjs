// One case, and what the naga-ts command line makes of it.
import fs from 'node:fs';
import path from 'node:path';
import { readCase } from './case.mjs';
import { followPlan } from './plan.mjs';
import { call, firstError } from './tools.mjs';
import { NotRun, Unsupported } from './verdicts.mjs';

const ARRAYS = { f32: Float32Array, f64: Float64Array, i32: Int32Array, u32: Uint32Array };
const INTERNAL_ERRORS = ['TS8100', 'TS8101', 'TS8122'];
const BUFFER_WORDS = 1024; // The size of `out` and of a uniform, as in the harness.
const KERNEL_WORDS = 16384; // The largest buffer that every host takes.
const SIDE = 4;

export { NotRun, Unsupported };

const wordsOf = ({ type, value }) => [...new Uint32Array(ARRAYS[type].of(value).buffer)];
const viewAs = (type, bits) => new ARRAYS[type](Uint32Array.from(bits).buffer);
const padded = (words) => Array.from({ length: BUFFER_WORDS }, (_, i) => words[i] ?? 0);

/** Describes the first value of `got` that is not the expected one; null if all agree. */
function mismatch(what, want, got, type = 'f32') {
  const agrees = (w, g) => (type === 'f32' ? Math.abs(w - g) <= 1e-4 * Math.max(1, Math.abs(w)) : w === g);
  const at = want.findIndex((w, i) => !agrees(w, got[i]));
  return at < 0 ? null : `${what}[${at}] is ${got[at]}, expected ${want[at]}`;
}

export class Program {
  constructor(binary, file, scratch) {
    this.binary = binary;
    this.scratch = scratch;
    this.case = readCase(file);
    if (this.case.refused) throw new NotRun('the case is about a refusal');
    this.reflection = JSON.parse(this.#command('reflect', ...this.#overrides()));
    this.entries = this.reflection.entries;
    if (!this.entries.length) throw new NotRun('the case has no entry');
    /** A case with neither values nor calls asks only that the output compiles. */
    this.hasValues = Boolean(this.case.out || this.case.draws);
    /** The entry that gives the values, and the case's own vertex entry if it has one. */
    this.entry = this.entries.find(({ name }) => name === (this.case.draws ? 'fs' : this.case.entry));
    this.vertexEntry = this.case.draws ? this.entries.find(({ name }) => name === 'vs') : undefined;
    if (this.hasValues && !this.entry) throw new Error('reflection lacks the entry that the case runs');
    this.groups = [...this.case.dispatch, 1, 1].slice(0, 3);
    this.targetCount = Math.max(-1, ...this.case.pixels.map((pixel) => pixel.target)) + 1;
  }

  #overrides() {
    return Object.entries(this.case.overrides).flatMap((pair) => ['--override', pair.join('=')]);
  }

  #command(command, ...args) {
    const { status, signal, stdout, stderr } = call(this.binary, [
      command,
      this.case.file,
      ...args,
      ...this.case.defines.flatMap((define) => ['-D', define]),
      ...(this.case.hasNativeDoubles ? ['--f64', 'native'] : []),
      '--message-format',
      'json',
    ]);
    if (status === 0) return stdout;
    if (status !== 1) throw new Error(`${command} ended with ${status ?? signal}: ${firstError(stderr)}`);
    const errors = (stdout + stderr)
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line))
      .filter(({ severity }) => severity === 'error');
    if (!errors.length) throw new Error(`${command} ended with 1 and no diagnostic`);
    const isAllowed = ({ code }) =>
      code === 'TS8015' || (this.case.mayRefuse && !INTERNAL_ERRORS.includes(code));
    const stray = errors.find((error) => !isAllowed(error));
    if (stray) throw new Error(`${command}: ${stray.code} ${stray.message}`);
    throw new Unsupported(`refused: ${errors[0].code} ${errors[0].message}`);
  }

  /** Writes the file `name` in the scratch folder, and returns its text. Only WGSL keeps overrides open. */
  build(name, ...options) {
    const output = path.join(this.scratch, name);
    fs.rmSync(output, { force: true });
    this.#command('build', '-o', output, ...options, ...(name.endsWith('.wgsl') ? [] : this.#overrides()));
    return fs.readFileSync(output, 'utf8');
  }

  /** Calls `run` with the program if it has values, and with a stand-in for it at each dispatch of a kernel. */
  async eachRun(run) {
    if (this.hasValues) await run(this);
    const calls = this.case.calls.filter(({ unmet }) => !unmet);
    const dispatch = (...step) => this.#dispatch(run, ...step);
    const host = { least: BUFFER_WORDS, most: KERNEL_WORDS, dispatch, isExact: this.case.hasExactFloats };
    let made = 0;
    for (const each of calls) made += await followPlan(this.reflection, each, host);
    if (calls.length && !made) throw new NotRun('compiles, but each call needs a larger buffer than a judge has');
  }

  /** A host gives back only `out`, so a step runs once for each buffer that it may write, from the same start. */
  async #dispatch(run, name, groups, buffers) {
    const entry = this.entries.find((each) => each.name === name);
    const used = this.reflection.resources.filter((resource) => entry.uses.includes(resource.name));
    if (this.reflection.kernels[0].group !== 0) throw new NotRun('compiles, but no judge binds a second group');
    const kinds = { uniform: 'uniform', read_write: 'storage' };
    const written = new Map();
    for (const out of used.filter(({ usage }) => usage === 'read_write')) {
      const resources = () =>
        used.map(({ name, binding, usage }) => ({
          name,
          binding,
          kind: name === out.name ? 'out' : (kinds[usage] ?? 'read-only'),
          words: [...buffers.get(binding).words],
        }));
      const compare = (_, words) => written.set(out.binding, words);
      await run(Object.assign(Object.create(this), { entry, groups, resources, compare }));
    }
    for (const [binding, words] of written) buffers.get(binding).words.set(words);
  }

  /** Each resource that the entry uses, with the case's data for it. */
  resources() {
    if (this.case.unmet) throw new NotRun(`valid, but no judge ${this.case.unmet}`);
    if (this.case.draws && this.entries.some(({ stage }) => stage === 'mesh')) {
      throw new NotRun('valid, but no judge draws meshes');
    }
    const used = this.reflection.resources.filter(({ name }) => this.entry.uses.includes(name));
    return used.map((resource) => ({
      name: resource.name,
      binding: resource.binding,
      ...this.#dataFor(resource),
    }));
  }

  /** The immediate that the entry uses, if any, as a uniform. That is how HLSL and MSL declare it. */
  immediates() {
    const used = this.reflection.immediates.filter(({ name }) => this.entry.uses.includes(name));
    return used.map(({ name }) => ({ name, kind: 'uniform', words: padded(this.case.immediate.flatMap(wordsOf)) }));
  }

  #dataFor({ name, group, binding, kind, usage }) {
    const { out, buffers, textures, samplers } = this.case;
    if (group === 0 && binding === 0 && out) return { kind: 'out', words: padded(buffers.get(0)?.flatMap(wordsOf) ?? []) };
    if (group === 0 && kind === 'buffer' && buffers.has(binding)) {
      const words = buffers.get(binding).flatMap(wordsOf);
      if (usage === 'uniform') return { kind: 'uniform', words: padded(words) };
      return { kind: usage === 'read_write' ? 'storage' : 'read-only', words };
    }
    if (group === 0 && kind === 'texture' && textures.has(binding)) {
      const { size, bytes } = textures.get(binding);
      return { kind, width: size[0], words: [...new Uint32Array(Uint8Array.from(bytes).buffer)] };
    }
    if (group === 0 && kind === 'sampler' && samplers.has(binding)) {
      return { kind, ...samplers.get(binding) };
    }
    throw new NotRun(`the case gives no data for ${name}`);
  }

  /** Has a host run the shader, and compares the values. The line is a `Job` of host.h. */
  async runOn(host, who, { shader, entry = 'main', vertexShader = '-', resources }) {
    const line = [shader, entry, vertexShader, ...this.groups, this.targetCount, resources.length];
    for (const { kind, name, slot = 0, space = 0, width = 0, repeats = false, words } of resources) {
      line.push(kind, name, slot, space, width, Number(repeats), words.length, ...words);
    }
    const words = Uint32Array.from((await host.ask(who, line.join(' '))).trim().split(' '), Number);
    const count = resources.find(({ kind }) => kind === 'out')?.words.length ?? BUFFER_WORDS;
    this.compare(who, words.slice(0, count), new Float32Array(words.slice(count).buffer));
  }

  /** Throws at the first wrong value. `out` holds bits; `pixels` holds each target, row by row. */
  compare(who, out, pixels, depths) {
    const wanted = this.case.out;
    let problem = wanted && mismatch('out', wanted.values, viewAs(wanted.type, padded(out)), wanted.type);
    for (const { x, y, target, values } of this.case.pixels) {
      const first = 4 * ((target * SIDE + y) * SIDE + x);
      problem ??= mismatch(`target ${target} pixel ${x} ${y}`, values, pixels.slice(first));
    }
    for (const { x, y, values } of this.case.depths) {
      problem ??= mismatch(`depth ${x} ${y}`, values, depths.slice(y * SIDE + x));
    }
    if (problem) throw new Error(`${who}: ${problem}`);
  }
}
