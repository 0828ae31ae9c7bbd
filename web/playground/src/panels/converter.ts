// The dialog that turns pasted WGSL into a new project.
import { ask } from "../compiler/client.ts";
import { find, messageOf, toast } from "../dom.ts";
import type { Project } from "../projects/project.ts";

export function offerConverter(onConverted: (project: Project) => void): void {
  const dialog = find("dialog", "converter");
  const input = find("textarea", "wgsl");
  const errors = find("pre", "wgsl-errors");

  async function convert() {
    if (!input.value.trim()) throw new Error("Paste some WGSL first.");
    const { typescript, diagnostics } = await ask("convert", input.value);
    if (typescript === undefined) {
      input.focus();
      if (diagnostics[0]) input.setSelectionRange(diagnostics[0].start, diagnostics[0].start);
      throw new Error(diagnostics.map(({ rendered }) => rendered).join("\n"));
    }
    errors.textContent = "";
    dialog.close();
    onConverted({ title: "From WGSL", files: [{ name: "converted.shade.ts", text: typescript }] });
    if (diagnostics.length) toast(diagnostics.map(({ line, message }) => `WGSL line ${line}: ${message}`).join("\n"));
  }
  const run = () => void convert().catch((error: unknown) => (errors.textContent = messageOf(error)));

  find("button", "convert").addEventListener("click", () => {
    dialog.showModal();
    input.select();
  });
  find("button", "run-converter").addEventListener("click", run);
  input.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && run());
}
