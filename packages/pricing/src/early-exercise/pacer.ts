const BUSY_MILLISECONDS = 25;

/** To await between pieces of work on the calling thread. Now and then it lets timers and `signal` through. */
export function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let since = Date.now();
  return async () => {
    if (Date.now() - since > BUSY_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve, 0));
      since = Date.now();
    }
    signal?.throwIfAborted();
  };
}
