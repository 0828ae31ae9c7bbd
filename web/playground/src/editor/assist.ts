// Hover and completion, from the compiler's own checker.
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { Name, Options } from "naga-ts";
import { ask } from "../compiler/client.ts";
import { element, prose } from "../dom.ts";

/** `options` says how the compiler is to read the file at that moment. */
export function assist(options: () => Options): Extension {
  async function hover({ state }: EditorView, offset: number): Promise<Tooltip | null> {
    const name = await ask("hover", state.doc.toString(), offset, options());
    return name && { pos: name.start, end: name.end, above: true, create: () => ({ dom: describe(name) }) };
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos, explicit } = context;
    const isInComment = syntaxTree(state).resolveInner(pos, -1).name.endsWith("Comment");
    const isInNumber = context.matchBefore(/(?<![\w$])\d[\w.]*/);
    if (!explicit && (isInComment || isInNumber || !context.matchBefore(/[\w$.]|<"/))) return null;
    const found = await ask("complete", state.doc.toString(), pos, options());
    if (!found) return null;
    const offered = found.candidates.map((name, rank) => ({
      label: name.name,
      type: name.kind === "field" ? "property" : name.kind,
      sortText: String(rank).padStart(6, "0"),
      info: () => describe(name),
    }));
    return { from: found.start, options: offered, validFor: /^[\w$]*$/ };
  }

  const tooltip = hoverTooltip(hover, { hideOnChange: true });
  const hoverAtCursor = (view: EditorView) => {
    activateHover(view, view.state.selection.main.head, 1, { tooltip, until: (change) => Boolean(change.selection) });
    return true;
  };
  return [
    tooltip,
    autocompletion({ override: [complete] }),
    keymap.of([{ key: "F1", run: hoverAtCursor, preventDefault: true }]),
  ];
}

function describe({ name, signatures, doc }: Name): HTMLElement {
  const paragraphs = doc?.split("\n\n").map((text) => element("p", "", ...prose(text))) ?? [];
  return element("div", "name", element("pre", "", signatures.join("\n") || name), ...paragraphs);
}
