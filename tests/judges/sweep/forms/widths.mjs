// Integers of 64 and 16 bits come from words, and go back into words, since that is all that a judge binds.
import { isWide, madeOf, nameOf, widthOf } from '../types.mjs';

const wordsOf = (type) => madeOf(type, 'u32');

/** Inputs of 32 bits, and the lines that make the input from them. */
function splitInput(input) {
  const { name, type, words } = input;
  if (!isWide(type.scalar)) return { inputs: [input], body: [] };
  const half = (suffix, shift) => ({
    name: `${name}_${suffix}`,
    type: wordsOf(type),
    words: words.map((row) => row.map((value) => Number(BigInt.asUintN(32, BigInt(value) >> shift)))),
  });
  if (widthOf(type.scalar) === 16) {
    return { inputs: [half('low', 0n)], body: [`const ${name} = ${nameOf(type)}(${name}_low);`] };
  }
  const long = nameOf(madeOf(type, 'u64'));
  const body = [`const ${name} = ${nameOf(type)}((${long}(${name}_high) << 32) | ${long}(${name}_low));`];
  return { inputs: [half('low', 0n), half('high', 32n)], body };
}

/** A 16-bit result is widened where it stands, which shows a compiler that has worked in 32 bits. */
function splitResult(result, index) {
  const { type, value, label = 'the result' } = result;
  if (!isWide(type.scalar)) return { results: [{ ...result, value: `kept${index}` }], line: value };
  const word = madeOf(type, `${type.scalar[0]}32`);
  if (widthOf(type.scalar) === 16) {
    return { results: [{ label, type: word, value: `kept${index}` }], line: `${nameOf(word)}(${value})` };
  }
  const half = (name, text) => ({ label: `the ${name} word of ${label}`, type: word, value: `${nameOf(word)}(${text})` });
  return { results: [half('low', `kept${index}`), half('high', `kept${index} >> 32`)], line: value };
}

/** `form`, with only inputs and results of 32 bits. Its features are words of the refusal of a target that lacks them. */
export function inWords(form) {
  const wide = [...form.inputs, ...form.results].map(({ type }) => type.scalar).filter(isWide);
  if (!wide.length) return form;
  const [inputs, results] = [form.inputs.map(splitInput), form.results.map(splitResult)];
  return {
    ...form,
    stages: form.stages ?? ['compute'],
    feature: [form.feature ?? [], ...new Set(wide.map((scalar) => `${widthOf(scalar)}-bit`).sort())].flat(),
    inputs: inputs.flatMap((each) => each.inputs),
    body: [
      ...inputs.flatMap((each) => each.body),
      ...form.body,
      ...results.map(({ line }, index) => `const kept${index} = ${line};`),
    ],
    results: results.flatMap((each) => each.results),
  };
}
