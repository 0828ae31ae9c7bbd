// Draws places: a variable followed by fields and indices.
import { index } from './expressions.mjs';
import { INDEX, routes } from './types.mjs';

/** A place of `type` as `{ text, root, whole }`, if there is one. `accept(root, whole)` narrows the choice. */
export function findPlace(scope, type, depth, accept = () => true) {
  const usable = (root) => routes(root.type, type).filter((route) => accept(root, route.length === 0));
  const root = scope.variable((variable) => usable(variable).length > 0);
  if (!root) return undefined;
  const route = scope.random.pick(usable(root));
  const steps = route.map((step) => (step === INDEX ? `[${index(scope, depth)}]` : step));
  return { text: root.name + steps.join(''), root, whole: route.length === 0 };
}

export const isUsable = (root, whole) => !(whole && root.receiver);
export const isAssignable = (root, whole) => !whole || root.mutable;

/** A place that is read, or passed on as an object. */
export const readable = (scope, type, depth) => findPlace(scope, type, depth, isUsable)?.text;

export const writable = (scope, type, depth) => findPlace(scope, type, depth, isAssignable)?.text;

/** An object that is about to get a second name, and the variable that owns it. */
export function nameable(scope, type, depth) {
  const place = findPlace(scope, type, depth, isUsable);
  if (!place) return undefined;
  const owner = place.root.owner ?? place.root;
  owner.named = true;
  return { text: place.text, owner };
}

/**
 * Whether to replace an object under `root`. Replacing one that has a second name often leaves that name needing
 * both a snapshot and a place, which is refused, so it takes daring.
 */
export const mayReplace = (scope) => {
  const daring = scope.dares();
  return (root) => daring || !(root.named || root.owner || root.shared || scope.inFunction);
};
