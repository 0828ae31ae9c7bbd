// In `x = f() ?? y`, the callee stores its result in `x` itself.
// bind 1 f32: -1 5 7 2
// out: -1 51 51 23 32 99 -2 -2 51 51 80 51 72 23

interface Hit {
  distance: f32;
  id: f32;
}

declare const out: storage<f32[], "read_write">;
declare const xs: storage<f32[]>;

function probe(i: i32, limit: f32): Hit | undefined {
  if (xs[i] < 0) return undefined;
  return xs[i] < limit ? { distance: xs[i], id: f32(i) } : undefined;
}

function passOn(i: i32): Hit | null | undefined {
  if (i === 0) return null;
  if (i < 4) return probe(i, 100);
}

function kept(i: i32): Hit | undefined {
  const found = probe(i, 100);
  return found;
}

const swapped = (hit?: Hit): Hit | undefined => (hit ? { distance: hit.id, id: hit.distance } : undefined);

class Search {
  best: Hit | undefined = undefined;

  offer(i: i32) {
    this.best = probe(i, this.best?.distance ?? 100) ?? this.best;
  }
}

let count = 0;
function show(hit: Hit | null | undefined) {
  out[u32(count++)] = hit === null ? -2 : hit === undefined ? -1 : hit.distance * 10 + hit.id;
}

export const main = compute([1], () => {
  let best: Hit | undefined;
  for (let i = 0; i < 4; i++) {
    best = probe(i, best?.distance ?? 100) ?? best;
    show(best);
  }

  // The callee reads the very object that it replaces.
  best = swapped(best) ?? best;
  show(best);

  // The callee assigns the target, and then finds nothing.
  const spoil = (): Hit | undefined => {
    best = { distance: 9, id: 9 };
    return probe(0, 100);
  };
  best = spoil() ?? best;
  show(best);

  // A miss leaves `null` as it is, whichever way the result is absent.
  let maybe: Hit | null | undefined = null;
  for (const i of [4, 0, 1, 0]) {
    maybe = passOn(i) ?? maybe;
    show(maybe);
  }

  const hits: Hit[] = [{ distance: 0, id: 0 }, { distance: 0, id: 1 }];
  for (let i = 0; i < 2; i++) hits[i] = kept(i) ?? { distance: hits[i].id + 8, id: 0 };
  hits.forEach((hit) => show(hit));

  // The fallback is another field.
  const pair = { near: probe(1, 100), far: probe(2, 100) };
  pair.near = probe(0, 100) ?? pair.far;
  show(pair.near);

  const search = new Search();
  [0, 1, 2, 3].forEach((i) => search.offer(i));
  show(search.best);
});
