// Draws the expressions of a tree. All are `f32` or conditions, and none is a constant that a compiler could fold.
// An expression is source text, or a node that the two languages spell differently.

/** Text with expressions spliced in. */
export const text = (strings, ...parts) => ({ kind: 'text', strings, parts });

const spliced = (spell, operand) => ({ kind: 'text', strings: spell('\0').split('\0'), parts: [operand] });

export function source(scope) {
  const { random, stage, varyingShare } = scope;
  const inputs = (list) => list.filter((input) => scope.inputs.includes(input)).flatMap(({ sources }) => sources);
  if (random.chance(varyingShare)) return random.pick([...stage.varying, ...inputs(stage.varyingInputs)]);
  return random.pick([...stage.uniform, ...inputs(stage.uniformInputs), { kind: 'length' }]);
}

export const index = (scope) => text`u32(${number(scope, 0)}) % 2`;

/** A variable, or a part of one. */
export function place(scope, variable) {
  const whole = { kind: 'variable', variable };
  switch (variable.shape) {
    case 'vector':
      return text`${whole}.${scope.random.pick(['x', 'y'])}`;
    case 'array':
      return text`${whole}[${scope.random.chance(0.5) ? scope.random.pick(['0', '1']) : index(scope)}]`;
    case 'struct':
      return text`${whole}.${scope.random.pick(['a', 'b'])}`;
    default:
      return whole;
  }
}

export function number(scope, depth) {
  const { random, stage, variables } = scope;
  const operand = () => number(scope, depth - 1);
  const deep = depth > 0;
  return random.oneOf(
    [3, () => source(scope)],
    [variables.length > 0 && 6, () => place(scope, random.pick(variables))],
    [deep && 2, () => text`(${operand()} ${random.pick(['+', '-'])} ${operand()})`],
    [deep && 0.5, () => text`max(${operand()}, ${operand()})`],
    [deep && 0.5, () => text`table[u32(${operand()})]`],
    [deep && 0.5, () => text`select(${operand()}, ${operand()}, ${comparison(scope, 0)})`],
    [deep && 2, () => call(scope, depth - 1, true)],
    [deep && stage.barriers.length > 0 && 0.3, () => uniformLoad(scope)],
    [deep && 0.4, () => collective(scope)],
  );
}

const comparison = (scope, depth) =>
  text`${number(scope, depth)} ${scope.random.pick(['<', '>'])} ${scope.random.pick(['0.5', '2.', source(scope)])}`;

export function condition(scope, depth) {
  const { random } = scope;
  const operator = random.pick(['&&', '||']);
  return random.oneOf(
    [6, () => comparison(scope, depth)],
    [depth > 0 && 2, () => text`(${condition(scope, depth - 1)}) ${operator} (${condition(scope, depth)})`],
    [depth > 0 && 0.5, () => text`(${comparison(scope, 0)}) ${operator} (${collective(scope)} > 1.)`],
    [depth > 0 && 0.5, () => text`!(${condition(scope, depth)})`],
  );
}

function uniformLoad(scope) {
  const target = scope.random.chance(0.5) ? 'flag' : text`tile[${index(scope)}]`;
  return text`workgroupUniformLoad(${{ kind: 'address', target }})`;
}

/** A number from a call that needs uniform control flow. */
export function collective(scope) {
  const { random, stage } = scope;
  if (scope.subgroups && random.chance(0.6)) return spliced(random.pick(stage.subgroupCalls), number(scope, 0));
  if (stage.stageCalls.length === 0) return uniformLoad(scope);
  return spliced(random.pick(stage.stageCalls), number(scope, 0));
}

export function call(scope, depth, needsResult) {
  const { random } = scope;
  const callee = random.pick(scope.functions.filter(({ returns }) => returns || !needsResult));
  if (!callee) return undefined;
  const parts = [];
  // Both languages refuse one variable behind two pointers. A call in a later argument may not take it either:
  // Tint reads a pointer's contents at its argument, and so overlooks that write.
  const lent = [...scope.lent];
  for (const { pointer } of callee.parameters) {
    const free = scope.variables.filter((other) => other.mutable && other.shape === 'scalar' && !lent.includes(other));
    const variable = pointer && random.pick(free);
    if (pointer && !variable) return undefined;
    if (pointer) lent.push(variable);
    parts.push(pointer ? { kind: 'pointer', variable } : number({ ...scope, lent }, depth));
  }
  return { kind: 'call', name: callee.name, parts };
}
