// A project in a URL's fragment, which no server sees: its JSON, deflated, in base64url.
import { parseProject, type Project } from "./project.ts";

const PREFIX = "#code=";
/** A short link can inflate to far more than an editor should hold. */
const MOST_BYTES = 4 << 20;

export const isLink = (fragment: string) => fragment.startsWith(PREFIX);

export async function toFragment(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(project)]);
  if (json.size > MOST_BYTES) throw new Error("it holds more than 4 MiB");
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Project> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  let json: string;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const deflated = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
    json = await new Response(deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  } catch (cause) {
    throw new Error(size > MOST_BYTES ? "it holds more than 4 MiB" : "it is cut short or damaged", { cause });
  }
  return parseProject(json);
}
