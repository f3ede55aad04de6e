// What a solver reports.
import type { Runtime } from '@kolmo/kernel';
import type { DualityGap } from './bounds/dual.js';
import type { LowerBound } from './bounds/lower.js';
import type { Policy } from './policy/policy.js';
import type { Rule } from './rule.js';
import type { TrainingSettings } from './settings.js';

export interface Solution {
  /** What the policy earns on fresh paths: the lower bound, or the upper one if the problem's `sense` is `min`. */
  readonly price: number;
  readonly standardError: number;
  /** The bound that needs nested simulation is missing if it was not asked for, if actions move the state, or if regimes are graded. */
  readonly lower?: number;
  readonly lowerError?: number;
  readonly upper?: number;
  readonly upperError?: number;
  /** Holds the true value with 95% confidence or more. */
  readonly interval?: readonly [number, number];
  /** False if the bounds are more than 1% of the price apart. */
  readonly converged?: boolean;
  readonly paths: number;
  readonly outerPaths?: number;
  readonly innerPaths?: number;
  /** The settings that the default moved on to, if its first polynomial was not the best. */
  readonly fit?: TrainingSettings;
  readonly seed: number;
  readonly policy: Policy;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

export interface Bounds {
  readonly rule: Rule;
  readonly earned: LowerBound;
  readonly gap?: DualityGap;
}

/** A gap of this share of the price gets a warning. */
export const WIDE = 0.01;
export const NORMAL_QUANTILE = 1.959964;

/** The size that gaps are measured against: the price, unless that is lost in the noise of its cash flows. */
export const sizeOf = ({ value, standardError, paths }: Omit<LowerBound, 'runtime'>): number =>
  Math.max(Math.abs(value), 0.1 * standardError * Math.sqrt(paths));

export const isWiderThan = (share: number, { earned, gap }: Bounds): boolean =>
  !!gap && gap.value > share * sizeOf(earned);

export function solutionOf(policy: Policy, bounds: Bounds, seed: number, advice: string): Solution {
  const { earned, gap } = bounds;
  const { value, standardError, paths, runtime } = earned;
  const sign = policy.problem.sense === 'min' ? -1 : 1;
  const [near, far] = sign > 0 ? ['lower', 'upper'] : ['upper', 'lower'];
  const price = sign * value;
  const found = { price, standardError, [near]: price, [`${near}Error`]: standardError };
  const record = { paths, seed, policy, runtime };
  const { notes = [] } = policy.problem;
  if (!gap) return { ...found, ...record, notes };

  const [bound, error] = [value + gap.value, Math.hypot(standardError, gap.standardError)];
  const ends = [value - NORMAL_QUANTILE * standardError, bound + NORMAL_QUANTILE * error].map(
    (end) => sign * end,
  );
  const converged = !isWiderThan(WIDE, bounds);
  const share = value
    ? `, ${Number(((100 * gap.value) / Math.abs(value)).toPrecision(2))}% of the price`
    : '';
  const warning = `The bounds are ${Number(gap.value.toPrecision(3))} apart${share}, so the policy may be poor: trust the interval, not the price. ${advice}`;
  return {
    ...found,
    [far]: sign * bound,
    [`${far}Error`]: error,
    interval: [Math.min(...ends), Math.max(...ends)],
    converged,
    outerPaths: gap.outerPaths,
    innerPaths: gap.innerPaths,
    ...record,
    notes: converged ? notes : [warning, ...notes],
  };
}
