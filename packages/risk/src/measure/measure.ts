// The risk of some planned trades in the scenarios of a source.
import { rowsAt, totalOf } from '@kolmo/math';
import type { Measures, PricerCalls } from '../result.js';
import type { Plan } from '../revalue/plan.js';
import type { Position } from '../revalue/position.js';
import { type Calls, decode, type Revaluation } from '../revalue/revaluation.js';
import type { RepricingSettings } from './repricing.js';
import { settle } from './settle.js';
import { sweep, type Sweep } from './sweep.js';

export type Stage = 'scenarios' | 'learning' | 'revaluation' | 'tail';

export interface Measuring extends Pick<Sweep, 'source' | 'tail' | 'checkpoint'> {
  /** Today's value of one unit. */
  readonly prices: ReadonlyMap<Position, number>;
  readonly repricing: RepricingSettings;
  progress(stage: Stage): (fraction: number) => void;
}

function callsOf(plans: readonly Plan[], inSweep: Float64Array, inTail: Calls, count: number): PricerCalls {
  const tailCalls = ({ position }: Plan): number => inTail.get(position.index) ?? 0;
  const learned = plans.filter(({ method }) => method === 'stand-in' || method === 'surrogate');
  const spent = totalOf(learned, (plan) => plan.position.cost * (plan.labels + tailCalls(plan)));
  const priced = ({ method, position }: Plan): boolean => method !== 'formula' && position.hasPricer;
  return {
    training: totalOf(plans, ({ labels }) => labels),
    scenarios: inSweep.reduce((a, b) => a + b, 0),
    tail: totalOf(plans, tailCalls),
    fullRevaluation: count * plans.filter(priced).length,
    breakEvenScenarios:
      spent > 0 ? Math.ceil(spent / totalOf(learned.filter(priced), ({ position }) => position.cost)) : null,
  };
}

/** Gives nothing if a trade fails, which is then among the failures of `revaluation`. */
export async function measure(revaluation: Revaluation, measuring: Measuring): Promise<Measures | undefined> {
  const { source, tail, prices, repricing } = measuring;
  const { plans, pricers } = revaluation;
  const today = new Map(plans.map(({ position }) => [position, position.quantity * prices.get(position)!]));
  const presentValue = totalOf([...today.values()], (value) => value);
  const kept = await sweep(revaluation, {
    ...measuring,
    presentValue,
    onProgress: measuring.progress('revaluation'),
  });
  if (revaluation.failures.size > 0) return undefined;

  const { coding } = source;
  const calls: Calls = new Map();
  const shocksOf = (rows: readonly number[]): Promise<Float64Array> =>
    decode(coding, rowsAt(kept.codes, coding.width, rows), pricers.options);
  const onProgress = measuring.progress('tail');
  onProgress(0);
  const settled = await settle({ revaluation, kept, tail, today, calls, repricing, shocksOf, onProgress });
  if (!settled) return undefined;
  onProgress(1);
  return {
    ...settled,
    presentValue,
    contributions: plans.map(({ position, method, labels, error }, k) => ({
      id: position.trade.id,
      trade: position.index,
      presentValue: today.get(position)!,
      ...settled.contributions.get(position)!,
      method,
      pricerCalls: labels + kept.calls[k] + (calls.get(position.index) ?? 0),
      ...(error !== undefined && { standInError: Math.abs(position.quantity) * error }),
    })),
    pricerCalls: callsOf(plans, kept.calls, calls, tail.count),
    sampledLosses: kept.sample,
  };
}
