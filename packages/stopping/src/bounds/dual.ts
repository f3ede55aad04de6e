// Andersen and Broadie's (2004) upper bound, over regimes.
//
// Let Q(r) be what following the rule from the next date on is worth in regime r, found by nested simulation, and
// V = reward + Q(next) for the rule's own action. Their differences make a martingale. Someone who sees the whole
// path but is charged that martingale does at least as well as the best rule, and beats this one by
//   G(k, r) = max over actions of [reward + Q(next) + G(k + 1, next)] - V(k, r).
// The mean of G today is the gap between the bounds. Where only one action is allowed Q cancels, and is not simulated.
//
// Paths to the last date cost too much when there are many regimes. Q is then the mean, one date on, of the rule's
// fitted value, which makes a martingale too. The same programme runs for the best actions and for the rule's own,
// and the gap is their difference. With nested paths the second is always 0.
import {
  broadcast,
  concat,
  defineKernel,
  InputError,
  repeatedRun,
  seedParameters,
  toReal,
} from '@kolmo/kernel';
import type { Kernel, Value } from '@kolmo/kernel';
import type { Estimate } from '@kolmo/pricing/engine';
import { structureCache } from '@kolmo/sde/engine';
import { type Chain, familyOf } from '../paths/chain.js';
import { DATE, date, rowsOf, simulateStates, stateInColumns, type States } from '../paths/states.js';
import { everyRegime } from '../regimes.js';
import { notFinite } from '../regression/pilot.js';
import { rolloutKernel, startingFrom } from '../rollout.js';
import { decide, type Rule } from '../rule.js';
import type { DualSettings } from '../settings.js';
import type { Work } from '../work.js';
import { sampleEstimate } from './estimate.js';
import { isControlled } from './lower.js';
import { isOneStep, oneStepKernel } from './one-step.js';

export interface DualityGap extends Estimate {
  readonly outerPaths: number;
  readonly innerPaths: number;
  /** The most outer paths that had a choice on any one date. */
  readonly choosing: number;
}

const MOST_ROWS_A_RUN = 2 ** 30;

type Choices = Record<'rewards' | 'next' | 'allowed' | 'chosen' | 'fitted' | 'discount', Float64Array>;

const kernels = /* @__PURE__ */ structureCache<Kernel<keyof Choices, never>>();

export const hasImpulses = (chain: Chain): boolean =>
  chain.problem
    .actions(chain.sceneOf(chain.today(), date()), everyRegime(chain.problem))
    .some(({ moveTo }) => moveTo);

/** Each row's actions by action and regime, and which of them the rule takes. */
function choicesKernel(chain: Chain, rule: Rule): Kernel<keyof Choices, never> {
  const scene = chain.sceneOf(stateInColumns(chain), date());
  const regimes = everyRegime(chain.problem);
  const { actions, pick, value } = decide(chain.problem, rule, scene, regimes);
  const all = (values: readonly Value[]): Value =>
    concat(...values.map((x) => broadcast(toReal(x), regimes.length)));
  return defineKernel({
    outputs: {
      rewards: all(actions.map(({ reward }) => reward)),
      next: all(actions.map(({ next }) => next)),
      allowed: all(actions.map(({ allowed = 1 }) => allowed)),
      chosen: pick([...actions.keys()]),
      fitted: value,
      discount: scene.discount,
    },
  });
}

function pathsWithChoice({ allowed, discount }: Choices, regimes: number): number[] {
  const width = allowed.length / discount.length;
  return [...discount.keys()].filter((path) => {
    for (let regime = 0; regime < regimes; regime++) {
      let count = 0;
      for (let at = regime; at < width; at += regimes) count += allowed[path * width + at];
      if (count > 1) return true;
    }
    return false;
  });
}

/** By path and regime, in today's money: what the best actions and the rule's own make, less V. */
type Surplus = Record<'best' | 'own', Float64Array>;

