// The learners that compete on a table, whether it is the user's or one that the search labels.
import { InputError } from '@kolmo/kernel/errors';
import { gaussianProcess, trialProcess } from '../gp/learner.js';
import type { Learner } from '../learner.js';
import { lasso, leastSquares, ridge } from '../linear/polynomial.js';
import { spline } from '../linear/spline.js';
import { nearestNeighbours } from '../local/averages.js';
import { piecewiseLinear } from '../local/cells.js';
import { neuralNetwork } from '../network/learner.js';
import { withInputs } from '../transform/learner.js';
import { gradientBoosting } from '../trees/boosting.js';
import { randomForest } from '../trees/forest.js';
import type { AutoOptions, NamedWarp } from './search.js';

/** What is known of the function before any fit. */
export interface Problem {
  /** A warp for each input, in their order. */
  readonly warps: Readonly<Record<string, NamedWarp>>;
  /** How many of them vary. */
  readonly inputs: number;
  /** Whether labels are known to be free of noise. */
  readonly isExact: boolean;
  /** Of the user's table, if there is one. */
  readonly rows?: number;
}

export interface Candidate {
  readonly name: string;
  readonly variant?: string;
  /** Its derivatives are of no use as Greeks. */
  readonly isRough?: boolean;
  /** It needs many rows to show what it can do. */
  readonly isLate?: boolean;
  /** More rows than this from a pricer would cost more than they gain. */
  readonly mostRows: number;
  readonly learner: (rows: number) => Learner;
  /** A cheaper and slightly worse learner, for a table's first comparison. */
  readonly trial?: (rows: number) => Learner;
}

/** In the order of their cost, which also breaks ties. */
export const COMPETITORS = [
  'chebyshev',
  'tensor-train',
  'least-squares',
  'ridge',
  'lasso',
  'spline',
  'gaussian-process',
  'piecewise-linear',
  'nearest-neighbours',
  'boosting',
  'forest',
  'network',
] as const;

/** On fewer, a Gaussian process is as good and much faster. */
const FEWEST_NETWORK_ROWS = 1000;

export const admits = (
  { learners, smooth }: AutoOptions,
  { name, isRough }: Pick<Candidate, 'name' | 'isRough'>,
): boolean => (learners?.includes(name) ?? true) && !(smooth && isRough);

/** Exact labels need no search for a penalty, which leaves time for more coefficients. */
function splineFor(rows: number, inputs: number, isExact: boolean): Learner {
  const most = isExact ? 1024 : [64, 256, 512][inputs - 1];
  const side = Math.floor(Math.min(isExact ? rows / 4 : rows, most) ** (1 / inputs) + 1e-9);
  return spline({ segments: Math.max(side - 3, 1) || 1, ...(isExact && { penalty: 1e-10 }) });
}

function onWarpedInputs(candidate: Candidate, warps: Problem['warps']): Candidate[] {
  const formulas = Object.entries(warps).map(([name, warp]) => [
    name,
    warp === 'linear' || !/^[A-Za-z_]\w*$/.test(name) ? name : `${warp}(${name})`,
  ]);
  const changed = formulas.flatMap(([name, text]) => (name === text ? [] : text));
  if (changed.length === 0) return [];
  const variant = [candidate.variant ?? [], `on ${changed.join(', ')}`].flat().join(', ');
  // A warp of one input keeps the domain a box, so nothing is extrapolated.
  const warped = (learner: (rows: number) => Learner) => (rows: number) =>
    withInputs(learner(rows), Object.fromEntries(formulas), { extrapolate: true });
  const { learner, trial } = candidate;
  return [{ ...candidate, variant, learner: warped(learner), trial: trial && warped(trial) }];
}

export function candidatesFor(
  { warps, inputs, isExact, rows = Infinity }: Problem,
  settings: AutoOptions,
): Candidate[] {
  const isTable = rows < Infinity;
  // A learner that is asked for by name competes whatever the data.
  const usual = (suits: boolean, candidate: Candidate): Candidate[] =>
    (suits || settings.learners) && admits(settings, candidate) ? [candidate] : [];
  const mostRows = isExact ? 8000 : 128_000;
  const process = (covariance: 'matern52' | 'squared-exponential'): Candidate[] =>
    usual(inputs <= 32, {
      name: 'gaussian-process',
      variant: covariance,
      mostRows: isExact ? 2000 : 32_000,
      learner: () => gaussianProcess({ covariance }),
      trial: () => trialProcess({ covariance }),
    });
  const smooth = [
    ...usual(isExact || isTable, { name: 'least-squares', mostRows, learner: () => leastSquares() }),
    ...usual(!isExact, { name: 'ridge', mostRows, learner: () => ridge() }),
    ...usual(inputs >= 8, { name: 'lasso', mostRows, learner: () => lasso() }),
    ...usual(inputs <= 3, {
      name: 'spline',
      mostRows,
      learner: (size) => splineFor(size, inputs, isExact),
    }),
    ...process('squared-exponential'),
    ...process('matern52'),
  ];
  const rough = { isRough: true, mostRows: 128_000 };
  return [
    ...smooth.flatMap((candidate) => [candidate, ...onWarpedInputs(candidate, warps)]),
    ...usual(inputs <= 4, { ...rough, name: 'piecewise-linear', learner: () => piecewiseLinear() }),
    ...usual(isTable && inputs <= 6, {
      ...rough,
      name: 'nearest-neighbours',
      learner: () => nearestNeighbours(),
    }),
    ...usual(true, { ...rough, name: 'boosting', isLate: true, learner: () => gradientBoosting() }),
    ...usual(isTable, { ...rough, name: 'forest', learner: () => randomForest() }),
    ...usual(rows >= FEWEST_NETWORK_ROWS, {
      name: 'network',
      isLate: true,
      mostRows: 32_000,
      learner: () => neuralNetwork(),
    }),
  ];
}

/** A learner that refuses the data drops out, and the others carry on. */
export class Refusals {
  /** The first reason, to pass on if no learner is left. */
  reason = '';

  async unless<Result>(fit: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await fit();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.reason ||= ` The first one said: ${error.message}`;
      return undefined;
    }
  }
}
