export const EXIT = { success: 0, failure: 1, badInput: 2 } as const;
