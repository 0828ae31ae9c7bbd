// Writes short programs that do little but name, share, replace and write a few objects, with Node's results.
// Many must be refused. The rest try the edge of what may be accepted. Those marked `// objects: unshared` only name,
// pass and write objects, so no rule may refuse them.
// Usage: node aliases.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { braces, joinLines } from './common/text.mjs';
import { evaluate } from './programs/evaluate.mjs';

const WORLD = [
  'let a: P = { x: 1 }, b: P = { x: 2. };',
  'let pair: Pair = { left: { x: 3. }, right: { x: 4. } };',
  'let list: array<P, 2> = [{ x: 5 }, { x: 6 }];',
  'function weigh(k: f32, p: P, q: P): f32 { return k + 2 * p.x - q.x; }',
];
const PLACES = ['a', 'b', 'pair.left', 'pair.right', 'list[0]', 'list[pick[0]]', 'list[pick[1]]'];

function draw(random, shares) {
  // A module variable takes a copy of what it is given, so there only new objects are stored.
  const isInModule = random.chance(0.5);
  // Nor can it hold an optional.
  const hasOptionals = !isInModule && random.chance(0.5);
  const places = random.several(1, 3, () => random.pick(PLACES));
  const functions = [];
  let count = 10;

  const literal = () => `${count++}${random.pick(['', '.'])}`;
  const fresh = () => `{ x: ${literal()}${hasOptionals && random.chance(0.3) ? `, tag: ${literal()}` : ''} }`;
  const test = () => `pick[${random.between(0, 1)}] === 0`;
  const place = (scope) => random.pick([...places, ...scope.places]);
  const pair = (scope) => random.pick(['pair', ...scope.pairs]);
  const side = () => random.pick(['left', 'right']);
  const call = (scope, result, depth) => {
    const callee = random.pick(functions.filter((each) => each.result === result));
    const objects = callee && random.oneOf(
      [6, () => `${object(scope, depth)}, ${object(scope, depth)}`],
      [callee.hasDefaults && 4, () => `${object(scope, depth)}, undefined`],
      [1, () => '...list'],
    );
    return callee && `${callee.name}(${objects}, ${pair(scope)})`;
  };
  const store = (scope, depth) =>
    `${place(scope)} = ${isInModule || random.chance(0.5) ? fresh() : object(scope, depth)}`;
  const object = (scope, depth) =>
    random.oneOf(
      [4, () => place(scope)],
      [5, () => random.pick([...scope.names, ...scope.variables])],
      [scope.pairs.length, () => `${random.pick(scope.pairs)}.${side()}`],
      [shares && depth, () => `(${test()} ? ${object(scope, depth - 1)} : ${object(scope, depth - 1)})`],
      [depth, () => call(scope, 'P', depth - 1)],
    );
  const number = (scope, depth) =>
    random.oneOf(
      [4, () => `${object(scope, depth)}.x`],
      [depth * 2, () => call(scope, 'f32', depth - 1)],
      [shares && depth, () => `(${store(scope, depth - 1)}).x`],
      [depth * 3, () => ordered(scope)],
    );
  const effect = (scope) =>
    random.oneOf(
      [2, () => call(scope, 'f32', 0)],
      [1, () => `(${object(scope, 0)}.x += ${literal()})`],
      [shares && 2, () => `(${store(scope, 0)}).x`],
      [hasOptionals, () => `((${object(scope, 0)}.tag = ${random.pick(['undefined', literal()])}) ?? 0)`],
    );
  // An effect beside a read. `c ? 1 : 0` takes its type from its neighbours, which tempts a checker to visit it last.
  const ordered = (scope) => {
    const flag = `(${effect(scope)} > 12 ? 1 : 2)`;
    const seen = hasOptionals && random.chance(0.3) ? `(${object(scope, 0)}.tag ?? -1)` : `${object(scope, 0)}.x`;
    const first = random.pick([flag, effect(scope)]);
    return random.oneOf(
      [3, () => random.pick([`(${flag} + ${seen})`, `(-${flag} * ${seen})`, `(${flag} * 4 < ${seen} ? 1 : 0)`])],
      [2, () => `${random.pick(['max', 'Math.max'])}(${flag}, ${seen})`],
      [1, () => random.pick([`clamp(${flag}, min(${seen}, 99), 99)`, `select(${flag}, ${seen}, ${test()})`])],
      [1, () => random.pick([`choose(${test()}, ${flag}, ${seen})`, `[${flag}, ${seen}][pick[0]]`])],
      [1, () => `weigh(${first}, ...list)`],
      [1, () => `({ x: ${first}, ...${object(scope, 0)} }).x`],
      [shares, () => `[${random.pick([`{ x: ${first} } as P, ...list`, `...list, { x: ${first} } as P`])}][1].x`],
    );
  };
  const withOptional = (scope) => {
    const [tag, at] = [`${object(scope, 0)}.tag`, `n${count++}`];
    const element = `list[${at}].tag`;
    return random.oneOf(
      [2, () => [`${tag} ??= ${effect(scope)};`, `out[2] += ${tag} ?? -1;`]],
      [2, () => [`${tag} = 1;`, `if (${tag} === min(${effect(scope)} + 1, 1)) out[2] += ${tag} ?? -1;`]],
      [1, () => [`let ${at} = 0;`, `if (${element} !== undefined) { ${at} = 1; out[2] += ${element} ?? 0; }`]],
      [1, () => [`const ${at} = ${test()} ? [1., 2.] : undefined;`, `out[2] += f32(${at}?.length ?? 0);`]],
    );
  };
  const declare = (names, keyword, value, type = '') => {
    names.push(`n${count++}`);
    return [`${keyword} ${names.at(-1)}${type} = ${value};`];
  };
  const newPair = (scope) =>
    random.oneOf(
      [3, () => `{ left: ${object(scope, 0)}, right: ${object(scope, 0)} }`],
      [1, () => `{ left: { x: ${effect(scope)} }, ...${pair(scope)} }`],
    );
  const swap = (one, other) => [`{ const first = ${one}; ${one} = ${other}; ${other} = first; }`];
  const nested = (scope, depth, head, tail) => {
    const [inner, name] = [structuredClone(scope), `n${count++}`];
    inner.names.push(name);
    return braces(head(name), block(inner, depth - 1), tail);
  };
  const statement = (scope, depth) =>
    random.oneOf(
      [4, () => [`${object(scope, 0)}.x += ${random.chance(0.6) ? literal() : number(scope, 1)};`]],
      [shares && 3, () => [`${store(scope, 1)};`]],
      [3, () => declare(scope.names, 'const', object(scope, 1))],
      [shares, () => declare(scope.variables, 'let', object(scope, 1))],
      [scope.variables.length, () => [`${random.pick(scope.variables)} = ${object(scope, 1)};`]],
      [shares, () => declare(scope.pairs, 'const', newPair(scope), ': Pair')],
      [0.5, () => declare(scope.pairs, 'const', pair(scope))],
      [shares && 0.5, () => declare(scope.pairs, 'const', `{ ...${pair(scope)} }`)],
      [hasOptionals && 3, () => withOptional(scope)],
      [shares && !isInModule && 0.5, () => ['[list[1], list[0]] = list;']],
      [shares && 0.5, () => [`pair = { left: ${fresh()}, right: ${fresh()} };`]],
      [shares && !isInModule, () => swap(place(scope), place(scope))],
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
    const [name, result] = [`f${index}`, shares && random.chance(1 / 3) ? 'P' : 'f32'];
    const body = [...block(scope, 1), `return ${result === 'P' ? object(scope, 1) : number(scope, 1)};`];
    const hasDefaults = shares && random.chance(0.3);
    functions.push({ name, result, hasDefaults });
    const parameters = hasDefaults ? 'p: P, q: P = p, both: Pair = pair' : 'p: P, q: P, both: Pair';
    return braces(`function ${name}(${parameters}): ${result}`, body);
  });
  const scope = newScope();
  // JavaScript's `out` starts empty, where a buffer starts as zeros.
  const body = ['out[0] = out[1] = out[2] = 0;', ...block(scope, 1), ...block(scope, 0)];
  body.push(...random.several(1, 2, (index) => `out[${index}] = ${number(scope, 1)};`));
  const shared = [...WORLD, ...declarations.flat()];
  return [
    'declare const out: storage<f32[], "read_write">;',
    'declare const pick: storage<i32[]>;',
    `interface P { x: f32${hasOptionals ? '; tag?: f32' : ''} }`,
    'interface Pair { left: P; right: P }',
    'function choose<T>(first: bool, a: T, b: T): T { return first ? a : b; }',
    ...(isInModule ? shared : []),
    '@compute([1])',
    ...braces('export function main()', isInModule ? body : [...shared, ...body]),
  ];
}

await writeCases('alias', (random) => {
  const shares = random.chance(0.85);
  for (;;) {
    const source = joinLines(draw(random, shares));
    const pick = random.several(2, 2, () => random.between(0, 1));
    const values = evaluate(source, { pick, heap: [] });
    if (!values) continue;
    const directives = [`// bind 1 i32: ${pick.join(' ')}`, `// out: ${values.join(' ')}`];
    return { 'shade.ts': joinLines(shares ? directives : ['// objects: unshared', ...directives]) + source };
  }
});
