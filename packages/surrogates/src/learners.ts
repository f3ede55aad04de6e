import { oneOf } from '@kolmo/kernel/settings';
import { auto } from './auto/learner.js';
import { gaussianProcess } from './gp/learner.js';
import type { Learner } from './learner.js';
import { tensorTrain } from './tensor-train/learner.js';
import { neuralNetwork } from './network/learner.js';
import { gradientBoosting } from './trees/boosting.js';
import { randomForest } from './trees/forest.js';
import { lasso, leastSquares, ridge } from './linear/polynomial.js';
import { spline } from './linear/spline.js';
import { kernelRegression, nearestNeighbours } from './local/averages.js';
import { piecewiseLinear } from './local/cells.js';

/** The learners that take any table, by the name that jobs and the command line use. Each checks its settings. */
export const LEARNERS: Readonly<Record<string, (settings?: object) => Learner>> = {
  // In the order that help lists them.
  auto,
  'gaussian-process': gaussianProcess,
  network: neuralNetwork,
  boosting: gradientBoosting,
  forest: randomForest,
  'least-squares': leastSquares,
  ridge,
  lasso,
  spline,
  'tensor-train': tensorTrain,
  'kernel-regression': kernelRegression,
  'nearest-neighbours': nearestNeighbours,
  'piecewise-linear': piecewiseLinear,
};

/** A learner, the name of one, or its name as `type` beside its settings. */
export type LearnerChoice = Learner | string | { readonly type: string; readonly [setting: string]: unknown };

/** `field` is what a message calls the choice. */
export function learnerOf(choice: LearnerChoice, field: string): Learner {
  if (typeof (choice as Learner | null)?.fit === 'function') return choice as Learner;
  const { type, ...settings } =
    typeof choice === 'object' && choice ? (choice as { type: string }) : { type: choice };
  return LEARNERS[oneOf(field, type, Object.keys(LEARNERS))](settings);
}
