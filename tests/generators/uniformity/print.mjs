// Spells a tree as TypeScript, and as the WGSL that a person would write for it.
import { braces, ifElse, indent } from '../common/text.mjs';

/** What the two languages spell alike. A subclass adds a method for each remaining kind of node. */
class Printer {
  spell = (node) => (typeof node === 'string' ? node : this[node.kind](node));
  block = (nodes) => nodes.flatMap(this.spell);
  list = (nodes) => nodes.map(this.spell).join(', ');

  text({ strings, parts }) {
    return String.raw({ raw: strings }, ...parts.map(this.spell));
  }

  call({ name, parts }) {
    return `${name}(${this.list(parts)})`;
  }

  simple({ code }) {
    return [`${this.spell(code)};`];
  }

  return({ value }) {
    return [value ? `return ${this.spell(value)};` : 'return;'];
  }

  replace({ variable, values }) {
    return [`${variable.name} = ${this.construct(variable.shape, values)};`];
  }

  if({ test, yes, no }) {
    return ifElse(`(${this.spell(test)})`, this.block(yes), no && this.block(no));
  }

  while({ test, body }) {
    return braces(`while (${this.spell(test)})`, this.block(body));
  }

  for({ name, start, bound, step, body }) {
    const head = `${this.mutable} ${name}: f32 = ${this.spell(start)}; ${name} < ${this.spell(bound)}`;
    return braces(`for (${head}; ${name} += ${this.spell(step)})`, this.block(body));
  }

  declare({ variable: { name, shape, mutable }, values }) {
    const type = { scalar: 'f32', vector: 'vec2f', array: 'array<f32, 2>', struct: 'Two' }[shape];
    return [`${mutable ? this.mutable : this.constant} ${name}: ${type} = ${this.construct(shape, values)};`];
  }

  construct(shape, values) {
    const list = this.list(values);
    return { scalar: list, vector: `vec2f(${list})`, array: `array<f32, 2>(${list})`, struct: `Two(${list})` }[shape];
  }
}

class TypeScript extends Printer {
  mutable = 'let';
  constant = 'const';
  length = () => 'f32(sink.length)';
  variable = ({ variable }) => variable.name;
  pointer = this.variable;
  address = ({ target }) => this.spell(target);

  construct(shape, values) {
    if (shape !== 'struct') return super.construct(shape, values);
    return `{ a: ${this.spell(values[0])}, b: ${this.spell(values[1])} }`;
  }

  choice({ variable, test, arms }) {
    return [`const ${variable.name} = ${this.spell(test)} ? ${arms.map(this.spell).join(' : ')};`];
  }

  do({ test, body }) {
    return braces('do', this.block(body), ` while (${this.spell(test)});`);
  }

  forever({ body }) {
    return braces('while (true)', this.block(body));
  }

  switch({ selector, clauses }) {
    const clause = ({ values, body }) => {
      const labels = values.map((value) => `case ${value}:`).join(' ') || 'default:';
      const lines = this.block(body);
      return braces(labels, /^(break|continue|return)/.test(lines.at(-1)) ? lines : [...lines, 'break;']);
    };
    return braces(`switch (${this.spell(selector)})`, clauses.flatMap(clause));
  }

  helper({ name, parameters, returns, body }) {
    const list = parameters.map(({ name, pointer }) => `${pointer ? '@inout ' : ''}${name}: f32`).join(', ');
    // Tint analyses a function that only dead code calls; the export keeps it in the module here too.
    return braces(`export function ${name}(${list}): ${returns ? 'f32' : 'void'}`, this.block(body));
  }

  module({ stageName, stage, functions, inputs, body }) {
    const list = inputs.map(({ attribute, name, type }) => `@${attribute} ${name}: ${type}`).join(', ');
    const [decorator, result] = stageName === 'compute' ? ['@compute([64])', 'void'] : ['@fragment', 'f32'];
    return [
      'interface Two { a: f32; b: f32 }',
      ...stage.declarations.map(([typeScript]) => typeScript),
      ...functions.flatMap((helper) => this.helper(helper)),
      decorator,
      ...braces(`export function main(${list}): ${result}`, this.block(body)),
    ];
  }
}

const FRAGMENT_CALL = /\b(dpd[xy]\w*|fwidth|textureSample(Bias)?)\(/;
const EFFECT = /\b(helper\d+|subgroup\w+)\(/;

class Wgsl extends Printer {
  mutable = 'var';
  constant = 'let';
  length = () => 'f32(arrayLength(&sink))';
  variable = ({ variable: { name, pointer } }) => (pointer ? `(*${name})` : name);
  pointer = ({ variable: { name, pointer } }) => (pointer ? name : `&${name}`);
  address = ({ target }) => `&${this.spell(target)}`;

  // Arms that have no effect and hold a fragment-only call are both evaluated; other arms are branches.
  choice({ variable: { name }, test, arms }) {
    const [condition, yes, no] = [test, ...arms].map(this.spell);
    const both = `${no}, ${yes}`;
    if (FRAGMENT_CALL.test(both) && !EFFECT.test(both)) return [`let ${name} = select(${both}, ${condition});`];
    return [`var ${name}: f32;`, ...ifElse(`(${condition})`, [`${name} = ${yes};`], [`${name} = ${no};`])];
  }

  do({ test, body }) {
    return braces('loop', [...this.block(body), 'continuing {', ...indent([`break if !(${this.spell(test)});`]), '}']);
  }

  forever({ body }) {
    return braces('loop', this.block(body));
  }

  switch({ selector, clauses }) {
    const lines = clauses.flatMap(({ values, body }) =>
      braces(values.length > 0 ? `case ${values.join(', ')}` : 'default', this.block(body)));
    if (clauses.every(({ values }) => values.length > 0)) lines.push('default {}');
    return braces(`switch (${this.spell(selector)})`, lines);
  }

  helper({ name, parameters, returns, body }) {
    const list = parameters.map(({ name, pointer }) => `${name}: ${pointer ? 'ptr<function, f32>' : 'f32'}`);
    return braces(`fn ${name}(${list.join(', ')})${returns ? ' -> f32' : ''}`, this.block(body));
  }

  module({ stageName, stage, functions, inputs, body }) {
    const list = inputs.map(({ attribute, name, type }) => `@${attribute.replaceAll('"', '')} ${name}: ${type}`);
    const [attributes, result] =
      stageName === 'compute' ? ['@compute @workgroup_size(64)', ''] : ['@fragment', ' -> @location(0) f32'];
    return [
      'enable subgroups;',
      'struct Two { a: f32, b: f32 }',
      ...stage.declarations.map(([, wgsl]) => wgsl),
      ...functions.flatMap((helper) => this.helper(helper)),
      attributes,
      ...braces(`fn main(${list.join(', ')})${result}`, this.block(body)),
    ];
  }
}

export const printTypeScript = (tree) => new TypeScript().module(tree);
export const printWgsl = (tree) => new Wgsl().module(tree);
