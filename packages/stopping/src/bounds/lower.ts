// What a rule earns on paths that it has never seen. No rule earns more than the true value.
import { run, seedParameters, type Runtime } from '@kolmo/kernel';
import { type Chain, familyOf } from '../paths/chain.js';
import { notFinite } from '../regression/pilot.js';
import { rolloutKernel } from '../rollout.js';
import type { Rule } from '../rule.js';
import type { Work } from '../work.js';
import { type Estimate, estimateOf } from './estimate.js';

export interface LowerSettings {
  readonly paths?: number | undefined;
  /** By default true if the rule knows its value everywhere. */
  readonly controlVariates?: boolean | undefined;
}

export interface LowerBound extends Estimate {
  readonly paths: number;
  readonly runtime: Runtime;
}

export const DEFAULT_PATHS = 200_000;

export const isControlled = (rule: Rule, { controlVariates = true }: LowerSettings): boolean =>
  controlVariates && !!rule.continuation && !!rule.isEverywhere;

export async function valueOfRule(
  chain: Chain,
  rule: Rule,
  settings: LowerSettings,
  work: Work,
): Promise<LowerBound> {
  const { paths = DEFAULT_PATHS } = settings;
  const kernel = rolloutKernel(chain, rule, { from: 'today', controlled: isControlled(rule, settings) });
  const parameters = { ...chain.values, ...rule.values, ...seedParameters(work.seed), ...familyOf('lower') };
  const { sums, runtime } = await run(
    kernel,
    { rows: paths, parameters },
    { ...work.options, onProgress: work.report },
  );
  if (!Number.isFinite(sums.squares[0])) throw notFinite('A reward');
  return { ...estimateOf(paths, sums.value[0], sums.squares[0]), paths, runtime };
}
