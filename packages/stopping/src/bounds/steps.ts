// The bounds are those of the simulated model, so a scheme's bias is in neither. This looks for it.
import { stepCount } from '@kolmo/sde/engine';
import { Chain } from '../paths/chain.js';
import type { Rule } from '../rule.js';
import type { LowerSettings } from '../settings.js';
import type { Work } from '../work.js';
import { type LowerBound, valueOfRule } from './lower.js';

const CLEAR = 3;

export const withMoreSteps = ({ problem, grid }: Chain, times: number): Chain =>
  new Chain({ ...problem, steps: times * stepCount(grid) });

/** How much more the rule earns with twice the steps, or 0 if that is within the noise. */
export async function stepEffect(
  chain: Chain,
  rule: Rule,
  earned: LowerBound,
  settings: LowerSettings,
  work: Work,
): Promise<number> {
  if (chain.problem.process.exact) return 0;
  const trial = { ...settings, paths: Math.ceil(earned.paths / 4) + 1, use: 'selection' } as const;
  const finer = await valueOfRule(withMoreSteps(chain, 2), rule, trial, work);
  const change = finer.value - earned.value;
  const noise = Math.hypot(finer.standardError, earned.standardError) + 1e-9 * Math.abs(earned.value);
  return Math.abs(change) > CLEAR * noise ? change : 0;
}
