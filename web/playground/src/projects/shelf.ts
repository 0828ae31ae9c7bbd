// Which project is open, and the drafts in storage. Nothing overwrites a draft but an edit of that very text.
import * as storage from "../storage.ts";
import { EXAMPLES } from "./examples.ts";
import { parseProject, type Project } from "./project.ts";

const DRAFT = "draft:";
const LAST_OPEN = "open";

export const examples = new Map(EXAMPLES.map((project) => [`example:${project.title}`, project]));

/** By id, the oldest first. */
export function drafts(): Map<string, Project> {
  const ids = storage.keys().filter((key) => key.startsWith(DRAFT));
  return new Map(
    ids.toSorted().flatMap((id) => {
      try {
        return [[id, parseProject(storage.read(id) ?? "")] as const];
      } catch {
        return [];
      }
    }),
  );
}

export class Shelf {
  /** Empty for a project that is neither an example nor a draft, such as a link's. */
  id = "";
  project: Project = EXAMPLES[0];
  /** Whether the project has edits that storage refused. */
  isUnsaved = false;
  /** The draft as this tab last saw it in storage. */
  #stored: string | undefined;

  get isDraft(): boolean {
    return this.id.startsWith(DRAFT);
  }

  /** Opens an example or a draft: by default what this tab had open, or else any tab. */
  open(id: unknown = history.state ?? storage.read(LAST_OPEN)): void {
    const all = new Map([...examples, ...drafts()]);
    const known = [...all].find(([each]) => each === id) ?? [...all][0];
    if (known) this.#take(...known);
  }

  /** Opens a project from elsewhere. Unless the very same is here already, it has no id until it is saved. */
  visit(project: Project): void {
    const json = JSON.stringify(project);
    const same = [...examples, ...drafts()].find(([, each]) => JSON.stringify(each) === json);
    this.#take(same?.[0] ?? "", project);
  }

  /** An example, a link, or a draft that another tab has changed is saved as a new draft. */
  save(project: Project): void {
    if (!this.isDraft || storage.read(this.id) !== this.#stored) {
      const id = `${DRAFT}${Date.now()}-${Math.random().toString(36).slice(2)}`;
      this.#take(id, { ...project, title: freeTitle(project.title) });
    } else {
      this.project = project;
    }
    const json = JSON.stringify(this.project);
    this.isUnsaved = !storage.write(this.id, json);
    if (!this.isUnsaved) this.#stored = json;
    this.#remember();
  }

  delete(): void {
    storage.remove(this.id);
    this.open([...drafts().keys()].at(-1) ?? "");
  }

  #take(id: string, project: Project): void {
    this.id = id;
    this.project = project;
    this.isUnsaved = false;
    this.#stored = storage.read(id);
    if (id) this.#remember();
  }

  /** Also takes a link out of the address, since a reload would open that instead. */
  #remember(): void {
    if (history.state === this.id && !location.hash) return;
    storage.write(LAST_OPEN, this.id);
    history.replaceState(this.id, "", location.pathname + location.search);
  }
}

function freeTitle(title: string): string {
  const taken = new Set([...examples.values(), ...drafts().values()].map((project) => project.title));
  const stem = title.replace(/ \d+$/, "");
  for (let number = 2; taken.has(title); number++) title = `${stem} ${number}`;
  return title;
}
