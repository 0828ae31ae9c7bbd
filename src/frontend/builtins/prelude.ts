// Array methods and folds. `xs.map(f)` is `array_map(xs, f)`, compiled like any generic function.
// Only here is there a name for the type of a plain number, `plain`.

type Visit<T, N, R> = (value: T, index: plain, array: array<T, N>) => R;
type Fold<T, N, A> = (accumulator: A, value: T, index: plain, array: array<T, N>) => A;

function array_map<T, N, R>(xs: array<T, N>, f: Visit<T, N, R>): array<R, N> {
  const ys = array<R, N>();
  for (let i = 0; i < xs.length; i++) ys[i] = f(xs[i], i, xs);
  return ys;
}

function array_forEach<T, N>(xs: array<T, N>, f: Visit<T, N, void>): void {
  for (let i = 0; i < xs.length; i++) f(xs[i], i, xs);
}

function array_some<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): bool {
  for (let i = 0; i < xs.length; i++) if (test(xs[i], i, xs)) return true;
  return false;
}

function array_every<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): bool {
  for (let i = 0; i < xs.length; i++) if (!test(xs[i], i, xs)) return false;
  return true;
}

function array_find<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): T | undefined {
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i];
    if (test(x, i, xs)) return x;
  }
}

function array_findLast<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): T | undefined {
  for (let i = xs.length - 1; i >= 0; i--) {
    const x = xs[i];
    if (test(x, i, xs)) return x;
  }
}

function array_findIndex<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): plain {
  for (let i = 0; i < xs.length; i++) if (test(xs[i], i, xs)) return i;
  return -1;
}

function array_findLastIndex<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): plain {
  for (let i = xs.length - 1; i >= 0; i--) if (test(xs[i], i, xs)) return i;
  return -1;
}

function array_indexOf<T, N, V>(xs: array<T, N>, value: V): plain {
  for (let i = 0; i < xs.length; i++) if (xs[i] === value) return i;
  return -1;
}

function array_lastIndexOf<T, N, V>(xs: array<T, N>, value: V): plain {
  for (let i = xs.length - 1; i >= 0; i--) if (xs[i] === value) return i;
  return -1;
}

function array_includes<T, N, V>(xs: array<T, N>, value: V): bool {
  return array_indexOf(xs, value) >= 0;
}

function array_reduce<T, N, A>(xs: array<T, N>, f: Fold<T, N, A>, start: A): A {
  for (let i = 0; i < xs.length; i++) start = f(start, xs[i], i, xs);
  return start;
}

function array_reduceRight<T, N, A>(xs: array<T, N>, f: Fold<T, N, A>, start: A): A {
  for (let i = xs.length - 1; i >= 0; i--) start = f(start, xs[i], i, xs);
  return start;
}

function array_reduce_from_first<T, N>(xs: array<T, N>, f: Fold<T, N, T>): T {
  let result = xs[0];
  for (let i = 1; i < xs.length; i++) result = f(result, xs[i], i, xs);
  return result;
}

function array_reduceRight_from_first<T, N>(xs: array<T, N>, f: Fold<T, N, T>): T {
  let result = xs[xs.length - 1];
  for (let i = xs.length - 2; i >= 0; i--) result = f(result, xs[i], i, xs);
  return result;
}

function array_sum<T, N>(xs: array<T, N>): T {
  let total = xs[0];
  for (let i = 1; i < xs.length; i++) total += xs[i];
  return total;
}

function array_none<T, N, R>(xs: array<T, N>, test: Visit<T, N, R>): bool {
  return !array_some(xs, test);
}

function array_zip<T, U, N, R>(xs: array<T, N>, ys: array<U, N>, f: (x: T, y: U) => R): array<R, N> {
  const zs = array<R, N>();
  for (let i = 0; i < xs.length; i++) zs[i] = f(xs[i], ys[i]);
  return zs;
}

function array_from<R, N>(f: (nothing: bool | undefined, index: plain) => R): array<R, N> {
  const ys = array<R, N>();
  for (let i = 0; i < ys.length; i++) ys[i] = f(undefined, i);
  return ys;
}

function array_at<T, N, I>(xs: array<T, N>, index: I): T | undefined {
  const whole = Math.trunc(Number(index));
  const i = whole < 0 ? whole + xs.length : whole;
  if (i >= 0 && i < xs.length) return xs[i];
}

function array_fill<T, N>(xs: array<T, N>, value: T) {
  for (let i = 0; i < xs.length; i++) xs[i] = value;
  return xs;
}

function array_fill_from<T, N, I>(xs: array<T, N>, value: T, start: I) {
  array_fill_between(xs, value, start, xs.length);
  return xs;
}

function array_fill_between<T, N, I, J>(xs: array<T, N>, value: T, start: I, end: J) {
  const from = Math.trunc(Number(start));
  const to = Math.trunc(Number(end));
  const last = Math.min(to < 0 ? to + xs.length : to, xs.length);
  for (let i = Math.max(from < 0 ? from + xs.length : from, 0); i < last; i++) xs[i] = value;
  return xs;
}

function array_reverse<T, N>(xs: array<T, N>) {
  for (let i = 0; i < xs.length >> 1; i++) {
    const j = xs.length - 1 - i;
    const first = xs[i];
    xs[i] = xs[j];
    xs[j] = first;
  }
  return xs;
}

function array_toReversed<T, N>(xs: array<T, N>): array<T, N> {
  return array_map(xs, (_, i) => xs[xs.length - 1 - i]);
}

// An insertion sort, which is stable, and quick for the short arrays of a shader.
function array_sort<T, N, R>(xs: array<T, N>, compare: (a: T, b: T) => R) {
  for (let i = 1; i < xs.length; i++) {
    for (let j = i; j > 0; j--) {
      // As a `let`, an order that is a `u32` has this test refused.
      let order = compare(xs[j], xs[j - 1]);
      if (!(order < 0)) break;
      const later = xs[j];
      xs[j] = xs[j - 1];
      xs[j - 1] = later;
    }
  }
  return xs;
}

function array_toSorted<T, N, R>(xs: array<T, N>, compare: (a: T, b: T) => R): array<T, N> {
  const sorted = xs.slice();
  array_sort(sorted, compare);
  return sorted;
}

// What `grad` differentiates.

function grad_at<X, R>(x: X, f: (x: X) => R): R {
  return f(x);
}

function grad_along<X, R>(x: X, direction: X, f: (x: X) => R): R {
  return f(x);
}
