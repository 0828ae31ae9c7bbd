// The generated code of one target, to read and copy.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Compiled, Target } from "naga-ts";
import { copy, find, toast } from "../dom.ts";
import { colours, shadingLanguage } from "../editor/languages.ts";

export type TextTarget = Exclude<Target, "spirv">;

const panel = find("div", "target");
const label = EditorView.contentAttributes.of({ "aria-label": "Generated code", inputmode: "none" });
const view = new EditorView({
  parent: panel,
  extensions: [EditorState.readOnly.of(true), label, shadingLanguage, colours],
});
let shown: TextTarget | undefined;

find("button", "copy").addEventListener("click", async () => {
  toast((await copy(view.state.doc.toString())) ? "Copied." : "The browser refused to copy.");
});

/** While the source has errors, the last good text stays, faded. */
export function showTarget(target: TextTarget, compiled: Compiled): void {
  const isStale = !compiled.reflection && target === shown;
  panel.classList.toggle("stale", isStale);
  if (isStale) return;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: textOf(target, compiled) } });
  if (target !== shown) view.scrollDOM.scrollTo(0, 0);
  shown = target;
}

function textOf(target: TextTarget, compiled: Compiled): string {
  if (!compiled.reflection) return "// The source has errors.";
  const refusals = compiled.refusals.flatMap(({ diagnostics }) => diagnostics);
  const texts =
    target === "glsl"
      ? Object.entries(compiled.glsl ?? {}).map(([name, { stage, source }]) => `// ${name}: ${stage}\n${source}`)
      : [compiled[target]?.source ?? ""];
  const text = [...refusals.map(({ rendered }) => rendered.trimEnd().replace(/^/gm, "// ")), ...texts].join("\n");
  return text.trim() ? text : "// The source exports nothing that this target can hold.";
}
