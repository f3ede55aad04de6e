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
  /** Whether a fit is far off at the middle or a corner of the box. */
  missesLandmarks(approximation: Approximation): boolean;
}
