// Makes forms of a call or an operator: draws its inputs, and works out the tolerance of each result.
import { arithmetic, widthOf } from '../intervals.mjs';
import { ROWS } from '../source.mjs';
import { isFloat, nameOf, scalarsOf, sizeOf, times, toWord } from '../types.mjs';
import { EDGES, edgePairs, picker } from '../values.mjs';

const MOST_DRAWS = 5000;
const MOST_LANES = 4;
const ARITHMETIC = { f32: arithmetic('f32'), f16: arithmetic('f16') };

/** A rule of accuracy.mjs, applied to the types of one call. */
class Domain {
  constructor({ title, parameters, result, rule }) {
    this.title = title;
    this.rule = rule;
    this.parameters = parameters;
    this.scalars = parameters.map(({ scalar }) => scalar);
    this.lists = this.scalars.map((scalar, at) => rule.values?.(scalar, at) ?? EDGES[scalar]);
    this.arithmetic = rule.bounds && ARITHMETIC[result.scalar];
    this.pick = picker(`${title} ${this.scalars}`);
  }

  /** How far each number of the result may be off. */
  widths(args) {
    if (!this.arithmetic) return [0];
    const bounds = this.rule.bounds(this.arithmetic, ...args.map((x) => (typeof x === 'bigint' ? Number(x) : x)));
    return (this.rule.isWhole ? bounds : [bounds]).map(widthOf);
  }

  isDefined = (args) => (this.rule.takes?.(this.scalars, ...args) ?? true) && this.widths(args).every(Number.isFinite);

  #draw(make) {
    for (let tries = 0; tries < MOST_DRAWS; tries++) {
      const args = make();
      if (this.isDefined(args)) return args;
    }
    throw new Error(`the sweep finds no input for ${this.title} of ${this.scalars}`);
  }

  /** Arguments for one lane, the most telling first. */
  #tuples() {
    if (this.lists.length === 1) return this.lists[0].map((x) => [x]).filter(this.isDefined);
    const pairs = this.lists.length === 2 && !this.rule.values ? edgePairs(this.scalars) : [];
    const drawn = times(ROWS * MOST_LANES, () => this.#draw(() => this.lists.map(this.pick)));
    return [...pairs.filter(this.isDefined), ...drawn];
  }

  /** For each row, each argument as a list. It has all four lanes, so that vectors of every size share their data. */
  rows() {
    if (this.rule.isWhole) {
      const make = () => this.parameters.map((type, at) => times(sizeOf(type), () => this.pick(this.lists[at])));
      return times(ROWS, () => this.#draw(make));
    }
    const tuples = this.#tuples();
    const isSpread = (at) => this.parameters.some(({ lanes }) => lanes > this.parameters[at].lanes);
    return times(ROWS, (row) => {
      const tupleOf = (lane) => tuples[(ROWS * lane + ((row + lane) % ROWS)) % tuples.length];
      const lanes = times(MOST_LANES, (lane) => {
        const beside = tupleOf(lane).map((x, at) => (isSpread(at) ? tupleOf(0)[at] : x));
        return this.isDefined(beside) ? beside : tupleOf(0);
      });
      return this.parameters.map((_, at) => lanes.map((tuple) => tuple[at]));
    });
  }

  tolerances(row, count) {
    if (this.rule.isWhole) return this.widths(row);
    const lanes = Math.max(1, ...this.parameters.map((type) => type.lanes));
    return times(count, (lane) => this.widths(row.map((values) => values[lane % lanes]))[0]);
  }
}

function literal(type, values) {
  const write = (x) => {
    if (type.scalar === 'bool') return String(Boolean(x));
    if (typeof x === 'bigint' && !Number.isSafeInteger(Number(x))) return `${type.scalar}(${x}n)`;
    return `${type.scalar}(${isFloat(type.scalar) ? x.toExponential() : x})`;
  };
  const scalars = values.slice(0, sizeOf(type)).map(write);
  return scalars.length > 1 ? `${nameOf(type)}(${scalars.join(', ')})` : scalars[0];
}

/**
 * The form of `write(...names)`, whose arguments come from a buffer.
 * `call` has `title`, `write`, `parameters`, `rule` and `result`, and `fields` if the result is a struct.
 * With `literals`, each is a choice between two literals instead.
 */
function formOf(call, { wrap = (text) => text, note = '', literals } = {}) {
  const { write, parameters, result, fields, rule } = call;
  const domain = new Domain(call);
  const drawn = domain.rows();
  const chosen = literals && drawn.filter((row) => row.flat().map(Number).every(Number.isFinite)).slice(4, 6);
  const rows = chosen ? times(ROWS, (row) => chosen[row % 2]) : drawn;
  const inputs = parameters.map((type, at) => ({
    name: 'abcd'[at],
    type,
    words: rows.map((row) => row[at].map((x) => toWord(type.scalar, x))),
  }));
  const args = inputs.map(({ name, type }, at) => {
    if (rule.isLastConstant && at === inputs.length - 1) return literal(type, rows[0][at]);
    return chosen ? `((row & 1) === 0 ? ${literal(type, rows[0][at])} : ${literal(type, rows[1][at])})` : name;
  });
  const results = fields
    ? Object.entries(fields).map(([field, type]) => ({ label: `.${field}`, type, value: `whole.${field}` }))
    : [{ type: result, value: wrap(write(...args)) }];
  const count = results.flatMap(({ type }) => scalarsOf('', type)).length;
  return {
    name: wrap(write(...parameters.map(nameOf))) + note,
    inputs,
    body: fields ? [`const whole = ${write(...args)};`] : [],
    results,
    tolerances: rows.map((row) => domain.tolerances(row, count)),
    ulps: rule.ulps,
    // FXC inlines the loops of an exact power for each lane.
    isHeavy: /\*\*|Math\.pow/.test(write(...args)),
  };
}

/**
 * The forms of some calls of one function. The first call of each scalar is also made an operand, which shows a
 * writer's missing brackets, and is also given a choice of literals, which a compiler may type or fold wrongly.
 */
export function formsOf(calls) {
  const seen = new Set();
  return calls.flatMap((call) => {
    const forms = [formOf(call)];
    const key = String([call.parameters[0]?.scalar, call.result.scalar]);
    if (seen.has(key) || key.includes('f16') || call.fields || !call.parameters.length) return forms;
    seen.add(key);
    const operator = call.result.scalar === 'bool' ? '!' : isFloat(call.result.scalar) ? '-' : '~';
    forms.push(formOf(call, { wrap: (text) => `${operator}(${text})` }));
    if (call.parameters.every(({ columns }) => columns === 1)) {
      forms.push(formOf(call, { literals: true, note: ' of literals' }));
    }
    return forms;
  });
}
