// The compiler's diagnostics as CodeMirror's.
import type { Action, Diagnostic as Mark } from "@codemirror/lint";
import type { Diagnostic } from "naga-ts";
import { element, prose } from "../dom.ts";

/** `length` is that of the file. */
export function toMark(diagnostic: Diagnostic, length: number): Mark {
  const { start, end, severity, code, message, help } = diagnostic;
  return {
    from: Math.min(start, length),
    to: Math.min(end, length),
    severity,
    source: code,
    message,
    renderMessage: () => element("div", "", ...prose(message), element("p", "help", ...prose(help ?? ""))),
    actions: actionsOf(diagnostic),
  };
}

function actionsOf({ file, start, fix }: Diagnostic): Action[] {
  if (fix?.file !== file) return [];
  const apply: Action["apply"] = (view, from) => {
    // The mark moves with edits above it, and the fix goes along.
    const moved = from - start;
    view.dispatch({ changes: { from: fix.start + moved, to: fix.end + moved, insert: fix.replacement } });
  };
  return [{ name: "Fix", apply }];
}
