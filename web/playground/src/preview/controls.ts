// The clock, the pointer and the settings round the picture.
import { find } from "../dom.ts";
import type { Inputs } from "./uniforms.ts";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const within = (value: number) => Math.min(1, Math.max(0, value));

export class Controls {
  pointer: Inputs["pointer"] = [0.5, 0.5, 0];
  /** Where the pointer was last pressed. The console listens to that pixel. */
  probe: [number, number] = [0.5, 0.5];
  isPlaying = false;
  readonly #sharpness = find("select", "sharpness");
  readonly #everyPixel = find("input", "every-pixel");
  /** The clock showed `#seconds` at the moment `#since`. */
  #seconds = 0;
  #since = 0;

  /** `onChange` hears whether no more has changed than where the pointer hovers. */
  constructor(picture: HTMLElement, onChange: (isHover: boolean) => void) {
    const on = (target: HTMLElement, type: string, act = () => {}) =>
      target.addEventListener(type, () => {
        act();
        onChange(false);
      });
    on(find("button", "play"), "click", () => this.#play(!this.isPlaying));
    on(find("button", "rewind"), "click", () => this.rewind());
    on(this.#sharpness, "change");
    on(this.#everyPixel, "change");

    const point = (x: number, y: number, isPressed: boolean, probes: boolean) => {
      this.pointer = [within(x), within(y), Number(isPressed)];
      if (probes) this.probe = [within(x), within(y)];
      onChange(!probes);
    };
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      picture.addEventListener(type, ({ clientX, clientY, buttons, pointerId }) => {
        if (type === "pointerdown") picture.setPointerCapture(pointerId);
        const { left, top, width, height } = picture.getBoundingClientRect();
        point((clientX - left) / width, (clientY - top) / height, buttons > 0, buttons > 0);
      });
    }
    picture.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      point(this.pointer[0] + arrow[0] / 50, this.pointer[1] + arrow[1] / 50, false, true);
    });
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  get time(): number {
    return this.#seconds + (this.isPlaying ? (performance.now() - this.#since) / 1000 : 0);
  }

  get wantsFullSize(): boolean {
    return this.#sharpness.value === "full";
  }

  get logsEveryPixel(): boolean {
    return this.#everyPixel.checked;
  }

  rewind(): void {
    this.#seconds = 0;
    this.#since = performance.now();
  }

  #play(isPlaying: boolean): void {
    this.#seconds = this.time;
    this.#since = performance.now();
    this.isPlaying = isPlaying;
    find("button", "play").ariaLabel = isPlaying ? "Pause" : "Play";
  }
}
