/** Larger requests are refused before any work starts. */
export const LIMITS = {
  paths: 1e9,
  steps: 100_000,
  assets: 1000,
  /** Named states of a user's model or product. */
  states: 64,
  /** Dates of a fractional Brownian motion: ten years of trading days. */
  fractionalDates: 2560,
  /** Years. */
  horizon: 100,
  /** Numbers that `simulate` returns. */
  storedValues: 1e8,
} as const;
