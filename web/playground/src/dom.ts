// The only way that the page makes elements. A string always becomes text, never markup.

type Tags = HTMLElementTagNameMap;

export function element<T extends keyof Tags>(tag: T, className = "", ...children: (Node | string)[]): Tags[T] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** An element of index.html. */
export function find<T extends keyof Tags>(tag: T, id: string): Tags[T] {
  const found = document.querySelector<Tags[T]>(`${tag}#${id}`);
  if (!found) throw new Error(`the page has no ${tag}#${id}`);
  return found;
}

/** A message or a doc comment, with what stands between backticks set as code. */
export function prose(text: string): (Node | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", "", part) : part));
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let toastTimer: number | undefined;

/** Says something for a few seconds. */
export function toast(text: string): void {
  const box = find("div", "toast");
  box.textContent = text;
  window.clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => box.replaceChildren(), 5000);
}

/** Resolves to whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
