// What the code being drawn can see, and where it can jump.

/**
 * A variable is `{ name, type }` with these optional marks:
 * - `mutable`: it may be assigned whole.
 * - `inRange`: an integer that is always a valid index.
 * - `owner`: it is a second name for a part of that variable.
 * - `named`: a part of it has, or had, a second name.
 * - `shared`: code elsewhere reaches it too (a module variable, a buffer or a parameter).
 * - `module`: it lives in GPU memory, where a store copies.
 * - `narrowed`: its type holds only here, and a closure would lose it.
 * - `receiver`: it is `this`, which may be a subclass and so is never used whole.
 *
 * A function is `{ name, parameters, required, result }`; a method also lists the `classes` that have it.
 */
export class Scope {
  variables = [];
  functions = [];
  /** The enclosing loops, each `{ label, used }`. */
  loops = [];
  /** The enclosing function's result type; null where `return` is not wanted. */
  result = null;
  /** How many blocks and functions enclose this one. */
  nesting = 0;
  inFunction = false;

  /** `program` is the state that all scopes of one program share. */
  constructor(random, program) {
    this.random = random;
    this.program = program;
  }

  block(changes = {}) {
    const lists = { variables: [...this.variables], functions: [...this.functions], nesting: this.nesting + 1 };
    return Object.assign(new Scope(), this, lists, changes);
  }

  /** The scope of a function's body. It captures no optional `let`, since a call could then end its narrowing. */
  body(result) {
    const hidden = ({ narrowed, mutable, type }) => narrowed || (mutable && type.endsWith('undefined'));
    const variables = this.variables.filter((variable) => !hidden(variable));
    return this.block({ variables, result, loops: [], inFunction: true });
  }

  newName(stem) {
    return `${stem}${this.program.names++}`;
  }

  declare(stem, type, marks = {}) {
    const variable = { name: this.newName(stem), type, ...marks };
    this.variables.push(variable);
    return variable.name;
  }

  /** A variable that passes `test`. Recent ones are favoured, so that parameters and second names get used. */
  variable(test) {
    const found = this.variables.filter(test);
    return this.random.pick(this.random.chance(0.5) ? found.slice(-3) : found);
  }

  /** Whether to draw a form that the rules on objects may refuse. */
  dares() {
    return this.random.chance(this.program.daring);
  }
}
