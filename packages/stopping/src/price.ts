// Prices a product with early exercise or other decisions by regression.
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { type MarketInput, validate } from '@kolmo/market';
import type { GreekChoice, ProductInput, RateDetails } from '@kolmo/pricing';
import { greekChoiceSchema, marketNotes } from '@kolmo/pricing/engine';
import type { Model, SchemeName, ShortRateModel } from '@kolmo/sde';
import { settingFields, stepCount } from '@kolmo/sde/engine';
import * as z from 'zod';
import { type PolicyGreeks, policyGreeks } from './greeks.js';
import { callableNoteProblem } from './notes/callable-note.js';
import { atAnyTime, greeksAtAnyTime } from './options/any-time.js';
import { defaultExerciseDates, optionProblem, type Trade } from './options/option.js';
import { Chain } from './paths/chain.js';
import { defaultSteps, MOST_DATES } from './paths/dates.js';
import type { DecisionProblem } from './problem.js';
import { bermudanSwaptionProblem, swaptionAfter } from './rates/bermudan-swaption.js';
import { solveFields, type SolveSettings, workFields } from './settings.js';
import type { Solution } from './solution.js';
import { solveDecisions } from './solve.js';
import { swingProblem } from './swing/swing.js';
import type { WorkOptions } from './work.js';

/** Each product's problem, by its type. */
export const PRODUCTS: Readonly<Record<string, (trade: Trade) => DecisionProblem>> = {
  american: optionProblem,
  bermudan: optionProblem,
  swing: swingProblem,
  'bermudan-swaption': bermudanSwaptionProblem,
  'callable-note': callableNoteProblem,
};

export interface RegressionMethod extends SolveSettings, Pick<Trade, 'steps' | 'scheme' | 'exerciseDates'> {
  readonly type?: 'regression' | undefined;
  readonly seed?: number | undefined;
}

export interface RegressionRequest extends WorkOptions {
  readonly model: Model | ShortRateModel;
  readonly market?: MarketInput | undefined;
  readonly product: ProductInput | { readonly type: string; readonly [term: string]: unknown };
  readonly method?: RegressionMethod | undefined;
  /** `true` for all of them, or a list. None by default. */
  readonly greeks?: GreekChoice | undefined;
}

export interface RegressionResult extends Solution, RateDetails, Partial<Omit<PolicyGreeks, 'notes'>> {
  readonly method: 'regression';
  readonly exerciseDates: number;
  readonly steps: number;
  readonly scheme: SchemeName;
}

export const regressionSchema = z.strictObject({
  type: z.literal('regression').optional(),
  ...solveFields,
  steps: settingFields.steps,
  scheme: settingFields.scheme,
  exerciseDates: z
    .int()
    .min(2)
    .max(MOST_DATES / 2)
    .optional(),
});

const schema = z.strictObject({
  model: z.unknown().optional(),
  market: z.unknown().optional(),
  product: z.unknown().optional(),
  method: regressionSchema.optional(),
  greeks: greekChoiceSchema.optional(),
  seed: solveFields.seed,
  ...workFields,
});

export function problemOf(trade: Trade): DecisionProblem {
  const type = (trade.product as { type?: string })?.type ?? '';
  if (Object.hasOwn(PRODUCTS, type)) return PRODUCTS[type](trade);
  const types = list(Object.keys(PRODUCTS).map((name) => `"${name}"`));
  throw new InputError(
    `product.type must be one of ${types} for the regression method, got ${quote(type)}.`,
    {
      field: 'product.type',
    },
  );
}

/** A Bermudan swaption `age` years from today, on a curve that keeps its shape. It may be exercised on the way. */
export async function priceAgedSwaption(
  request: RegressionRequest,
  age: number,
): Promise<Pick<Solution, 'price' | 'standardError'>> {
  const { model, market, product, method = {}, greeks: _, seed, ...options } = validate(schema, request);
  const { type: __, steps, scheme, exerciseDates: ___, ...given } = method;
  const { problem, due } = swaptionAfter({ model, market, product, steps, scheme }, age);
  const held = problem && (await solveDecisions(problem, { ...given, ...options, seed: seed ?? given.seed }));
  return held && held.price > due ? held : { price: due, standardError: 0 };
}

export async function priceByRegression(request: RegressionRequest): Promise<RegressionResult> {
  const {
    model,
    market,
    product,
    method = {},
    greeks = false,
    seed,
    onProgress,
    ...options
  } = validate(schema, request);
  const { type: _, steps, scheme, exerciseDates, ...given } = method;
  const settings = { ...given, ...options, seed: seed ?? given.seed };
  const trade = { model, market, product, steps, scheme, exerciseDates };
  const problem = problemOf(trade);
  const { process, times, isContinuous } = problem;
  if (exerciseDates !== undefined && !isContinuous) {
    throw new InputError('method.exerciseDates must be left out, since this product has its own.', {
      field: 'method.exerciseDates',
    });
  }
  const during = (from: number, to: number): WorkOptions => ({
    onProgress: onProgress && ((fraction) => onProgress(from + fraction * (to - from))),
  });
  const priced = greeks === false ? 1 : 0.7;
  const solved = isContinuous ? 0.8 * priced : priced;
  let solution = await solveDecisions(problem, { ...settings, ...during(0, solved) });

  const horizon = times[times.length - 1];
  const taken = stepCount(new Chain(solution.policy.problem).grid);
  let [policies, factor] = [[solution.policy], 0];
  if (isContinuous && horizon > 0) {
    const { policy, fit, paths } = solution;
    const coarse = { ...trade, steps: policy.problem.steps ?? defaultSteps(process, horizon) };
    // The same kind of fit, so that only the dates differ.
    const lowerAlone = { ...settings, ...fit, paths, upperBound: false };
    let reached = solved;
    const onDates = (count: number): Promise<Solution> =>
      solveDecisions(problemOf({ ...coarse, exerciseDates: count }), {
        ...lowerAlone,
        ...during(reached, (reached = (reached + priced) / 2)),
      });
    const dates = exerciseDates ?? defaultExerciseDates(horizon);
    ({ solution, policies, factor } = await atAnyTime(solution, dates, onDates));
    onProgress?.(priced);
  }
  const paths = given.paths && Math.ceil(given.paths / 4);
  const greekSettings = {
    ...options,
    seed: settings.seed,
    paths,
    controlVariates: given.controlVariates,
    greeks,
  };
  const sampled: PolicyGreeks[] = [];
  for (const policy of greeks === false ? [] : policies) {
    const from = priced + ((1 - priced) * sampled.length) / policies.length;
    sampled.push(
      await policyGreeks(policy, {
        ...greekSettings,
        ...during(from, from + (1 - priced) / policies.length),
      }),
    );
  }
  const derivatives = sampled.length > 1 ? greeksAtAnyTime(sampled, factor) : sampled.at(0);
  return {
    method: 'regression',
    ...solution,
    ...derivatives,
    ...problem.details,
    exerciseDates: times.length,
    steps: taken,
    scheme: process.scheme,
    notes: [
      ...new Set([...solution.notes, ...(derivatives?.notes ?? []), ...marketNotes(process.market, horizon)]),
    ],
  };
}
