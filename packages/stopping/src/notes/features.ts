import { exp, log, mean, mul, smallest, sub, type Expr } from '@kolmo/kernel';
import { payoffFeatures } from '../options/payoff-features.js';
import type { Feature, Named } from '../problem.js';

/** How fast an asset stops mattering as it rises above the worst: by a factor e for each 8% of its initial level. */
const SHARPNESS = 12;

/** The worst performances, a soft minimum that stands for all the assets near them, and the note's memory. */
export function noteFeatures(performances: Expr, variables: Named, traits: readonly Expr[]): Feature[] {
  const { alive: _, owed: __, paid: ___, ...states } = variables;
  const worst = smallest(performances);
  const crowding = log(mean(exp(mul(SHARPNESS, sub(worst, performances)))));
  return [
    ...payoffFeatures(worst, states, traits),
    ...(performances.length ? [{ value: sub(worst, mul(crowding, 1 / SHARPNESS)) }] : []),
  ];
}
