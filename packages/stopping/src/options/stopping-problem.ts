// Plain optimal stopping: one regime, and a choice between holding on and taking a reward.
import { le, max, not, parameter, type Expr } from '@kolmo/kernel';
import type { Process } from '@kolmo/sde/engine';
import { type DecisionProblem, ENDED, type Scene } from '../problem.js';
import { payoffFeatures } from './payoff-features.js';

export interface StoppingTerms extends Pick<
  DecisionProblem,
  'key' | 'process' | 'times' | 'steps' | 'memory' | 'features' | 'names' | 'sense' | 'isContinuous' | 'under'
> {
  readonly values?: DecisionProblem['values'] | undefined;
  /** Paid on stopping, in that date's money. */
  reward(scene: Scene): Expr;
  /** The reward of the last date must be taken, even if it is negative. By default the right may lapse. */
  readonly mustStop?: boolean | undefined;
}

/** The kernel parameters that differ from one asset to another. */
export function traitsOf({ equations, market }: Process): Expr[] {
  const lists = Object.entries(equations.parameters ?? {}).map(
    ([name, value]) => [`model.${name}`, value] as const,
  );
  return [...lists, ['dividendYield', market.dividendYield] as const].flatMap(([name, list]) =>
    Array.isArray(list) && list.every((x) => typeof x === 'number') && new Set(list).size > 1
      ? [parameter(name, list.length)]
      : [],
  );
}

export function stoppingProblem({ reward, mustStop = false, ...terms }: StoppingTerms): DecisionProblem {
  const traits = traitsOf(terms.process);
  // A reward that is NaN counts as worth taking, so that it shows in the result.
  const isPositive = (scene: Scene): Expr => not(le(reward(scene), 0));
  return {
    features: (scene) => payoffFeatures(reward(scene), scene.variables, traits),
    ...terms,
    key: `stopping ${mustStop} ${traits.map(({ name }) => name).join()} ${terms.key}`,
    values: terms.values ?? {},
    regimes: 1,
    startRegime: 0,
    actions: (scene) => [
      { name: 'hold', reward: 0, next: 0, allowed: mustStop ? not(scene.isLast) : undefined },
      {
        name: 'exercise',
        reward: reward(scene),
        next: ENDED,
        allowed: mustStop ? undefined : isPositive(scene),
      },
    ],
    ...(!mustStop && { hasChoice: isPositive }),
    baseline: (scene) => (mustStop ? reward(scene) : max(reward(scene), 0)),
    names: (scene) => ({ payoff: reward(scene), ...terms.names?.(scene) }),
  };
}
