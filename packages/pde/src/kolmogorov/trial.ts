import type { Accuracy } from '../accuracy.js';
import type { Approximation } from '../solution.js';

/** How a method learns how it is doing, and says so. */
export interface Trial {
  readonly tolerance: number;
  /** The typical size of the solution. */
  readonly size: number;
  /** Counts training paths, and reports the share of the present stage that is done. */
  advance(paths: number, share: number): void;
  /** Measures a fit on held-out points, and adds it to the record of convergence. */
  record(name: string, approximation: Approximation): Accuracy;
  /** A fit's largest error at the middle and the checked corners, where 1 is as much as may pass. */
  atLandmarks(approximation: Approximation): number;
}
