// The tabs under the preview.
import { find } from "../dom.ts";
import { Tabs } from "./tabs.ts";
import type { TextTarget } from "./target.ts";

const TARGETS: Record<string, TextTarget> = { WGSL: "wgsl", MSL: "msl", HLSL: "hlsl", GLSL: "glsl" };

export class Output {
  /** The target on show, if any. */
  target: TextTarget | undefined;
  isConsoleOpen = false;
  readonly tabs: Tabs;

  constructor(onTarget: () => void, onConsoleToggle: () => void) {
    this.tabs = new Tabs(find("div", "outputs"), (name) => {
      this.target = TARGETS[name];
      const wasConsoleOpen = this.isConsoleOpen;
      this.isConsoleOpen = name === "Console";
      find("div", "problems").hidden = name !== "Problems";
      find("div", "console").hidden = !this.isConsoleOpen;
      find("div", "target").hidden = !this.target;
      if (this.target) onTarget();
      if (this.isConsoleOpen !== wasConsoleOpen) onConsoleToggle();
    });
  }

  start(): void {
    this.tabs.set([...Object.keys(TARGETS), "Console", "Problems"]);
  }
}
