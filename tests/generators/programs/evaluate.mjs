// Runs a program as JavaScript, and tells whether a GPU must give exactly the same values.
import { loadTypeScript } from '../common/oracles.mjs';

const ts = await loadTypeScript();

const MOST_OUTPUTS = 1000;
const MOST_OPERATIONS = 20_000;
// Multiples of 1/8 below 2^20 fit the 24 bits of an f32.
const GRAIN = 1 / 8;
const LARGEST_VALUE = 2 ** 20;
// A relative tolerance of 1e-4 stays below one grain.
const LARGEST_OUTPUT = 1000;

class Unusable extends Error {}

/** Wraps each operation in `$exact`, and the initial value of each module variable in `$memory`. */
const instrument = (context) => (file) => {
  const call = (name, node) => ts.factory.createCallExpression(ts.factory.createIdentifier(name), undefined, [node]);
  const visit = (node) => {
    const visited = ts.visitEachChild(node, visit, context);
    if (ts.isBinaryExpression(node) || ts.isPostfixUnaryExpression(node) || ts.isPrefixUnaryExpression(node)) {
      return call('$exact', visited);
    }
    if (ts.isVariableDeclaration(node) && node.initializer && node.parent.parent.parent === file) {
      const value = call('$memory', visited.initializer);
      return ts.factory.updateVariableDeclaration(visited, visited.name, undefined, visited.type, value);
    }
    return visited;
  };
  return ts.visitNode(file, visit);
};

function transpile(source) {
  // The transpiler drops a function's decorator by itself, so `@compute` needs no shim.
  return ts.transpileModule(source, {
    compilerOptions: { target: ts.ScriptTarget.ES2021, module: ts.ModuleKind.CommonJS },
    transformers: { before: [instrument] },
  }).outputText;
}

function run(script, { src, pick, heap }, storesCopy) {
  let operations = 0;
  const $exact = (value) => {
    if (++operations > MOST_OPERATIONS) throw new Unusable();
    if (typeof value !== 'number') return value;
    if (Number.isNaN(value)) throw new Error('an operation gives NaN, so the program is ill-typed');
    if (value % GRAIN !== 0 || Math.abs(value) >= LARGEST_VALUE) throw new Unusable();
    return value;
  };
  const set = (target, key, value) => Reflect.set(target, key, target[key] === value ? value : structuredClone(value));
  const $memory = (value) => (storesCopy && value[0] instanceof Object ? new Proxy(value, { set }) : value);
  const out = [];
  const exports = {};
  const globals = {
    exports, out, src, pick, $exact, $memory,
    heap: $memory(structuredClone(heap)),
    _: undefined,
    f32: Number,
    i32: Math.trunc,
    min: Math.min,
    max: Math.max,
    clamp: (x, low, high) => Math.min(Math.max(x, low), high),
    select: (ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse),
    vec2: (x, y) => ({ x, y }),
    // The real one refuses a proxy.
    structuredClone: (value) => structuredClone(Array.isArray(value) ? [...value] : value),
  };
  new Function(...Object.keys(globals), script)(...Object.values(globals));
  exports.main();
  return out;
}

/** The values that `source` writes to `out`, or null if a GPU may rightly give others. */
export function evaluate(source, inputs) {
  const script = transpile(source);
  try {
    const values = run(script, inputs, false);
    if (values.length > MOST_OUTPUTS || values.some((value) => Math.abs(value) > LARGEST_OUTPUT)) return null;
    // Storing an object into GPU memory copies it in. A program that can tell departs from JavaScript on purpose.
    return String(run(script, inputs, true)) === String(values) ? values : null;
  } catch (error) {
    if (error instanceof Unusable) return null;
    throw new Error(`this program fails as JavaScript:\n${source}`, { cause: error });
  }
}
