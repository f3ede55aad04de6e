import { pause } from '#pause';

const YIELD_MILLISECONDS = 50;

/** Await the result in long synchronous work, which would otherwise keep out the event that aborts it. */
export function pauser(signal: AbortSignal | undefined): () => Promise<void> {
  let lastYield = performance.now();
  return async () => {
    if (performance.now() - lastYield >= YIELD_MILLISECONDS) {
      await pause();
      lastYield = performance.now();
    }
    signal?.throwIfAborted();
  };
}
