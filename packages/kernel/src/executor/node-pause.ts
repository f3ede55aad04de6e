import { setImmediate } from 'node:timers/promises';

/** Lets timers and events run. */
export const pause = (): Promise<void> => setImmediate();
