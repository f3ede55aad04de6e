export const LIMITS = { quotes: 200_000, expiries: 2000, years: 100 } as const;
