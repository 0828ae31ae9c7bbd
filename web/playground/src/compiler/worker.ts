// Runs the compiler away from the page's thread.
import { check, compile, complete, convert, decodeLog, hover, init } from "naga-ts";

const calls = { check, compile, complete, convert, decodeLog, hover };

export type Calls = typeof calls;
export type Request = { name: keyof Calls; args: unknown[] };
/** Answers come in the order of their requests. */
export type Answer = "ready" | { value: unknown } | { error: string };

const answer = (message: Answer) => postMessage(message);
const ready = init().then(() => answer("ready"));

addEventListener("message", ({ data: { name, args } }: MessageEvent<Request>) => {
  ready
    .then(() => answer({ value: Reflect.apply(calls[name], undefined, args) }))
    .catch((error: unknown) => answer({ error: error instanceof Error ? error.message : String(error) }));
});
