// Connects the parts. An edit is saved and checked at once, and drawn and translated when the typing pauses.
import type { CompileOptions } from "naga-ts";
import { ask } from "./compiler/client.ts";
import { messageOf, toast } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import { latest } from "./latest.ts";
import { showLog } from "./panels/console.ts";
import { Output } from "./panels/output.ts";
import { showProblems, showStatus } from "./panels/problems.ts";
import { showTarget } from "./panels/target.ts";
import { Preview } from "./preview/preview.ts";
import { listProjects, startMenu } from "./projects/menu.ts";
import { type File, optionsOf, withText } from "./projects/project.ts";
import { Shelf } from "./projects/shelf.ts";

const PAUSE_MS = 200;

const shelf = new Shelf();
const editor = new Editor({ onEdit, optionsOf: (file) => optionsOf(shelf.project, file) });
const preview = new Preview({ compile, isConsoleOpen: () => output.isConsoleOpen, onLog: showLog });
const output: Output = new Output(
  () => translate(),
  () => preview.redraw(),
);
let editedAt = 0;
let pause: number | undefined;
let isFirstProject = true;

function compile(options: CompileOptions) {
  return ask("compile", shelf.project.files[0].text, { ...optionsOf(shelf.project), ...options });
}

const onFailure = (error: unknown) => showStatus("error", `The compiler stopped: ${messageOf(error)}`);

const check = latest(async () => {
  const { project } = shelf;
  const diagnostics = await ask("check", project.files[0].text, optionsOf(project));
  // The offsets are those of an older text, and the next run is due.
  if (project !== shelf.project) return;
  editor.mark(diagnostics);
  showProblems(diagnostics, project.files[0].name, (spot) => editor.reveal(spot));
  output.tabs.count("Problems", diagnostics.length);
  performance.clearMeasures("diagnostics");
  performance.measure("diagnostics", { start: editedAt });
}, onFailure);

const translate = latest(async () => {
  const { target } = output;
  if (target) showTarget(target, await compile({ targets: [target] }));
}, onFailure);

function onEdit(file: File): void {
  editedAt = performance.now();
  const { id, isUnsaved } = shelf;
  shelf.save(withText(shelf.project, file));
  check();
  if (shelf.id !== id) listProjects(shelf);
  if (shelf.isUnsaved && !isUnsaved) toast("This browser cannot save your edits. Share keeps them in a link.");
  window.clearTimeout(pause);
  pause = window.setTimeout(() => {
    preview.update();
    translate();
  }, PAUSE_MS);
}

await startMenu(shelf, () => {
  editedAt = performance.now();
  editor.open(shelf.project);
  check();
  translate();
  // A preview that starts halted stays so.
  if (isFirstProject) preview.update();
  else preview.restart();
  isFirstProject = false;
});
output.start();
