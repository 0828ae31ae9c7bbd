// Runs a shader in Node's doubles, with central differences for `grad`.
import { BUILTINS } from './builtins.mjs';
import { RUNTIME, toJavaScript } from './translate.mjs';
import { UNFIT, disturb, scalarsOf, shaped } from './values.mjs';

const STEP = 1e-5;
/** How far another step or some rounding may move a derivative. A case allows 1e-4. */
const STEADY = 2e-5;
/** The first way gives the answer. The others show whether it can be trusted, and asked of `f32`. */
const WAYS = [{ step: STEP }, { step: 2 * STEP }, { step: STEP, seed: 1 }, { step: STEP, seed: 2 }];

const differences = ({ step, seed }) => {
  function along(f, x, direction) {
    const [above, below] = [step, -step].map((by) => {
      const lanes = direction.values();
      disturb(seed);
      return f(shaped(x, (lane) => lane + by * lanes.next().value));
    });
    disturb();
    const lower = scalarsOf(below).values();
    return shaped(above, (lane) => (lane - lower.next().value) / (2 * step));
  }

  return (f, x, direction) => {
    if (direction !== undefined) return along(f, x, scalarsOf(direction));
    if (typeof x === 'number') return along(f, x, [1]);
    let axis = -1;
    return shaped(
      x,
      () => (
        axis++,
        along(
          f,
          x,
          scalarsOf(x).map((_, lane) => Number(lane === axis)),
        )
      ),
    );
  };
};

/**
 * Gives a function that calls `name` in `source`, with inputs for `next()` from `draw`. That returns the inputs and
 * what was `put`, or undefined if the inputs are unfit.
 */
export function load(source) {
  const names = [...Object.keys(BUILTINS), '$', 'grad', 'next', 'put', '$name', '_'];
  const program = new Function(...names, `'use strict';\n${toJavaScript(source)}\neval($name)();`);
  return (name, draw) => {
    const inputs = [];
    function run(way) {
      const outputs = [];
      let taken = 0;
      const next = () => (inputs[taken++] ??= draw());
      disturb();
      program(...Object.values(BUILTINS), RUNTIME, differences(way), next, (x) => outputs.push(x), name);
      return outputs;
    }
    try {
      const [outputs, ...others] = WAYS.map(run);
      const isSteady = (other) =>
        other.every((x, at) => Math.abs(x - outputs[at]) <= STEADY * Math.max(1, Math.abs(x)));
      return others.every(isSteady) ? { inputs, outputs } : undefined;
    } catch (error) {
      if (error === UNFIT) return undefined;
      throw error;
    }
  };
}