function surplusOn(choices: Choices, continuation: Float64Array, later: Surplus, isFitted: boolean): Surplus {
  const { rewards, next, allowed, chosen, fitted, discount } = choices;
  const [regimes, width] = [chosen.length / discount.length, rewards.length / discount.length];
  const [best, own] = [new Float64Array(chosen.length), new Float64Array(chosen.length)];
  for (let path = 0; path < discount.length; path++) {
    const after = (values: Float64Array, at: number): number =>
      next[at] < 0 ? 0 : values[path * regimes + next[at]];
    const worth = (at: number): number => discount[path] * (rewards[at] + after(continuation, at));
    for (let regime = 0; regime < regimes; regime++) {
      const [position, first] = [path * regimes + regime, path * width + regime];
      let most = -Infinity;
      for (let at = first; at < (path + 1) * width; at += regimes) {
        if (allowed[at]) most = Math.max(most, worth(at) + after(later.best, at));
      }
      // No path reaches a regime in which nothing is allowed.
      if (most === -Infinity) continue;
      const taken = first + chosen[position] * regimes;
      const value = isFitted ? discount[path] * fitted[position] : worth(taken);
      best[position] = most - value;
      own[position] = worth(taken) + after(later.own, taken) - value;
    }
  }
  return { best, own };
}

export async function dualityGap(
  chain: Chain,
  rule: Rule,
  settings: DualSettings & Record<'outerPaths' | 'innerPaths', number>,
  work: Work,
): Promise<DualityGap> {
  const { regimes, startRegime } = chain.problem;
  const { outerPaths } = settings;
  const innerPaths = Math.max(2 ** Math.ceil(Math.log2(settings.innerPaths)), 64);
  const isFitted = isOneStep(chain, rule, settings);
  if (hasImpulses(chain)) throw new InputError('There is no upper bound for actions that move the state.');
  if (outerPaths * innerPaths > MOST_ROWS_A_RUN) {
    const message = `outerPaths times innerPaths must be at most ${MOST_ROWS_A_RUN}, got ${outerPaths * innerPaths}.`;
    throw new InputError(message, { field: 'outerPaths' });
  }
  const shared = { ...chain.values, ...rule.values, ...seedParameters(work.seed) };
  // Each call carries the rule's weights for all dates, so their arrays are reused.
  const [table, nested] = [
    kernels(`${rule.key} ${chain.key}`, () => choicesKernel(chain, rule)),
    isFitted
      ? oneStepKernel(chain, rule)
      : rolloutKernel(chain, rule, { from: 'states', controlled: isControlled(rule, settings) }),
  ].map((kernel) => repeatedRun<string, string>(kernel, work.options));

  async function continuations(k: number, states: States, paths: readonly number[]): Promise<Float64Array> {
    const values = new Float64Array(outerPaths * regimes);
    if (paths.length === 0 || k === chain.dates - 1) return values;
    const from = startingFrom(rowsOf(states, paths), k, chain.dates - 1 - k, innerPaths);
    const parameters = { ...shared, ...from, ...familyOf('inner', k) };
    const call = { rows: paths.length * innerPaths, groupRows: innerPaths, parameters };
    const { sums } = await nested(call);
    sums.value.forEach((sum, at) => {
      values[paths[Math.floor(at / regimes)] * regimes + (at % regimes)] = sum / innerPaths;
    });
    return values;
  }

  const outer = await simulateStates(chain, { count: outerPaths, use: 'outer' }, work);
  const nothing = new Float64Array(outerPaths * regimes);
  let surplus: Surplus = { best: nothing, own: nothing };
  let choosing = 0;
  for (let k = chain.dates - 1; k >= 0; k--) {
    const call = { rows: outerPaths, parameters: { ...shared, [DATE]: k }, columns: outer[k].columns };
    const choices = (await table(call)).outputs as Choices;
    const withChoice = pathsWithChoice(choices, regimes);
    const paths = isFitted ? [...choices.discount.keys()] : withChoice;
    choosing = Math.max(choosing, withChoice.length);
    surplus = surplusOn(choices, await continuations(k, outer[k], paths), surplus, isFitted);
    work.report((1 - k / chain.dates) ** (isFitted ? 1 : 2));
  }
  const gaps = surplus.best.map((best, position) => best - surplus.own[position]);
  const gap = sampleEstimate(gaps.filter((_, position) => position % regimes === startRegime));
  if (!Number.isFinite(gap.value)) throw notFinite('A reward');
  return { ...gap, outerPaths, innerPaths, choosing };
}
