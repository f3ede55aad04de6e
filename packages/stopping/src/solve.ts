// A policy, and the two bounds that it gives.
import { stepCount } from '@kolmo/sde/engine';
import { hasImpulses } from './bounds/dual.js';
import { gapWithin } from './bounds/gap.js';
import { type LowerBound, pathWork, valueOfRule } from './bounds/lower.js';
import { stepEffect, withMoreSteps } from './bounds/steps.js';
import { withHistory } from './deep/history.js';
import { type Fitted, learnOnOwnRange } from './impulse/own-range.js';
import { Chain } from './paths/chain.js';
import { Policy } from './policy/policy.js';
import type { DecisionProblem } from './problem.js';
import type { Rule } from './rule.js';
import { checkSettings, type DualSettings, isNeural, type LowerSettings } from './settings.js';
import type { SolveSettings, TrainingSettings } from './settings.js';
import { type Bounds, isWiderThan, sizeOf, type Solution, solutionOf } from './solution.js';
import { rungsFor } from './training/ladder.js';
import { defaultTrainingPaths, learnRule } from './training/recursion.js';
import { partOf, usualPathWork, type Work, workOf, type WorkOptions } from './work.js';

/** As shares of the price: gaps that are not worth narrowing. */
const GAP = { leastAim: 1.5e-4, aim: 5e-4 };
/** A network's decision against a polynomial's. */
const NETWORK_COST = 8;
const USUAL_PATHS = 250_000;
/** How many times the default steps may be quadrupled. */
const MOST_REFINEMENTS = 2;

function workFor(chain: Chain, settings: SolveSettings & WorkOptions): Work {
  checkSettings(settings);
  const { paths = USUAL_PATHS, trainingPaths = defaultTrainingPaths(chain, settings) } = settings;
  // A training row values two states and adds to a Gram matrix.
  const perPath = usualPathWork(chain) * (isNeural(settings) ? NETWORK_COST : 1);
  return workOf((paths + 3 * trainingPaths) * perPath, settings);
}

/** Many pricing paths ask for a narrow interval, which the gap should then not spoil. */
const aimFor = (earned: LowerBound): number =>
  Math.min(GAP.aim * sizeOf(earned), Math.max(3 * earned.standardError, GAP.leastAim * sizeOf(earned)));

async function boundsOf(
  chain: Chain,
  rule: Rule,
  settings: SolveSettings,
  work: Work,
  known?: LowerBound,
): Promise<Bounds> {
  const earned = known ?? (await valueOfRule(chain, rule, settings, partOf(work, 0, 0.4)));
  if (settings.upperBound === false || hasImpulses(chain) || chain.problem.isGraded) return { rule, earned };
  return {
    rule,
    earned,
    gap: await gapWithin(chain, rule, settings, aimFor(earned), partOf(work, known ? 0 : 0.4, 1)),
  };
}

const CHOICES = ['algorithm', 'features', 'degree', 'terms', 'learner', 'lookAhead', 'design'] as const;

async function firstRule(chain: Chain, settings: TrainingSettings, work: Work): Promise<Fitted> {
  const { design, algorithm } = settings;
  if (!design && !algorithm && hasImpulses(chain)) return learnOnOwnRange(chain, settings, work);
  return { rule: await learnRule(chain, settings, work), domain: design?.domain };
}

/** A rule and what it earns. Default steps are quadrupled while twice as many would clearly change that. */
async function unbiasedRule(
  given: Chain,
  settings: SolveSettings,
  work: Work,
): Promise<Fitted & { chain: Chain; earned: LowerBound }> {
  for (let [chain, round] = [given, 0]; ; [chain, round] = [withMoreSteps(chain, 4), round + 1]) {
    const share = (from: number, to: number): Work =>
      round === 0 ? partOf(work, from, to) : partOf(work, 1, 1);
    const fitted = await firstRule(chain, settings, share(0, 0.5));
    const earned = await valueOfRule(chain, fitted.rule, settings, share(0.5, 1));
    const effect =
      given.problem.steps === undefined &&
      (await stepEffect(chain, fitted.rule, earned, settings, share(1, 1)));
    if (!effect) return { ...fitted, chain, earned };
    if (round < MOST_REFINEMENTS) continue;
    const note = `Twice the ${stepCount(chain.grid)} steps change the price by ${Math.abs(effect).toPrecision(2)}, and the bounds leave out that bias. Set steps to take more.`;
    const { notes = [] } = chain.problem;
    return { ...fitted, chain: new Chain({ ...chain.problem, notes: [...notes, note] }), earned };
  }
}

