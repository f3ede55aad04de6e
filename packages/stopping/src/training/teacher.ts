import type { Chain } from '../paths/chain.js';
import type { Regression } from '../regression/regression.js';
import type { Work } from '../work.js';

export interface Lessons {
  readonly chain: Chain;
  readonly regression: Regression;
  readonly work: Work;
  /** Labels are less their control variates. */
  readonly controlled: boolean;
}

/** Fits the regression on one date. It is called for each date but the last, from the latest back. */
export type Teacher = (date: number) => Promise<void>;
