// The header: choosing, deleting, sharing and converting projects.
import { copy, find, messageOf, toast } from "../dom.ts";
import { offerConverter } from "../panels/converter.ts";
import { fromFragment, isLink, toFragment } from "./link.ts";
import type { Project } from "./project.ts";
import { drafts, examples, type Shelf } from "./shelf.ts";

const picker = find("select", "projects");
const deleter = find("button", "delete");

export function listProjects({ id, project, isDraft }: Shelf): void {
  const groups: [string, Map<string, Project>][] = [
    ["From a link", new Map(id ? [] : [["", project]])],
    ["Yours", isDraft ? drafts().set(id, project) : drafts()],
    ["Examples", examples],
  ];
  picker.replaceChildren();
  for (const [label, projects] of groups.filter(([, each]) => each.size > 0)) {
    const group = picker.appendChild(document.createElement("optgroup"));
    group.label = label;
    for (const [value, { title }] of projects) group.append(new Option(title, value));
  }
  picker.value = id;
  deleter.hidden = !isDraft;
}

/** Opens the first project. `onOpen` hears of that and of each later one. */
export async function startMenu(shelf: Shelf, onOpen: () => void): Promise<void> {
  /** Asks first if storage has refused the open project's edits. */
  function leave(open: () => void) {
    if (!shelf.isUnsaved || confirm("This browser could not save your edits. Leave them?")) {
      open();
      onOpen();
    }
    listProjects(shelf);
  }

  async function followAddress() {
    if (!isLink(location.hash)) return leave(() => shelf.open());
    try {
      const project = await fromFragment(location.hash);
      leave(() => shelf.visit(project));
    } catch (error) {
      toast(`The link cannot be opened: ${messageOf(error)}.`);
      leave(() => shelf.open());
    }
  }

  async function share() {
    history.replaceState(history.state, "", await toFragment(shelf.project));
    toast((await copy(location.href)) ? "Link copied. It carries the source." : "The link is in the address bar.");
  }

  picker.addEventListener("change", () => leave(() => shelf.open(picker.value)));
  deleter.addEventListener("click", () => {
    if (confirm(`Delete “${shelf.project.title}”?`)) leave(() => shelf.delete());
  });
  find("button", "share").addEventListener("click", () => {
    share().catch((error: unknown) => toast(`The link cannot be made: ${messageOf(error)}.`));
  });
  offerConverter((project) =>
    leave(() => {
      shelf.visit(project);
      if (!shelf.id) shelf.save(project);
    }),
  );
  addEventListener("hashchange", () => void followAddress());
  addEventListener("storage", ({ oldValue, newValue }) => (!oldValue || !newValue) && listProjects(shelf));
  addEventListener("beforeunload", (event) => shelf.isUnsaved && event.preventDefault());
  await followAddress();
}
