// The elements that hold the picture and say how it was drawn.
import { find, prose } from "../dom.ts";
import type { Scene } from "./scene.ts";

export const picture = find("div", "picture");
export const retry = find("button", "retry");
const probe = find("span", "probe");

export function showCanvas(canvas: HTMLCanvasElement): void {
  picture.replaceChildren(canvas, probe);
}

export function showScene({ inputs, unfilled }: Scene): void {
  // A shader that does not ask for the resolution cannot know another shape.
  picture.classList.toggle("square", !inputs.has("resolution"));
  find("section", "preview").classList.toggle("timeless", !inputs.has("time"));
  const note = find("span", "unfilled");
  note.textContent = note.title = unfilled.length ? `Not set: ${unfilled.join(", ")}` : "";
}

export function showFrame(backend: string, [width, height]: [number, number], time: number): void {
  find("span", "backend").textContent = `${backend} · ${width} × ${height}`;
  find("span", "time").textContent = `${time.toFixed(1)} s`;
}

/** Marks the pixel that the console listens to, if any. */
export function showProbe(at: [number, number] | undefined): void {
  probe.hidden = !at;
  if (at) Object.assign(probe.style, { left: `${at[0] * 100}%`, top: `${at[1] * 100}%` });
}

/** Puts the reason why there is no picture in its place, or with none shows the picture. */
export function showObstacle(reason?: string, canRetry = false): void {
  find("div", "obstacle").hidden = reason === undefined;
  find("p", "obstacle-text").replaceChildren(...prose(reason ?? ""));
  retry.hidden = !canRetry;
}
