// What a rule earns on paths that it has never seen. No rule earns more than the true value.
import { estimateWork, run, seedParameters, type Call, type Kernel, type Runtime } from '@kolmo/kernel';
import type { Estimate } from '@kolmo/pricing/engine';
import { type Chain, familyOf, type Use } from '../paths/chain.js';
import { notFinite } from '../regression/pilot.js';
import { rolloutKernel } from '../rollout.js';
import type { Rule } from '../rule.js';
import type { LowerSettings } from '../settings.js';
import type { Work } from '../work.js';
import { estimateFrom } from './estimate.js';

export interface LowerBound extends Estimate {
  readonly paths: number;
  readonly runtime: Runtime;
}

/** Without `paths`, enough are taken for a standard error of this share of the value, within the limits below. */
const AIM = 2e-4;
const FIRST_PATHS = 2 ** 15;
const FEWEST_PATHS = 2 ** 11;
const MOST_PATHS = 2 ** 22;
const MOST_OPERATIONS = 4e10;

export const isControlled = (rule: Rule, { controlVariates = true }: LowerSettings): boolean =>
  controlVariates && !!rule.continuation && !!rule.isEverywhere;

/** The run that sums `value` and `squares` over paths from today. */
export function earningsRun(
  chain: Chain,
  rule: Rule,
  settings: LowerSettings & { readonly seed: number; readonly use?: Use },
): [Kernel<string, string>, Call] {
  const { paths = 1, seed, use = 'lower' } = settings;
  const kernel = rolloutKernel(chain, rule, { from: 'today', controlled: isControlled(rule, settings) });
  const parameters = { ...chain.values, ...rule.values, ...seedParameters(seed), ...familyOf(use) };
  return [kernel, { rows: paths, parameters }];
}

/** About how many operations one path takes from today to the last date. */
export const pathWork = (chain: Chain, rule: Rule, settings: LowerSettings): number =>
  estimateWork(...earningsRun(chain, rule, { ...settings, paths: 1, seed: 0 }));

export async function valueOfRule(
  chain: Chain,
  rule: Rule,
  settings: LowerSettings & { readonly use?: Use },
  work: Work,
): Promise<LowerBound> {
  const [kernel, call] = earningsRun(chain, rule, { ...settings, seed: work.seed });
  let [count, sum, squares] = [0, 0, 0];
  const upTo = async (paths: number, onProgress?: Work['report']): Promise<LowerBound> => {
    const more = { ...call, firstRow: count, rows: paths - count };
    const { sums, runtime } = await run(kernel, more, { ...work.options, onProgress });
    if (!Number.isFinite(sums.squares[0])) throw notFinite('A reward');
    [count, sum, squares] = [paths, sum + sums.value[0], squares + sums.squares[0]];
    return { ...estimateFrom(count, sum, squares), paths, runtime };
  };
  if (settings.paths !== undefined) return upTo(settings.paths, work.report);

  const affordable = MOST_OPERATIONS / pathWork(chain, rule, settings);
  const most = Math.ceil(Math.max(Math.min(affordable, MOST_PATHS) / FEWEST_PATHS, 1)) * FEWEST_PATHS;
  const first = await upTo(Math.min(FIRST_PATHS, most));
  // A sample of zeros may have missed a rare payoff.
  const shortfall = first.value === 0 ? Infinity : (first.standardError / (AIM * first.value)) ** 2;
  const wanted = Math.min(Math.ceil(shortfall) * count, most);
  return wanted > count ? upTo(wanted, work.report) : first;
}
