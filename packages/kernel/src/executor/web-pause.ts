/** Lets timers and events run. */
export const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
