// The list of diagnostics, and the line under the editor that sums it up.
import type { Diagnostic } from "naga-ts";
import { element, find, prose } from "../dom.ts";
import type { Spot } from "../editor/editor.ts";

const list = find("div", "problems");
const status = find("span", "status");

export function showStatus(state: "busy" | "ok" | "warning" | "error", text: string): void {
  status.dataset["state"] = state;
  // A screen reader would say it again at each keystroke.
  if (status.textContent !== text.replaceAll("`", "")) status.replaceChildren(...prose(text));
}

/** `main` is the name of the file that was compiled. */
export function showProblems(diagnostics: readonly Diagnostic[], main: string, reveal: (spot: Spot) => void): void {
  const worst = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  if (!worst) {
    showStatus("ok", "No problems");
    list.replaceChildren(element("p", "empty", "Errors and warnings appear here as you type."));
    return;
  }
  showStatus(worst.severity, `Line ${worst.line}${worst.file === main ? "" : ` of ${worst.file}`}: ${worst.message}`);
  const row = (spot: Spot, className: string, ...content: (Node | string)[]) => {
    const place = element("span", "place", `${spot.file}:${spot.line}:${spot.column}`);
    const button = element("button", `row ${className}`, element("span", "text", ...content), place);
    button.addEventListener("click", () => reveal(spot));
    return button;
  };
  const rows = diagnostics.flatMap((diagnostic) => {
    const { severity, code, message, help, labels } = diagnostic;
    const advice = help ? [element("span", "help", ...prose(help))] : [];
    return [
      row(diagnostic, severity, element("b", "", code), " ", ...prose(message), ...advice),
      ...labels.filter((label) => label.message).map((label) => row(label, "label", ...prose(label.message))),
    ];
  });
  list.replaceChildren(...rows);
}
