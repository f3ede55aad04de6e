// Decides how each trade is valued, from counts and stated costs and never from a clock, and learns the stand-ins.
import type { Surrogate } from '@kolmo/surrogates';
import { type Labeller, learnStandIn } from '../stand-in/learn.js';
import type { Entry } from './book.js';
import type { Position } from './position.js';
import type { Pricers } from './pricers.js';

/** By a compiled formula, by the real pricer in every scenario, by a learned stand-in or by the trade's own surrogate. */
export type Method = 'formula' | 'pricer' | 'stand-in' | 'surrogate';

/** What the scenarios look like. Each array has an entry for each factor, and `sample` a row of them for each scenario. */
export interface Extent {
  readonly count: number;
  readonly low: ArrayLike<number>;
  readonly high: ArrayLike<number>;
  readonly sample: Float64Array;
}

export interface PlanSettings {
  /** Years from today. */
  readonly time: number;
  /** The error that a stand-in aims for, as a share of how much its trade's value varies. Default 0.001. */
  readonly standInTolerance?: number | undefined;
  /** Uses neither stand-ins nor surrogates, where there is a pricer. */
  readonly fullRevaluation?: boolean | undefined;
}

export interface Plan extends Entry {
  readonly method: Method;
  /** Calls to the real pricer, for learning. */
  readonly labels: number;
  /** Of a stand-in: its error for one unit, on points that it did not learn from. */
  readonly error?: number;
  readonly converged?: boolean;
  readonly fault?: string | undefined;
}

/** A stand-in takes about this many labels for each factor, so it saves nothing on fewer scenarios. */
const LABELS_FOR_A_FACTOR = 48;
/** Seconds of a trade's pricer: too few to be worth saving, and few enough to spend if its stand-in is poor. */
const SECONDS = { negligible: 0.02, affordable: 2, ofLabels: 10 };
const LABELS = { least: 256, most: 2048 };
/** The scenarios, for each label of a piece, that repay cutting it once and twice. */
const HALVINGS = [8, 16];

function surrogateFormula(surrogate: Surrogate): Entry['formula'] {
  const { parameters, predict } = surrogate.toGraph();
  return {
    key: Object.keys(parameters).join(),
    parameters,
    price: (names) => predict(Object.fromEntries(surrogate.inputs.map((name) => [name, names[name]]))),
  };
}

export async function planOf(
  position: Position,
  pricers: Pricers,
  { count, low, high, sample }: Extent,
  { time, standInTolerance = 1e-3, fullRevaluation }: PlanSettings,
): Promise<Plan> {
  const { trade, factors, cost } = position;
  const formula = trade.formula?.(time);
  if (formula) return { position, method: 'formula', labels: 0, formula };
  if (trade.surrogate && !(fullRevaluation && position.hasPricer))
    return { position, method: 'surrogate', labels: 0, formula: surrogateFormula(trade.surrogate) };

  // A factor with one shock in all scenarios is no axis to learn along.
  if (factors.every((factor) => low[factor] === high[factor])) {
    const shocks = factors.map((factor) => Float64Array.of(low[factor]));
    const { values, fault } = await pricers.remembered(position, shocks, 1, time);
    const constant = {
      key: 'constant',
      terms: { constant: values[0] },
      price: (names) => names.constant,
    } satisfies Entry['formula'];
    return { position, method: 'formula', labels: 1, formula: constant, fault };
  }
  const seconds = count * cost;
  if (fullRevaluation || count <= LABELS_FOR_A_FACTOR * factors.length || seconds <= SECONDS.negligible)
    return { position, method: 'pricer', labels: 0 };

  const rows = Array.from({ length: sample.length / low.length }, (_, row) => row);
  const axes = position.pick(sample, low.length, rows).map((points, axis) => {
    const [from, to] = [low[factors[axis]], high[factors[axis]]];
    return {
      low: from,
      high: to > from ? to : from + 1e-6,
      breaks: position.breaksOn(axis, time),
      sample: points,
    };
  });
  let labels = 0;
  const faults: string[] = [];
  const label: Labeller = async (points) => {
    labels += points[0].length;
    const prices = await pricers.remembered(position, points, points[0].length, time);
    if (prices.fault) faults.push(prices.fault);
    return prices;
  };
  const affordable = Math.min(Math.max(SECONDS.ofLabels / cost, LABELS.least), LABELS.most);
  const mostLabels = Math.min(affordable, count / 2);
  const isCheap = seconds <= SECONDS.affordable;
  const { pieces, error, converged, isWhole } = await learnStandIn(label, axes, {
    tolerance: standInTolerance,
    mostLabels,
    halvings: isCheap ? 0 : HALVINGS.filter((least) => count >= least * mostLabels).length,
  });
  if (!converged && isCheap) return { position, method: 'pricer', labels };
  const fault = isWhole
    ? undefined
    : `It has no price within the range of the scenarios. ${faults.sort()[0]}`;
  return { position, method: 'stand-in', labels, pieces, error, converged, fault };
}
