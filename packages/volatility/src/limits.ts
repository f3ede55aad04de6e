export const LIMITS = { quotes: 200_000, expiries: 2000, expiriesByOtherMethods: 200, years: 100 } as const;
