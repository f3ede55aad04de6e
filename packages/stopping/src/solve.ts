// A policy, and the two bounds that it gives.
import type { Runtime } from '@kolmo/kernel';
import { type DualityGap, hasImpulses } from './bounds/dual.js';
import { gapWithin } from './bounds/gap.js';
import { type LowerBound, valueOfRule } from './bounds/lower.js';
import { type Fitted, learnOnOwnRange } from './impulse/own-range.js';
import { Chain } from './paths/chain.js';
import { Policy } from './policy/policy.js';
import type { DecisionProblem } from './problem.js';
import type { Rule } from './rule.js';
import { checkSettings, type DualSettings, type LowerSettings } from './settings.js';
import type { SolveSettings, TrainingSettings } from './settings.js';
import { DEFAULT_TERMS, defaultTrainingPaths, learnRule } from './training/recursion.js';
import { partOf, type Work, workOf, type WorkOptions } from './work.js';

export interface Solution {
  /** What the policy earns on fresh paths: the lower bound, or the upper one if the problem's `sense` is `min`. */
  readonly price: number;
  readonly standardError: number;
  /** The bound that needs nested simulation is missing if it was not asked for, or if actions move the state. */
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
  readonly seed: number;
  readonly policy: Policy;
  readonly notes: readonly string[];
  readonly runtime: Runtime;
}

interface Bounds {
  readonly rule: Rule;
  readonly earned: LowerBound;
  readonly gap?: DualityGap;
}

/** As shares of the price: a gap that is not worth narrowing, one that calls for a richer fit, and a wide one. */
const GAP = { leastAim: 1.5e-4, aim: 5e-4, poor: 2.5e-3, wide: 1e-2 };
const USUAL_PATHS = 250_000;
const NORMAL_QUANTILE = 1.959964;

function workFor(chain: Chain, settings: SolveSettings & WorkOptions): Work {
  checkSettings(settings);
  return workOf(chain, (settings.paths ?? USUAL_PATHS) + (settings.trainingPaths ?? USUAL_PATHS), settings);
}

/** The size that gaps are measured against: the price, unless that is lost in the noise of its cash flows. */
const sizeOf = ({ value, standardError, paths }: LowerBound): number =>
  Math.max(Math.abs(value), 0.1 * standardError * Math.sqrt(paths));

/** Many pricing paths ask for a narrow interval, which the gap should then not spoil. */
const aimFor = (earned: LowerBound): number =>
  Math.min(GAP.aim * sizeOf(earned), Math.max(3 * earned.standardError, GAP.leastAim * sizeOf(earned)));

async function boundsOf(chain: Chain, rule: Rule, settings: SolveSettings, work: Work): Promise<Bounds> {
  const earned = await valueOfRule(chain, rule, settings, partOf(work, 0, 0.4));
  if (settings.upperBound === false || hasImpulses(chain)) return { rule, earned };
  return {
    rule,
    earned,
    gap: await gapWithin(chain, rule, settings, aimFor(earned), partOf(work, 0.4, 1)),
  };
}

const isWiderThan = (share: number, { earned, gap }: Bounds): boolean =>
  !!gap && gap.value > share * sizeOf(earned);

function solutionOf(policy: Policy, bounds: Bounds, seed: number, advice: string): Solution {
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
  const converged = !isWiderThan(GAP.wide, bounds);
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

const CHOICES = ['algorithm', 'features', 'degree', 'terms', 'learner', 'lookAhead', 'design'] as const;

/** What the default tries next if its first rule is poor. */
function richer(chain: Chain, settings: SolveSettings): TrainingSettings {
  return {
    terms: 4 * DEFAULT_TERMS,
    trainingPaths: settings.trainingPaths ?? 3 * defaultTrainingPaths(chain, {}),
  };
}

async function firstRule(chain: Chain, settings: TrainingSettings, work: Work): Promise<Fitted> {
  const { design, algorithm } = settings;
  if (!design && !algorithm && hasImpulses(chain)) return learnOnOwnRange(chain, settings, work);
  return { rule: await learnRule(chain, settings, work), domain: design?.domain };
}

/** Fits a policy and bounds the problem's value from both sides. */
export async function solveDecisions(
  problem: DecisionProblem,
  settings: SolveSettings & WorkOptions = {},
): Promise<Solution> {
  const chain = new Chain(problem);
  const work = workFor(chain, settings);
  const isOwnChoice = CHOICES.every((name) => settings[name] === undefined);
  const end = isOwnChoice ? 0.8 : 1;
  const { rule, domain } = await firstRule(chain, settings, partOf(work, 0, 0.3 * end));
  let bounds = await boundsOf(chain, rule, settings, partOf(work, 0.3 * end, end));
  if (isOwnChoice && isWiderThan(GAP.poor, bounds)) {
    const other = await learnRule(
      chain,
      { ...settings, ...richer(chain, settings) },
      partOf(work, end, 0.85),
    );
    // Chosen on paths of their own, so that the lower bound's stay fresh.
    const trial = { ...settings, paths: Math.ceil(bounds.earned.paths / 4) + 1, use: 'selection' } as const;
    const quiet = partOf(work, 0.85, 0.85);
    const gain =
      (await valueOfRule(chain, other, trial, quiet)).value -
      (await valueOfRule(chain, rule, trial, quiet)).value;
    if (gain > 0) bounds = await boundsOf(chain, other, settings, partOf(work, 0.85, 1));
  }
  work.report(1);
  const advice = isOwnChoice
    ? 'Give features that say more about the state, another learner, or more innerPaths.'
    : 'Try the default features and learner, more trainingPaths or more innerPaths.';
  return solutionOf(new Policy(problem, bounds.rule, domain), bounds, work.seed, advice);
}

export async function fitPolicy(
  problem: DecisionProblem,
  settings: TrainingSettings & WorkOptions = {},
): Promise<Policy> {
  const chain = new Chain(problem);
  const { rule, domain } = await firstRule(chain, settings, workFor(chain, settings));
  return new Policy(problem, rule, domain);
}

/** Both bounds of any policy, such as `new Policy(problem, rule)` with a rule of your own. */
export async function evaluatePolicy(
  policy: Policy,
  settings: LowerSettings & DualSettings & Pick<SolveSettings, 'upperBound'> & WorkOptions = {},
): Promise<Solution> {
  const chain = new Chain(policy.problem);
  const work = workFor(chain, settings);
  const bounds = await boundsOf(chain, policy.rule, settings, work);
  return solutionOf(policy, bounds, work.seed, 'Train it further, or give more innerPaths.');
}
