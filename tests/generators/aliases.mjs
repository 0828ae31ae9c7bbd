// Writes short programs that do little but name, share, replace and write a few objects, with Node's results.
// Many must be refused. The rest try the edge of what may be accepted.
// Usage: node aliases.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { braces, joinLines } from './common/text.mjs';
import { evaluate } from './programs/evaluate.mjs';

const WORLD = [
  'let a: P = { x: 1. }, b: P = { x: 2. };',
  'let pair: Pair = { left: { x: 3. }, right: { x: 4. } };',
  'let list: array<P, 2> = [{ x: 5. }, { x: 6. }];',
];
const PLACES = ['a', 'b', 'pair.left', 'pair.right', 'list[0]', 'list[pick[0]]', 'list[pick[1]]'];

function draw(random) {
  // A module variable takes a copy of what it is given, so there only new objects are stored.
  const isInModule = random.chance(0.5);
  const places = random.several(1, 3, () => random.pick(PLACES));
  const functions = [];
  let count = 10;

  const fresh = () => `{ x: ${count++}. }`;
  const test = () => `pick[${random.between(0, 1)}] === 0`;
  const place = (scope) => random.pick([...places, ...scope.places]);
  const pair = (scope) => random.pick(['pair', ...scope.pairs]);
  const side = () => random.pick(['left', 'right']);
  const call = (scope, result, depth) => {
    const callee = random.pick(functions.filter((each) => each.result === result));
    return callee && `${callee.name}(${object(scope, depth)}, ${object(scope, depth)}, ${pair(scope)})`;
  };
  const store = (scope, depth) => `${place(scope)} = ${isInModule || random.chance(0.5) ? fresh() : object(scope, depth)}`;
  const object = (scope, depth) =>
    random.oneOf(
      [4, () => place(scope)],
      [5, () => random.pick([...scope.names, ...scope.variables])],
      [scope.pairs.length, () => `${random.pick(scope.pairs)}.${side()}`],
      [depth, () => `(${test()} ? ${object(scope, depth - 1)} : ${object(scope, depth - 1)})`],
      [depth, () => call(scope, 'P', depth - 1)],
    );
  const number = (scope, depth) =>
    random.oneOf(
      [4, () => `${object(scope, depth)}.x`],
      [depth * 2, () => call(scope, 'f32', depth - 1)],
      [depth, () => `(${store(scope, depth - 1)}).x`],
    );
  const declare = (names, keyword, value, type = '') => {
    names.push(`n${count++}`);
    return [`${keyword} ${names.at(-1)}${type} = ${value};`];
  };
  const swap = (one, other) => [`{ const first = ${one}; ${one} = ${other}; ${other} = first; }`];
  const nested = (scope, depth, head, tail) => {
    const [inner, name] = [structuredClone(scope), `n${count++}`];
    inner.names.push(name);
    return braces(head(name), block(inner, depth - 1), tail);
  };
  const statement = (scope, depth) =>
    random.oneOf(
      [4, () => [`${object(scope, 0)}.x += ${random.chance(0.6) ? `${count++}.` : number(scope, 1)};`]],
      [3, () => [`${store(scope, 1)};`]],
      [3, () => declare(scope.names, 'const', object(scope, 1))],
      [1, () => declare(scope.variables, 'let', object(scope, 1))],
      [scope.variables.length, () => [`${random.pick(scope.variables)} = ${object(scope, 1)};`]],
      [1, () => declare(scope.pairs, 'const', `{ left: ${object(scope, 0)}, right: ${object(scope, 0)} }`, ': Pair')],
      [1, () => declare(scope.pairs, 'const', random.pick([pair(scope), `{ ...${pair(scope)} }`]))],
      [0.5, () => [`pair = { left: ${fresh()}, right: ${fresh()} };`]],
      [!isInModule, () => swap(place(scope), place(scope))],
      [depth / 2, () => nested(scope, depth, (name) => `for (const ${name} of list)`)],
      [depth / 2, () => nested(scope, depth, (name) => `list.forEach((${name}) =>`, ');')],
      [functions.length * 2, () => [`_ = ${call(scope, random.pick(functions).result, 1)};`]],
      [depth, () => braces(`if (${test()})`, block(structuredClone(scope), depth - 1))],
      [depth / 2, () => braces('for (let i = 0; i < 2; i++)', block(structuredClone(scope), depth - 1))],
    );
  const block = (scope, depth) => random.several(1, 3, () => statement(scope, depth)).flat();
  const newScope = (given) => ({ places: [], pairs: [], names: [], variables: [], ...given });

  const declarations = random.several(1, 3, (index) => {
    const scope = newScope({ names: ['p', 'q'], pairs: ['both'], places: random.chance(0.3) ? ['both.left'] : [] });
    const [name, result] = [`f${index}`, random.pick(['f32', 'f32', 'P'])];
    const body = [...block(scope, 1), `return ${result === 'P' ? object(scope, 1) : number(scope, 1)};`];
    functions.push({ name, result });
    return braces(`function ${name}(p: P, q: P, both: Pair): ${result}`, body);
  });
  const scope = newScope();
  const body = [...block(scope, 1), ...block(scope, 0)];
  body.push(...random.several(1, 2, (index) => `out[${index}] = ${number(scope, 1)};`));
  const shared = [...WORLD, ...declarations.flat()];
  return [
    'declare const out: storage<f32[], "read_write">;',
    'declare const pick: storage<i32[]>;',
    'interface P { x: f32 }',
    'interface Pair { left: P; right: P }',
    ...(isInModule ? shared : []),
    '@compute([1])',
    ...braces('export function main()', isInModule ? body : [...shared, ...body]),
  ];
}

await writeCases('alias', (random) => {
  for (;;) {
    const source = joinLines(draw(random));
    const pick = random.several(2, 2, () => random.between(0, 1));
    const values = evaluate(source, { pick, heap: [] });
    if (values) return { 'shade.ts': `// bind 1 i32: ${pick.join(' ')}\n// out: ${values.join(' ')}\n${source}` };
  }
});