/** Fits a policy and bounds the problem's value from both sides. */
export async function solveDecisions(
  problem: DecisionProblem,
  settings: SolveSettings & WorkOptions = {},
): Promise<Solution> {
  const given = new Chain(withHistory(problem, settings));
  const work = workFor(given, settings);
  const isOwnChoice = CHOICES.every((name) => settings[name] === undefined);
  const end = isOwnChoice ? 0.8 : 1;
  const { chain, rule, domain, earned } = await unbiasedRule(given, settings, partOf(work, 0, 0.6 * end));
  let bounds = await boundsOf(chain, rule, settings, partOf(work, 0.6 * end, end), earned);
  let best: { chain: Chain; fit?: TrainingSettings } = { chain };
  const rungs = isOwnChoice ? rungsFor(chain, settings) : [];
  for (const [k, rung] of rungs.entries()) {
    if (!isWiderThan(rung.gap, bounds)) break;
    const { fit } = rung;
    const { steps, notes } = chain.problem;
    const next = new Chain(withHistory({ ...problem, steps, notes }, { ...settings, ...fit }));
    const [from, to] = [k, k + 1].map((done) => end + ((1 - end) * done) / rungs.length);
    const climb = partOf(workFor(next, { ...settings, ...fit }), from, to);
    const other = await learnRule(next, { ...settings, ...fit }, partOf(climb, 0, 0.3));
    // Chosen on paths of their own, so that the lower bound's stay fresh.
    const trial = { ...settings, paths: Math.ceil(bounds.earned.paths / 4) + 1, use: 'selection' } as const;
    const quiet = partOf(climb, 0.3, 0.3);
    const theirs = await valueOfRule(next, other, trial, quiet);
    const ours = await valueOfRule(best.chain, bounds.rule, trial, quiet);
    if (theirs.value - ours.value <= rung.lead * ours.standardError) continue;
    bounds = await boundsOf(next, other, settings, partOf(climb, 0.3, 1));
    best = { chain: next, fit };
  }
  work.report(1);
  const advice = isOwnChoice
    ? 'Give features that say more about the state, another learner, or more innerPaths.'
    : 'Try the default features and learner, more trainingPaths or more innerPaths.';
  const policy = new Policy(best.chain.problem, bounds.rule, domain);
  return { ...solutionOf(policy, bounds, work.seed, advice), ...(best.fit && { fit: best.fit }) };
}

export async function fitPolicy(
  problem: DecisionProblem,
  settings: TrainingSettings & WorkOptions = {},
): Promise<Policy> {
  const chain = new Chain(withHistory(problem, settings));
  const { rule, domain } = await firstRule(chain, settings, workFor(chain, settings));
  return new Policy(chain.problem, rule, domain);
}

/** Both bounds of any policy, such as `new Policy(problem, rule)` with a rule of your own. */
export async function evaluatePolicy(
  policy: Policy,
  settings: LowerSettings & DualSettings & Pick<SolveSettings, 'upperBound'> & WorkOptions = {},
): Promise<Solution> {
  const chain = new Chain(policy.problem);
  checkSettings(settings);
  const work = workOf((settings.paths ?? USUAL_PATHS) * pathWork(chain, policy.rule, settings), settings);
  const bounds = await boundsOf(chain, policy.rule, settings, work);
  return solutionOf(policy, bounds, work.seed, 'Train it further, or give more innerPaths.');
}
