// `localStorage` under the playground's prefix. A browser may refuse it or have no room, so nothing here throws.

const PREFIX = "naga-ts:";

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const read = (key: string) => attempt(() => localStorage.getItem(PREFIX + key)) ?? undefined;

/** Returns whether it was stored. */
export const write = (key: string, value: string) =>
  attempt(() => (localStorage.setItem(PREFIX + key, value), true)) ?? false;

export const remove = (key: string) => attempt(() => localStorage.removeItem(PREFIX + key));

export const keys = () =>
  (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
