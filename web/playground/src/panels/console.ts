// What the shader logged in one frame.
import type { Log } from "naga-ts";
import { element, find } from "../dom.ts";

const MOST_ROWS = 200;

const note = find("span", "log-note");
const rows = find("div", "log");

export function showLog(about: string, { events, dropped }: Log = { events: [], dropped: 0 }): void {
  const shown = events.slice(0, MOST_ROWS).map(({ level, origin, invocation: [x, y], message }) => {
    const place = element("span", "place", `${origin.file}:${origin.line} [${x}, ${y}]`);
    return element("div", `row ${level === "warn" ? "warning" : level}`, element("pre", "text", message), place);
  });
  const more = events.length - shown.length + dropped;
  note.textContent = about;
  rows.replaceChildren(...shown, ...(more ? [element("p", "empty", `and ${more.toLocaleString("en")} more`)] : []));
}
