// American and Bermudan options as stopping problems.
import { constant, toReal, type Expr } from '@kolmo/kernel';
import { type Market, type MarketInput, resolveTimes, validate } from '@kolmo/market';
import type { American, Bermudan } from '@kolmo/pricing';
import { americanSchema, bermudanSchema, exerciseOf, scopeOf, startingState } from '@kolmo/pricing/engine';
import { timesOf, updatedState } from '@kolmo/pricing/engine';
import type { SchemeName } from '@kolmo/sde';
import { declareParameters, evenTimes, marketUntil, modelFields, processOf } from '@kolmo/sde/engine';
import type { Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';
import { Chain } from '../paths/chain.js';
import type { DecisionProblem, Memory, Named, Scene } from '../problem.js';
import { isNeverNegative } from './sign.js';
import { stoppingProblem } from './stopping-problem.js';

/** A trade as a user gives it, with the settings that shape its paths. Each product checks its own parts. */
export interface Trade {
  readonly model: unknown;
  readonly market?: unknown;
  readonly product: unknown;
  readonly steps?: number | undefined;
  readonly scheme?: SchemeName | undefined;
  /** How many dates after today stand for a right that may be used at any time. */
  readonly exerciseDates?: number | undefined;
}

const AMERICAN_DATES = { perYear: 50, fewest: 32, most: 128 };
/** A share of the time to an ex-date: the last chance to exercise before it is this much earlier. */
const JUST_BEFORE = 1e-9;

const schema = z.strictObject({
  ...modelFields,
  product: z.discriminatedUnion('type', [americanSchema, bermudanSchema]),
});

export const defaultExerciseDates = (expiry: number): number =>
  2 *
  Math.ceil(
    Math.max(Math.min(AMERICAN_DATES.perYear * expiry, AMERICAN_DATES.most), AMERICAN_DATES.fewest) / 2,
  );

function exerciseTimes(product: American | Bermudan, market: Market, count?: number): number[] {
  const { expiry } = product;
  const times =
    product.type === 'bermudan'
      ? [...timesOf(product.exerciseTimes, expiry), expiry]
      : [
          0,
          ...evenTimes(expiry, count ?? defaultExerciseDates(expiry)),
          ...(market.dividends ?? []).map(({ time }) => time * (1 - JUST_BEFORE)),
        ];
  return [...new Set(times)].sort((a, b) => a - b);
}

const snapshotOf = (variables: Named): Snapshot => ({ variables, price: variables.S });

export function optionProblem({ steps, scheme, exerciseDates, ...trade }: Trade): DecisionProblem {
  const inYears = resolveTimes<object>(trade.product as object, trade.market as MarketInput);
  const { model, market, product } = validate(schema, { ...trade, product: inYears });
  const inMarket = { model, market: marketUntil(market, product.expiry), scheme };
  const times = exerciseTimes(product, inMarket.market, exerciseDates);
  const process = processOf({ ...inMarket, dates: times.length });
  const exercise = exerciseOf(product);
  const declared = declareParameters('product.parameters', product.parameters);
  const clock = (time: Expr, index: Expr): Named => ({ t: time, fixing: toReal(index), ...declared.scope });
  const scope = (variables: Named, own: Named): Named =>
    scopeOf(snapshotOf(variables), { ...declared.scope, ...own });

  const memory: Memory | undefined = product.state && {
    start: (variables) => startingState(product, scope(variables, clock(constant(0), constant(0)))),
    update: (before, variables, { time, index }) =>
      updatedState(product, before, scope(variables, { ...before, ...clock(time, index) })),
  };
  const reward = ({ variables, time, date }: Scene): Expr =>
    exercise.amount(snapshotOf(variables), undefined, clock(time, date));
  const values = { ...declared.values, ...exercise.values };
  const terms = {
    key: JSON.stringify([exercise.key, declared.key, product.state, product.update]),
    process,
    times,
    steps,
    values,
    isContinuous: product.type === 'american',
    memory,
    reward,
    names: () => declared.scope,
  };
  // A payoff is paid at expiry even if it is negative.
  const mustStop = !isNeverNegative(reward(new Chain(stoppingProblem(terms)).anyScene()), values);
  return stoppingProblem({ ...terms, mustStop });
}
