// One export for each piece of syntax. `tests/snapshots/trees.snap` holds their typed trees.
interface Hit { t: f32; tint?: vec3 }
interface Far extends Hit { depth: f32 }
class Dial {
  turns = 0;
  get level() { return this.turns; }
  set level(to: f32) { this.turns = to; }
  bump() { this.turns++; return this; }
}
let calls: i32 = 0;
const next = () => { calls++; return calls; };
const scale = (x: f32, by = 2) => x * by;
const widen = (x: f32, by = x) => x + by;
const depthOf = (hit: Hit) => hit.t;
const twice = <T>(x: T) => x + x;

export const folded = () => 1.5 * 4 + length(vec2(3, 4));
export const literalBeforeItsPeer = (n: u32) => (next() > 0 ? 1 : 0) + n;
export const literalArgumentBeforeItsPeer = (n: u32) => max(next() > 0 ? 1 : 0, n);
export const harmlessAnd = (a: bool, b: bool) => a && b;
export const orWithAnEffect = (a: bool) => a || next() > 0;
export const harmlessChoice = (a: bool, x: f32) => (a ? x : 0);
export const choiceWithAnEffect = (a: bool) => (a ? next() : 0);
export const coalesce = (x?: f32) => x ?? 1;
export const optionalChain = (hit?: Hit) => hit?.t;
export const swizzle = (v: vec3) => v.zy.x;
export const omittedDefault = (x: f32) => scale(x);
export const defaultThatReadsAnArgument = () => widen(f32(next()));
export const generic = (v: vec2) => twice(v);
export const seenAsItsBase = (far: Far) => depthOf(far);
export const fieldsInWrittenOrder = (): Far => ({ depth: f32(next()), t: f32(next()) });
export const objectSpread = (hit: Hit): Far => ({ ...hit, depth: 1 });
export const listSpread = (xs: [f32, f32]) => [0.5, ...xs];
export const argumentSpread = (xs: [f32, f32]) => scale(...xs);
export function compoundAssignment(xs: array<f32, 4>) { xs[next()] += 1; }
export function postfix(x: f32) { const old = x++; return old * x; }
export function assignIfAbsent(hit: Hit) { hit.tint ??= vec3(1); }
export function narrowing(x?: f32) { if (x === undefined) return 0.5; return x; }
export function objectPattern({ t }: Hit) { return t; }
export function swap(a: f32, b: f32) { [a, b] = [b, a]; return a - b; }
export function accessor(dial: Dial) { dial.level *= 2; }
export function chainOnThis(dial: Dial) { dial.bump().bump(); }
export function aliasThatIsAssigned(hits: array<Hit, 2>) { let hit = hits[0]; hit = hits[1]; return hit.t; }
export function forOf(xs: array<f32, 4>) { let total = 0.0; for (const x of xs) total += x; return total; }
export function doWhile(x: f32) { do { x /= 2; } while (x > 1); return x; }
export function labels(n: i32) { rows: while (true) { while (n > 0) break rows; n++; } return n; }
export function fallThrough(n: i32) { switch (n) { case 1: n++; default: n *= 2; } return n; }
export function deadBranch(x: f32) { if (false) return 0.5; return x; }
export function widenedResult(x: f32) { if (x > 0) return x; return undefined; }
