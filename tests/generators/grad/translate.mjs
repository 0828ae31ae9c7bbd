// Turns a shader into JavaScript, in which operators and writes go through `$`, since JavaScript's know no vectors.
import { loadTypeScript } from '../common/oracles.mjs';
import { Lanes, OPERATORS, negate, replaced } from './values.mjs';

const ts = await loadTypeScript();
const make = ts.factory;

export const RUNTIME = {
  operate: (operator, a, b) => OPERATORS[operator](a, b),
  negate,
  /** An object is written where it is. A vector or a matrix is replaced by one that differs at `key`. */
  store: (whole, key, part, setWhole) =>
    whole instanceof Lanes ? setWhole(replaced(whole, key, part)) : (whole[key] = part),
  reference: (get, set) => Object.defineProperty({}, 'target', { get, set }),
};

const runtime = (name, ...parts) =>
  make.createCallExpression(make.createPropertyAccessExpression(make.createIdentifier('$'), name), undefined, parts);

function arrow(names, body) {
  const parameters = names.map((name) => make.createParameterDeclaration(undefined, undefined, name));
  return make.createArrowFunction(undefined, undefined, parameters, undefined, undefined, body);
}

const isInout = (parameter) => parameter?.type?.typeName?.text === 'inout';

/** It takes places to have no effects, and the name of an `inout` parameter to mean nothing else in the file. */
const throughRuntime = (context) => (file) => {
  const functions = new Map(file.statements.filter(ts.isFunctionDeclaration).map((each) => [each.name.text, each]));
  const parameters = [...functions.values()].flatMap((each) => each.parameters);
  const references = new Set(parameters.filter(isInout).map(({ name }) => name.text));

  const setter = (place) => arrow(['$new'], assign(place, make.createIdentifier('$new')));

  function assign(place, value) {
    if (place.kind === ts.SyntaxKind.ThisKeyword) return value;
    if (!ts.isPropertyAccessExpression(place) && !ts.isElementAccessExpression(place)) {
      return make.createAssignment(visit(place), value);
    }
    const key = place.name ? make.createStringLiteral(place.name.text) : visit(place.argumentExpression);
    return runtime('store', visit(place.expression), key, value, setter(place.expression));
  }

  function binary({ left, operatorToken, right }) {
    const operator = ts.tokenToString(operatorToken.kind);
    const operate = (name) => runtime('operate', make.createStringLiteral(name), visit(left), visit(right));
    if (operator === '=') return assign(left, visit(right));
    if (operator in OPERATORS) return operate(operator);
    const isCompound = operator.endsWith('=') && operator.slice(0, -1) in OPERATORS;
    return isCompound ? assign(left, operate(operator.slice(0, -1))) : undefined;
  }

  function visit(node) {
    const translated = ts.isBinaryExpression(node) && binary(node);
    if (translated) return translated;
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
      return runtime('negate', visit(node.operand));
    }
    if (ts.isParameter(node) && isInout(node)) return node;
    if (ts.isIdentifier(node) && references.has(node.text)) return make.createPropertyAccessExpression(node, 'target');
    const callee = ts.isCallExpression(node) && functions.get(node.expression.text);
    if (!callee) return ts.visitEachChild(node, visit, context);
    const pass = (value, index) =>
      isInout(callee.parameters[index]) ? runtime('reference', arrow([], visit(value)), setter(value)) : visit(value);
    return make.updateCallExpression(node, node.expression, undefined, node.arguments.map(pass));
  }

  return ts.visitEachChild(file, visit, context);
};

export const toJavaScript = (source) =>
  ts.transpileModule(source, {
    compilerOptions: { target: ts.ScriptTarget.ES2021 },
    transformers: { before: [throughRuntime] },
  }).outputText;
