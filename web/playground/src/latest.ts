/** Makes `work` run once at a time. Calls that come while it runs add up to one more run, so none is ever stale. */
export function latest(work: () => Promise<void>, onError: (error: unknown) => void): () => void {
  let isRunning = false;
  let isWanted = false;
  async function run() {
    isRunning = true;
    isWanted = false;
    await work().catch(onError);
    isRunning = false;
    if (isWanted) void run();
  }
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
