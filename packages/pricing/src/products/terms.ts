// Fields that several products share: an option's terms, and lists of dates.
import { InputError, max, mean, mul, parameter, SCALAR, sub, type Expr } from '@kolmo/kernel';
import type { Right } from '@kolmo/market';
import { LIMITS } from '@kolmo/sde';
import { declareParameters, evenTimes, parametersSchema, parseFormula } from '@kolmo/sde/engine';
import { timeSchema, timesSchema, type KernelValues, type Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';

export type Parameters = Readonly<Record<string, number | readonly number[]>>;

/** A call or put, on the mean of the assets if there are several; or else a formula. */
export interface OptionTerms {
  /** Years from today. */
  readonly expiry: number;
  readonly right?: Right | undefined;
  readonly strike?: number | undefined;
  /** In place of `right` and `strike`. It may use `S` and the model's other states at expiry. */
  readonly payoff?: string | undefined;
  /** Named numbers for `payoff`. Unlike numbers in its text, they change without a new compilation. */
  readonly parameters?: Parameters | undefined;
}

/** A number of equally spaced dates that end at expiry, or the times themselves in years. */
export type Schedule = number | readonly number[];

export const rightSchema = z.enum(['call', 'put']);
export const scheduleSchema = z.union([z.int().min(1).max(LIMITS.steps), timesSchema]);
export const NOT_A_WATCH =
  'must be "continuous", a number of dates, a list of times or a period such as "1M"';
export const monitoringSchema = z.union([z.literal('continuous'), ...scheduleSchema.options], NOT_A_WATCH);
export const strikeOrFloating = z.union(
  [z.number(), z.literal('floating')],
  'must be a number or "floating"',
);

export const termFields = {
  expiry: timeSchema,
  right: rightSchema.optional(),
  strike: z.number().optional(),
  payoff: z.string().optional(),
  parameters: parametersSchema.optional(),
};

export function checkTerms(
  terms: Partial<Record<keyof OptionTerms, unknown>>,
  context: z.RefinementCtx,
): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (terms.payoff !== undefined) {
    for (const field of ['right', 'strike'] as const) {
      if (terms[field] !== undefined) refuse(field, 'must be left out when there is a payoff formula');
    }
    return;
  }
  if (terms.right === undefined) refuse('right', 'must be "call" or "put", unless there is a payoff formula');
  if (terms.strike === undefined) refuse('strike', 'must be a number, unless there is a payoff formula');
}

export function checkSchedule(field: string, given: unknown, expiry: number, context: z.RefinementCtx): void {
  if (!Array.isArray(given) || given.length === 0 || given.at(-1) <= expiry) return;
  const message = `must not be after the expiry (${expiry}), got ${given.at(-1)}`;
  context.addIssue({ code: 'custom', path: [field, given.length - 1], message });
}

export const timesOf = (schedule: Schedule, expiry: number): readonly number[] =>
  typeof schedule === 'number' ? evenTimes(expiry, schedule) : schedule;

export const watchOf = (given: Schedule | 'continuous', expiry: number): readonly number[] | 'continuous' =>
  given === 'continuous' ? given : timesOf(given, expiry);

export const signOf = (right: Right | undefined): number => (right === 'put' ? -1 : 1);

export const optionValues = (right: Right | undefined, strike: number): KernelValues => ({
  'product.sign': signOf(right),
  'product.strike': strike,
});

/** How far a level is in the money for the option of `optionValues`. */
export const moneyness = (level: Expr): Expr =>
  mul(parameter('product.sign'), sub(level, parameter('product.strike')));

export const intrinsic = (level: Expr): Expr => max(moneyness(level), 0);

/** What a product's formulas can name on one date. `S` is always the asset. */
export function scopeOf(snapshot: Snapshot, own: Readonly<Record<string, Expr>>): Record<string, Expr> {
  const states = { ...snapshot.variables, S: snapshot.price };
  const taken = Object.keys(own).find((name) => Object.hasOwn(states, name));
  if (taken) {
    const message = `The product and the model both use the name ${taken}. Rename one of them.`;
    throw new InputError(message, { field: 'product' });
  }
  return { ...states, ...own };
}

export function oneAmount(amount: Expr, field = 'product.payoff'): Expr {
  if (amount.length === SCALAR) return amount;
  const message = `${field} gives ${amount.length} values where one amount is needed. Combine the assets with max(S), min(S), mean(S) or sum(S), or pick one with S[0].`;
  throw new InputError(message, { field });
}

export interface Exercise {
  readonly key: string;
  readonly values: KernelValues;
  /** `names` are for a formula; `underlying` is for a call or put. */
  amount(last: Snapshot, underlying?: Expr, names?: Readonly<Record<string, Expr>>): Expr;
}

export function exerciseOf({ right, strike, payoff, parameters }: OptionTerms): Exercise {
  if (payoff === undefined) {
    return {
      key: 'option',
      values: optionValues(right, strike!),
      amount: (last, underlying = last.price) => intrinsic(mean(underlying)),
    };
  }
  const { key, values, scope } = declareParameters('product.parameters', parameters);
  return {
    key: JSON.stringify([payoff, key]),
    values,
    amount: (last, _, names) =>
      oneAmount(parseFormula(payoff, scopeOf(last, { ...scope, ...names }), 'product.payoff')),
  };
}
