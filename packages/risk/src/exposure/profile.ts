// From the values on each date to a counterparty's profile and its adjustments for default.
import { addMultiple, deviationOf, mean, totalOf } from '@kolmo/math';
import type { Tail } from '../measure/figures.js';
import type { ExpectedLoss } from './credit.js';
import type { Period } from './periods.js';
import type { Adjustment, CounterpartyExposure, PathValues, ProfilePoint } from './types.js';

const FIRST_YEAR = 1;

const standardErrorOf = (values: Float64Array): number => deviationOf(values) / Math.sqrt(values.length - 1);

/** Adds up each path's discounted losses, since dates on one path are far from independent. */
export class Losses {
  readonly #byPath: Float64Array;
  #standInError = 0;

  constructor(paths: number) {
    this.#byPath = new Float64Array(paths);
  }

  add(share: number, discounted: Float64Array, error: number): void {
    addMultiple(this.#byPath, share, discounted);
    this.#standInError += share * error;
  }

  include(other: Losses): this {
    this.add(1, other.#byPath, other.#standInError);
    return this;
  }

  get adjustment(): Adjustment {
    return {
      value: mean(this.#byPath),
      standardError: standardErrorOf(this.#byPath),
      standInError: this.#standInError,
    };
  }
}

export type Side = 'cva' | 'dva';

/** What is owed on each path to either side. */
function sidesOf(values: Float64Array, discounts?: Float64Array): Record<Side, Float64Array> {
  const [cva, dva] = [new Float64Array(values.length), new Float64Array(values.length)];
  for (let path = 0; path < values.length; path++) {
    const value = discounts ? values[path] * discounts[path] : values[path];
    cva[path] = Math.max(value, 0);
    dva[path] = Math.max(-value, 0);
  }
  return { cva, dva };
}

export class Profile {
  readonly losses: Partial<Record<Side, Losses>> = {};
  readonly #points: (ProfilePoint & { readonly period?: Period | undefined })[] = [];
  #presentValue = 0;

  constructor(
    private readonly tail: Tail,
    private readonly expected: Readonly<Record<Side, ExpectedLoss | undefined>>,
  ) {
    for (const side of ['cva', 'dva'] as const)
      if (expected[side]) this.losses[side] = new Losses(tail.count);
  }

  /** `period` is the one whose middle this date is, if any. */
  add(
    time: number,
    { values, error }: PathValues,
    discounts: Float64Array,
    period: Period | undefined,
  ): void {
    if (time === 0) this.#presentValue = values[0];
    const [owed, discounted] = [sidesOf(values), sidesOf(values, discounts)];
    for (const side of period ? (['cva', 'dva'] as const) : [])
      this.losses[side]?.add(this.expected[side]!(period!), discounted[side], error * mean(discounts));
    const ranked = owed.cva.toSorted().reverse();
    this.#points.push({
      time,
      expectedExposure: mean(owed.cva),
      standardError: standardErrorOf(owed.cva),
      discountedExposure: mean(discounted.cva),
      expectedNegativeExposure: mean(owed.dva),
      potentialExposure: this.tail.figures(ranked).valueAtRisk,
      potentialInterval: this.tail.intervals(ranked).valueAtRisk,
      standInError: error,
      period,
    });
  }

  /** `times` picks the dates of the profile. */
  figures(maturity: number, times: readonly number[] | undefined): Omit<CounterpartyExposure, 'name'> {
    const points = this.#points;
    let highest = 0;
    const effective = points.map(({ expectedExposure }) => (highest = Math.max(highest, expectedExposure)));
    const meanUntil = (end: number, exposures: readonly number[]): number => {
      const lengthOf = (period?: Period): number =>
        period ? Math.max(Math.min(period.end, end) - period.start, 0) : 0;
      return end > 0
        ? totalOf([...points.entries()], ([k, { period }]) => lengthOf(period) * exposures[k]) / end
        : exposures[0];
    };
    const peak = points.reduce((best, point) =>
      point.potentialExposure > best.potentialExposure ? point : best,
    );
    return {
      presentValue: this.#presentValue,
      ...Object.fromEntries(Object.entries(this.losses).map(([side, losses]) => [side, losses.adjustment])),
      expectedPositiveExposure: meanUntil(
        maturity,
        points.map(({ expectedExposure }) => expectedExposure),
      ),
      effectivePositiveExposure: meanUntil(Math.min(FIRST_YEAR, maturity), effective),
      peak: {
        time: peak.time,
        potentialExposure: peak.potentialExposure,
        potentialInterval: peak.potentialInterval,
      },
      profile: points
        .filter(({ time }) => (times ? times.includes(time) : time < maturity || time === 0))
        .map(({ period: _, ...point }) => point),
    };
  }
}
