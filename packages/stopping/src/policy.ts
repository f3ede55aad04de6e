import {
  dualityGap,
  DEFAULT_INNER_PATHS,
  DEFAULT_OUTER_PATHS,
  type DualityGap,
  type DualSettings,
} from './bounds/dual.js';
import { DEFAULT_PATHS, type LowerBound, type LowerSettings, valueOfRule } from './bounds/lower.js';
import { Chain } from './paths/chain.js';
import type { DecisionProblem } from './problem.js';
import type { Rule } from './rule.js';
import { DEFAULT_TRAINING_PATHS, learnRule, type TrainingSettings } from './training/recursion.js';
import { workOf, type WorkOptions } from './work.js';

/** A rule for a problem. */
export class Policy {
  readonly problem: DecisionProblem;
  readonly rule: Rule;

  constructor(problem: DecisionProblem, rule: Rule) {
    this.problem = problem;
    this.rule = rule;
  }
}

export async function fitPolicy(
  problem: DecisionProblem,
  settings: TrainingSettings & WorkOptions = {},
): Promise<Policy> {
  const chain = new Chain(problem);
  const work = workOf(chain, 4 * (settings.trainingPaths ?? DEFAULT_TRAINING_PATHS), settings);
  return new Policy(problem, await learnRule(chain, settings, work));
}

export async function lowerBound(
  { problem, rule }: Policy,
  settings: LowerSettings & WorkOptions = {},
): Promise<LowerBound> {
  const chain = new Chain(problem);
  return valueOfRule(chain, rule, settings, workOf(chain, settings.paths ?? DEFAULT_PATHS, settings));
}

/** How much the best policy could gain on this one. Added to the lower bound, it is the upper bound. */
export async function upperGap(
  { problem, rule }: Policy,
  settings: DualSettings & WorkOptions = {},
): Promise<DualityGap> {
  const chain = new Chain(problem);
  const { outerPaths = DEFAULT_OUTER_PATHS, innerPaths = DEFAULT_INNER_PATHS } = settings;
  return dualityGap(
    chain,
    rule,
    settings,
    workOf(chain, (outerPaths * innerPaths * chain.dates) / 4, settings),
  );
}
