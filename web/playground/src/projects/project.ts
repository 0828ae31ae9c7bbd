import type { Options } from "naga-ts";

const MOST_FILES = 100;

export interface File {
  readonly name: string;
  readonly text: string;
}

/** A shader, and then the files that it imports. */
export interface Project {
  readonly title: string;
  readonly files: readonly [File, ...File[]];
}

export function withText(project: Project, { name, text }: File): Project {
  const edit = (file: File) => (file.name === name ? { name, text } : file);
  const [main, ...rest] = project.files;
  return { ...project, files: [edit(main), ...rest.map(edit)] };
}

/** What the compiler needs to read `file` as a part of `project`. */
export function optionsOf({ files }: Project, file: File = files[0]): Options {
  return { path: file.name, files: Object.fromEntries(files.map(({ name, text }) => [name, text])) };
}

/** Reads JSON from a link or from storage, either of which may hold anything. */
export function parseProject(json: string): Project {
  const { title, files } = JSON.parse(json) as Record<string, unknown>;
  if (typeof title !== "string" || !Array.isArray(files)) throw new Error("it holds no shader");
  if (files.length > MOST_FILES) throw new Error(`it holds more than ${MOST_FILES} files`);
  const [main, ...rest] = files.map(parseFile);
  if (!main) throw new Error("it holds no file");
  if (new Set([main, ...rest].map(({ name }) => name)).size < files.length) throw new Error("two files have one name");
  return { title, files: [main, ...rest] };
}

function parseFile(file: unknown): File {
  const { name, text } = Object(file) as Record<string, unknown>;
  if (typeof name !== "string" || typeof text !== "string" || !name) throw new Error("a file has no name or no text");
  // The editor counts a line's end as one character, and the compiler's offsets must agree.
  return { name, text: text.replace(/\r\n?/g, "\n") };
}
