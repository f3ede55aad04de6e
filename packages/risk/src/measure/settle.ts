// From the worst scenarios to the figures: reprices the tail, and splits both figures among the trades.
import { mean, totalOf } from '@kolmo/math';
import type { Position } from '../revalue/position.js';
import type { Calls, Revaluation } from '../revalue/revaluation.js';
import type { Figures, Interval, Tail } from './figures.js';
import { Repricing, type RepricingSettings, type View } from './repricing.js';
import type { Kept } from './worst.js';

export interface SurrogateError extends Figures {
  /** The figures by stand-ins alone, before any scenario was repriced. */
  readonly beforeRepricing: Figures;
  readonly repricedScenarios: number;
  /** The standard error of the simulated prices in those scenarios, added up over the trades as if independent. */
  readonly ofPricers: number;
  /** Whether every scenario that could be in the tail was repriced. */
  readonly isTailExact: boolean;
  /** Whether both errors are within the tolerance. */
  readonly converged: boolean;
}

export interface Settled extends Figures {
  /** 95% intervals: the error of sampling the scenarios, and `surrogateError` on top. An end may be Infinity. */
  readonly intervals: Figures<Interval>;
  /** How far each figure may be from that of a full revaluation of the same scenarios, 19 times in 20. */
  readonly surrogateError: SurrogateError;
  /** The worst scenarios, numbered from 0. */
  readonly worst: readonly { readonly scenario: number; readonly loss: number; readonly isExact: boolean }[];
}

export interface Settling {
  readonly revaluation: Revaluation;
  readonly kept: Kept;
  readonly tail: Tail;
  /** Today's value of each trade, with its quantity. */
  readonly today: ReadonlyMap<Position, number>;
  readonly calls: Calls;
  readonly repricing: RepricingSettings;
  /** The shocks of some of the kept scenarios. */
  shocksOf(rows: readonly number[]): Promise<Float64Array>;
  onProgress(fraction: number): void;
}

const WORST_LISTED = 10;
const ROWS_AT_ONCE = 4096;

/** Gives nothing if a trade fails on the way. */
export async function settle(
  settling: Settling,
): Promise<(Settled & { contributions: Map<Position, Figures> }) | undefined> {
  const { revaluation, kept, tail, today, calls } = settling;
  const learned = revaluation.plans
    .filter(({ method, position }) => method === 'stand-in' || (method === 'surrogate' && position.hasPricer))
    .map(({ position }) => position);
  const design = new Repricing(
    kept.losses,
    tail,
    totalOf(learned, ({ cost }) => cost),
    settling.repricing,
  );
  /** For each learned trade, its share of each repriced scenario's error. */
  const errors = new Map(learned.map((position) => [position, [] as number[]]));
  const repriced: number[] = [];
  const noises = new Map<number, number>();

  for (let chosen = design.next(); chosen.length > 0; chosen = design.next()) {
    for (let start = 0; start < chosen.length; start += ROWS_AT_ONCE) {
      const rows = chosen.slice(start, start + ROWS_AT_ONCE);
      const [shocks, offset] = [await settling.shocksOf(rows), repriced.length];
      await revaluation.each(
        shocks,
        (position, values) => values.forEach((value) => errors.get(position)!.push(value)),
        { only: new Set(learned), calls },
      );
      const subtract = (position: Position, values: Float64Array): void =>
        values.forEach((value, k) => (errors.get(position)![offset + k] -= value));
      await revaluation.exactly(learned, shocks, subtract, { calls, noises, isKept: true });
      design.noise = Math.sqrt(totalOf(learned, ({ index }) => (noises.get(index) ?? 0) ** 2));
      if (revaluation.failures.size > 0) return undefined;
      rows.forEach((row, k) =>
        design.errors.set(
          row,
          totalOf(learned, (position) => errors.get(position)![offset + k]),
        ),
      );
      repriced.push(...rows);
      settling.onProgress(repriced.length / (repriced.length + 2 * chosen.length));
    }
  }

  const places = new Map(repriced.map((row, k) => [row, k]));
  const [edge, beyond] = [design.view('valueAtRisk'), design.view('expectedShortfall')];
  const weightsBy = ({ order }: View, weights: Float64Array): Map<number, number> =>
    new Map(
      Array.from(weights, (weight, rank) => [order[rank], weight] as const).filter(
        ([, weight]) => weight > 0,
      ),
    );
  const splits = [
    { view: edge, weights: weightsBy(edge, tail.weightsAround(edge.ranked)) },
    {
      view: beyond,
      weights: weightsBy(
        beyond,
        beyond.ranked.map((_, rank) => tail.weightAt(rank)),
      ),
    },
  ];
  const sums = new Map([...today.keys()].map((position) => [position, [0, 0]]));
  const weighted = [...new Set(splits.flatMap(({ weights }) => [...weights.keys()]))];
  for (let start = 0; start < weighted.length; start += ROWS_AT_ONCE) {
    const rows = weighted.slice(start, start + ROWS_AT_ONCE);
    const [first, second] = splits.map(({ weights }) =>
      Float64Array.from(rows, (row) => weights.get(row) ?? 0),
    );
    await revaluation.each(
      await settling.shocksOf(rows),
      (position, values, firstRow) => {
        const [sum, value] = [sums.get(position)!, today.get(position)!];
        for (let k = 0; k < values.length; k++) {
          sum[0] += first[firstRow + k] * (value - values[k]);
          sum[1] += second[firstRow + k] * (value - values[k]);
        }
      },
      { calls },
    );
  }
  if (revaluation.failures.size > 0) return undefined;
  splits.forEach(({ view: { sample }, weights }, i) => {
    const exact = repriced.map((row) => weights.get(row) ?? 0);
    const rest = 1 - totalOf(exact, (weight) => weight);
    for (const [position, own] of errors) {
      const bias = sample.length > 0 ? mean(sample.map((row) => own[places.get(row)!])) : 0;
      sums.get(position)![i] += exact.reduce((sum, weight, k) => sum + weight * own[k], rest * bias);
    }
  });

  const { figures, error } = design;
  const widened = ([lower, upper]: Interval, by: number): Interval => [lower - by, upper + by];
  return {
    ...figures,
    intervals: {
      valueAtRisk: widened(tail.intervals(edge.ranked).valueAtRisk, error.valueAtRisk),
      expectedShortfall: widened(tail.intervals(beyond.ranked).expectedShortfall, error.expectedShortfall),
    },
    surrogateError: {
      ...error,
      beforeRepricing: tail.figures(kept.losses),
      repricedScenarios: repriced.length,
      ofPricers: design.noise,
      isTailExact: design.isTailExact,
      converged: design.meetsTolerance,
    },
    worst: beyond.order.slice(0, WORST_LISTED).map((row, rank) => ({
      scenario: kept.numbers[row],
      loss: beyond.ranked[rank],
      isExact: learned.length === 0 || places.has(row),
    })),
    contributions: new Map(
      [...sums].map(([position, [valueAtRisk, expectedShortfall]]) => [
        position,
        { valueAtRisk, expectedShortfall },
      ]),
    ),
  };
}
