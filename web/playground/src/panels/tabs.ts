import { element } from "../dom.ts";

/** A strip of tabs. It is one stop for Tab, and the arrow keys, Home and End move within it. */
export class Tabs {
  readonly #strip: HTMLElement;
  readonly #onSelect: (name: string) => void;
  #buttons = new Map<string, HTMLButtonElement>();

  constructor(strip: HTMLElement, onSelect: (name: string) => void) {
    this.#strip = strip;
    this.#onSelect = onSelect;
  }

  /** Replaces the tabs, and selects the first. */
  set(names: readonly string[], labelOf = (name: string) => name): void {
    this.#buttons = new Map(names.map((name) => [name, this.#createButton(name, labelOf(name), names)]));
    this.#strip.replaceChildren(...this.#buttons.values());
    if (names[0] !== undefined) this.select(names[0]);
  }

  select(name: string): void {
    for (const [each, button] of this.#buttons) {
      button.ariaSelected = String(each === name);
      button.tabIndex = each === name ? 0 : -1;
    }
    this.#onSelect(name);
  }

  /** Puts a number beside a tab's name, unless it is 0. */
  count(name: string, count: number): void {
    const button = this.#buttons.get(name);
    if (count) button?.setAttribute("data-count", String(count));
    else button?.removeAttribute("data-count");
  }

  #createButton(name: string, label: string, names: readonly string[]): HTMLButtonElement {
    const button = element("button", "", label);
    const index = names.indexOf(name);
    const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    button.role = "tab";
    button.addEventListener("click", () => this.select(name));
    button.addEventListener("keydown", (event) => {
      const move = moves[event.key];
      const next = move === undefined ? undefined : names.at(move % names.length);
      if (next === undefined) return;
      event.preventDefault();
      this.select(next);
      this.#buttons.get(next)?.focus();
    });
    return button;
  }
}
