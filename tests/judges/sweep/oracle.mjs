// Has the CPU executor compute the right results of forms, and fills their buffers.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { mustPass } from '../common/tools.mjs';
import { ROWS, SLOTS, TEXELS, givenWords, oracleSource, pack, resourcesOf, scalarTypesOf } from './source.mjs';
import { times } from './types.mjs';

const RUNTIME_LENGTH = 5;
const PADDING = 0xc2; // As a float of either width, no number that a buffer is filled with.

function png() {
  const bigEndian = (word) => Buffer.from(Uint32Array.of(word).buffer).reverse();
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [bigEndian(data.length), body, bigEndian(zlib.crc32(body))];
  };
  const lines = times(4, (y) => [0, ...TEXELS.slice(16 * y, 16 * y + 16)]).flat();
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([bigEndian(4), bigEndian(4), Buffer.of(8, 6, 0, 0, 0)])),
    ...chunk('IDAT', zlib.deflateSync(Buffer.from(lines))),
    ...chunk('IEND', Buffer.of()),
  ]);
}

/** Where reflection puts each scalar of `type`, in the order in which `--set` takes them. */
function placesOf(type, offset, structs) {
  const lanes = (count, start) =>
    times(count, (lane) => ({ scalar: type.scalar, offset: start + lane * (type.scalar === 'f16' ? 2 : 4) }));
  switch (type.kind) {
    case 'struct':
      return structs[type.index].fields.flatMap((field) => placesOf(field.type, offset + field.offset, structs));
    case 'array': {
      const starts = times(type.length ?? RUNTIME_LENGTH, (i) => offset + i * type.stride);
      return starts.flatMap((start) => placesOf(type.element, start, structs));
    }
    case 'matrix':
      return times(type.columns, (column) => lanes(type.rows, offset + column * type.stride)).flat();
    default:
      return lanes(type.length ?? 1, offset);
  }
}

/** The words of a buffer whose scalars count from 1. */
function countingWords(places) {
  // A runtime array ends with the padding of its last element.
  const size = places.at(-1).offset + 4;
  const bytes = Buffer.alloc(Math.ceil(size / 16) * 16, PADDING);
  places.forEach(({ scalar, offset }, i) => {
    const [value, exponent] = [i + 1, Math.floor(Math.log2(i + 1))];
    if (scalar === 'f16') bytes.writeUInt16LE(((exponent + 14) << 10) + (value << (10 - exponent)), offset);
    else if (scalar === 'f32') bytes.writeFloatLE(value, offset);
    else bytes.writeUInt32LE(value, offset);
  });
  return times(bytes.length / 4, (i) => bytes.readUInt32LE(4 * i));
}

function evaluate(binary, forms, folder) {
  const file = path.join(folder, 'oracle.shade.ts');
  fs.writeFileSync(file, oracleSource(forms));
  const given = givenWords(forms);
  const options = given.length ? ['--set', `given=${given}`] : [];
  const resources = resourcesOf(forms).filter(({ type }) => type !== 'sampler');
  const reflection = resources.length && JSON.parse(mustPass(binary, ['reflect', file]));
  const words = new Map();
  for (const { name, type } of resources) {
    if (type.startsWith('texture')) {
      options.push('--texture', `${name}=${path.join(folder, 'texels.png')}`);
      continue;
    }
    const reflected = [...reflection.resources, ...reflection.immediates].find((each) => each.name === name);
    const places = placesOf(reflected.type, 0, reflection.structs);
    options.push('--set', `${name}=${places.map((_, i) => i + 1)}`);
    words.set(name, countingWords(places));
  }

  const out = JSON.parse(mustPass(binary, ['run', file, 'expected', ...options]));
  let slot = 0;
  for (const form of forms) {
    const count = scalarTypesOf(form).length;
    form.expected = times(ROWS, (row) => out.slice(row * SLOTS.compute + slot).slice(0, count));
    for (const resource of form.resources) resource.words = words.get(resource.name);
    slot += count;
  }
}

/** Gives each form its `expected` words for each row. Throws, naming the forms, if the executor cannot run some. */
export function consultOracle(binary, forms, folder) {
  fs.writeFileSync(path.join(folder, 'texels.png'), png());
  const failuresOf = (some) => {
    try {
      evaluate(binary, some, folder);
      return [];
    } catch (error) {
      if (some.length === 1) return [`the CPU executor cannot run ${some[0].name}: ${error.message}`];
      return [some.slice(0, some.length >> 1), some.slice(some.length >> 1)].flatMap(failuresOf);
    }
  };
  const failures = pack(forms.filter((form) => !form.isCompiledOnly), 'compute').flatMap(failuresOf);
  if (failures.length) throw new Error(failures.join('\n'));
}
