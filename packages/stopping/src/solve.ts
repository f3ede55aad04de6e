import { dualityGap, type DualSettings, hasImpulses } from './bounds/dual.js';
import { DEFAULT_PATHS, type LowerSettings, valueOfRule } from './bounds/lower.js';
import type { Runtime } from '@kolmo/kernel';
import { Chain } from './paths/chain.js';
import { Policy } from './policy.js';
import type { DecisionProblem } from './problem.js';
import { learnRule, type TrainingSettings } from './training/recursion.js';
import { partOf, workOf, type WorkOptions } from './work.js';

export interface SolveSettings extends TrainingSettings, LowerSettings, DualSettings {
  /** False leaves out the upper bound. */
  readonly upperBound?: boolean | undefined;
}

export interface Solution {
  /** The lower bound, which is nearly always the nearer. */
  readonly price: number;
  readonly standardError: number;
  readonly lower: number;
  readonly upper?: number;
  readonly upperError?: number;
  /** Holds the true value with 95% confidence or more. */
  readonly interval?: readonly [number, number];
  readonly paths: number;
  readonly seed: number;
  readonly policy: Policy;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

export async function solveDecisions(
  problem: DecisionProblem,
  settings: SolveSettings & WorkOptions = {},
): Promise<Solution> {
  const chain = new Chain(problem);
  const work = workOf(chain, 4 * (settings.paths ?? DEFAULT_PATHS), settings);
  const rule = await learnRule(chain, settings, partOf(work, 0, 0.3));
  const { value, standardError, paths, runtime } = await valueOfRule(
    chain,
    rule,
    settings,
    partOf(work, 0.3, 0.5),
  );
  const found = {
    price: value,
    standardError,
    lower: value,
    paths,
    seed: work.seed,
    policy: new Policy(problem, rule),
    notes: [],
    runtime,
  };
  if (settings.upperBound === false || hasImpulses(chain)) return found;
  const gap = await dualityGap(chain, rule, settings, partOf(work, 0.5, 1));
  const [upper, upperError] = [value + gap.value, Math.hypot(standardError, gap.standardError)];
  return { ...found, upper, upperError, interval: [value - 1.96 * standardError, upper + 1.96 * upperError] };
}
