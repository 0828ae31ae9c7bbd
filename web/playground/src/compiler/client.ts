// The page's side of the worker. A worker that fails or hangs is replaced at the next call.
import type { Answer, Calls, Request } from "./worker.ts";

const PATIENCE_SECONDS = 20;

const waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
let worker: Worker | undefined;
let isReady = false;
let deadline: number | undefined;

/** Calls a function of the package `naga-ts`. */
export function ask<N extends keyof Calls>(name: N, ...args: Parameters<Calls[N]>): Promise<ReturnType<Calls[N]>> {
  return new Promise((resolve, reject) => {
    worker ??= start();
    worker.postMessage({ name, args } satisfies Request, []);
    if (waiting.push({ resolve, reject }) === 1) watch();
  });
}

function start(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.addEventListener("error", () => stop("it could not be loaded"));
  started.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
    if (data === "ready") isReady = true;
    else if ("value" in data) waiting.shift()?.resolve(data.value);
    else if (isReady) waiting.shift()?.reject(new Error(data.error));
    else stop("it could not be loaded");
    watch();
  });
  return started;
}

/** Times the call at the head of the queue. The download is not timed. */
function watch(): void {
  window.clearTimeout(deadline);
  if (!isReady || waiting.length === 0) return;
  deadline = window.setTimeout(() => stop(`it took over ${PATIENCE_SECONDS} seconds`), PATIENCE_SECONDS * 1000);
}

function stop(why: string): void {
  worker?.terminate();
  worker = undefined;
  isReady = false;
  for (const { reject } of waiting.splice(0)) reject(new Error(why));
}
