// Curves as users write them, and their way to a `ZeroCurve`.
import { quote } from '@kolmo/kernel/messages';
import * as z from 'zod';
import { type Interpolation, INTERPOLATIONS, type Rate, type ZeroCurve } from './curves.js';
import { type Clock, type Time, timeSchema } from './dates/clock.js';
import { type DayCount, dayCountSchema } from './dates/day-counts.js';
import { below, Refusal } from './refusal.js';

const PERIODS_PER_YEAR = { annual: 1, semiannual: 2, quarterly: 4, monthly: 12 };
const COMPOUNDINGS = ['continuous', 'simple', 'annual', 'semiannual', 'quarterly', 'monthly'] as const;

export type Compounding = (typeof COMPOUNDINGS)[number];

/** Give either `rates` or `discountFactors`. */
export interface CurveInput {
  readonly times: readonly Time[];
  /** Zero rates, as decimals. */
  readonly rates?: readonly number[] | undefined;
  readonly discountFactors?: readonly number[] | undefined;
  /** By default `linear` for rates and `log-linear` for discount factors. */
  readonly interpolation?: Interpolation | undefined;
  /** How `rates` are quoted. `continuous` by default. */
  readonly compounding?: Compounding | undefined;
  /** How `rates` are quoted. The market's by default. */
  readonly dayCount?: DayCount | undefined;
}

export type RateInput = number | CurveInput;

type Range = readonly [lowest: number, highest: number];

/** Rates outside these ranges are taken for percentages typed as decimals, and refused. */
export const RATE_RANGE = [-0.25, 1] as const;
// A yield also stands for borrowing costs and futures premiums, so it can be far below zero.
const YIELD_RANGE = [-1, 1] as const;
// Spot and a forward that are quoted minutes apart imply a huge yield over a day, which moves little.
const HARMLESS_CARRY = 0.15;
const MOST_NODES = 20_000;

function isWithin([lowest, highest]: Range, value: number): boolean {
  return value > lowest && value < highest;
}

export function isPlausibleYield(value: number, time: number): boolean {
  return isWithin(YIELD_RANGE, value) || (time > 0 && Math.abs(value * time) < HARMLESS_CARRY);
}

const KINDS = {
  rate: { range: RATE_RANGE, isPlausible: (value: number) => isWithin(RATE_RANGE, value) },
  yield: { range: YIELD_RANGE, isPlausible: isPlausibleYield },
};

function outOfRange([lowest, highest]: Range, value: number): string {
  const asDecimal = Number((value / 100).toPrecision(12));
  return `must be a decimal between ${lowest} and ${highest}, got ${value}. If that is a percentage, write ${asDecimal}`;
}

function flatSchema(range: Range): z.ZodNumber {
  return z
    .number()
    .refine((value) => isWithin(range, value), { error: ({ input }) => outOfRange(range, Number(input)) });
}

export const flatRateSchema = flatSchema(RATE_RANGE);
export const flatYieldSchema = flatSchema(YIELD_RANGE);

/** Checks the shape. `resolveRate` checks the values, once the times are known. */
export const curveInputSchema: z.ZodType<CurveInput> = z.strictObject({
  times: z.array(timeSchema).min(1).max(MOST_NODES),
  rates: z.array(z.number()).min(1).optional(),
  discountFactors: z.array(z.number().positive()).min(1).optional(),
  interpolation: z.enum(INTERPOLATIONS).optional(),
  compounding: z.enum(COMPOUNDINGS).optional(),
  dayCount: dayCountSchema.optional(),
});

function refuse(path: (string | number)[], message: string): never {
  return below(path, () => {
    throw new Refusal(message);
  });
}

function continuousRate(rate: number, years: number, compounding: Compounding): number {
  if (compounding === 'continuous') return rate;
  const period = compounding === 'simple' ? years : 1 / PERIODS_PER_YEAR[compounding];
  return period === 0 ? rate : Math.log1p(rate * period) / period;
}

export function resolveRate(input: RateInput, clock: Clock, kind: keyof typeof KINDS): Rate {
  if (typeof input === 'number') return input;
  const { rates, discountFactors, compounding = 'continuous', dayCount } = input;
  const values = rates ?? discountFactors;
  if (!values) refuse(['rates'], 'is missing: a curve needs rates or discountFactors');
  if (rates && discountFactors) refuse([], 'must have rates or discountFactors, but got both');
  for (const quoting of ['compounding', 'dayCount'] as const) {
    if (input[quoting] && !rates) refuse([quoting], 'must be left out, since it says how rates are quoted');
  }
  if (dayCount && clock.today === undefined) refuse(['dayCount'], 'needs market.date to count from');
  const [key, noun] = rates ? ['rates', 'rate'] : ['discountFactors', 'discount factor'];
  if (values.length !== input.times.length) {
    refuse([key], `must have one ${noun} for each of the ${input.times.length} times, got ${values.length}`);
  }
  const { range, isPlausible } = KINDS[kind];
  const curve = { times: [] as number[], rates: [] as number[] };
  let previous = -Infinity;
  for (const [i, written] of input.times.entries()) {
    const time = below(['times', i], () => clock.toNode(written));
    if (time <= previous) {
      const before = quote(input.times[i - 1]);
      refuse(['times', i], `must be later than the time before it (${before}), got ${quote(written)}`);
    }
    previous = time;
    const value = values[i];
    let rate = -Math.log(value) / time;
    if (rates) {
      if (!isPlausible(value, time)) refuse([key, i], outOfRange(range, value));
      if (dayCount && time > 0 && typeof written === 'number') {
        refuse(['times', i], `must be a date or a tenor when the curve has a dayCount, got ${written}`);
      }
      const quoted = dayCount ? below(['times', i], () => clock.toNode(written, dayCount)) : time;
      rate = continuousRate(value, quoted, compounding) * (time > 0 ? quoted / time : 1);
    } else if (time === 0) {
      if (value !== 1) refuse([key, i], `must be 1 for today, got ${value}`);
      continue;
    }
    if (!isPlausible(rate, time)) {
      refuse(
        [key, i],
        `must imply a rate between ${range.join(' and ')}, got ${value}, which implies ${rate.toPrecision(3)}`,
      );
    }
    curve.times.push(time);
    curve.rates.push(rate);
  }
  if (curve.times.length === 0) refuse(['times'], 'must have a time after today');
  const interpolation = input.interpolation ?? (rates ? undefined : 'log-linear');
  return { ...curve, ...(interpolation && { interpolation }) } satisfies ZeroCurve;
}
