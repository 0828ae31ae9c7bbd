// Array methods and folds. `xs.map(f)` is `array_map(xs, f)`, compiled like any generic function.

type Visit<T, N, R> = (value: T, index: i32, array: array<T, N>) => R;
type Fold<T, N, A> = (accumulator: A, value: T, index: i32, array: array<T, N>) => A;

function array_map<T, N, R>(xs: array<T, N>, f: Visit<T, N, R>): array<R, N> {
  const ys = array<R, N>();
  for (let i = 0; i < xs.length; i++) ys[i] = f(xs[i], i, xs);
  return ys;
}

function array_forEach<T, N>(xs: array<T, N>, f: Visit<T, N, void>): void {
  for (let i = 0; i < i32(xs.length); i++) f(xs[i], i, xs);
}

function array_some<T, N>(xs: array<T, N>, test: Visit<T, N, bool>): bool {
  for (let i = 0; i < i32(xs.length); i++) if (test(xs[i], i, xs)) return true;
  return false;
}

function array_every<T, N>(xs: array<T, N>, test: Visit<T, N, bool>): bool {
  for (let i = 0; i < i32(xs.length); i++) if (!test(xs[i], i, xs)) return false;
  return true;
}

function array_findIndex<T, N>(xs: array<T, N>, test: Visit<T, N, bool>): i32 {
  for (let i = 0; i < i32(xs.length); i++) if (test(xs[i], i, xs)) return i;
  return -1;
}

function array_findLastIndex<T, N>(xs: array<T, N>, test: Visit<T, N, bool>): i32 {
  for (let i = i32(xs.length) - 1; i >= 0; i--) if (test(xs[i], i, xs)) return i;
  return -1;
}

function array_indexOf<T, N>(xs: array<T, N>, value: T): i32 {
  for (let i = 0; i < i32(xs.length); i++) if (xs[i] === value) return i;
  return -1;
}

function array_lastIndexOf<T, N>(xs: array<T, N>, value: T): i32 {
  for (let i = i32(xs.length) - 1; i >= 0; i--) if (xs[i] === value) return i;
  return -1;
}

function array_includes<T, N>(xs: array<T, N>, value: T): bool {
  return array_indexOf(xs, value) >= 0;
}

function array_reduce<T, N, A>(xs: array<T, N>, f: Fold<T, N, A>, start: A): A {
  for (let i = 0; i < i32(xs.length); i++) start = f(start, xs[i], i, xs);
  return start;
}

function array_reduceRight<T, N, A>(xs: array<T, N>, f: Fold<T, N, A>, start: A): A {
  for (let i = i32(xs.length) - 1; i >= 0; i--) start = f(start, xs[i], i, xs);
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

function array_none<T, N>(xs: array<T, N>, test: Visit<T, N, bool>): bool {
  return !array_some(xs, test);
}

function array_zip<T, U, N, R>(xs: array<T, N>, ys: array<U, N>, f: (x: T, y: U) => R): array<R, N> {
  const zs = array<R, N>();
  for (let i = 0; i < xs.length; i++) zs[i] = f(xs[i], ys[i]);
  return zs;
}
