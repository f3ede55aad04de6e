// The inputs that prices and implied volatilities share: their types, their place in a kernel and their checks.
import { and, column, exp, ge, gt, InputError, lt, mul, neg, select, sub, abs, eq } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { RATE_RANGE, type Right } from '@kolmo/market';
import type { ForwardTerms } from './formulas.js';

export type ClosedFormModel = 'black' | 'black-scholes' | 'bachelier';

interface CommonTerms {
  readonly right: Right;
  readonly strike: number;
  /** Years. At 0 the price is the payoff. */
  readonly expiry: number;
  /** Makes the option a digital that pays this amount if it ends in the money. */
  readonly cash?: number | undefined;
}

export interface SpotContract extends CommonTerms {
  readonly spot: number;
  readonly rate: number;
  readonly dividendYield?: number | undefined;
}

export interface ForwardContract extends CommonTerms {
  readonly forward: number;
  /** Discounts the payoff. Without it prices are undiscounted. */
  readonly rate?: number | undefined;
}

/** Without `model`, a spot means Black-Scholes and a forward means Black. */
export type Contract =
  | (SpotContract & { readonly model?: 'black-scholes' })
  | (ForwardContract & { readonly model?: 'black' | 'bachelier' });

/** Each number is one value for all rows or an array with one per row. In an array, 1 is a call and -1 a put. */
export type Columns<Row> = {
  readonly [Field in keyof Row]: Field extends 'model'
    ? Row[Field]
    : Row[Field] | ArrayLike<number> | (Field extends 'right' ? readonly Right[] : never);
};

export type Fields = Readonly<Record<string, unknown>>;

/** What decides the kernel. Everything else is a run-time input. */
export interface Shape {
  readonly model: ClosedFormModel;
  readonly isDigital: boolean;
  readonly hasRates: boolean;
  /** The input besides the contract. */
  readonly given: 'volatility' | 'price';
  /** The kernel's columns, which have the names of the fields. */
  readonly fields: readonly string[];
}

const MODELS: readonly ClosedFormModel[] = ['black', 'black-scholes', 'bachelier'];
const shapes: Shape[] = [];

const fieldsOf = (model: ClosedFormModel, given: string): string[] => [
  'right',
  ...(model === 'black-scholes' ? ['spot', 'dividendYield'] : ['forward']),
  'strike',
  'expiry',
  given,
  'rate',
  'cash',
];

export function checkObject(input: unknown, given: string): void {
  if (typeof input === 'object' && input !== null) return;
  throw new InputError(`Expected an object with right, strike, expiry and ${given}, got ${quote(input)}.`);
}

/** `kind` goes before "option", as in "a Heston". */
export function unknownField(field: string, fields: readonly string[], kind: string): InputError {
  const hint = didYouMean(field, fields) || `Its fields are ${fields.join(', ')}.`;
  return new InputError(`${quote(field)} is not a field of ${kind} option. ${hint}`, { field });
}

/** Equal shapes are one object, so they can key a cache. Refuses unknown fields, which may be misspelt. */
export function shapeOf(input: Fields, given: Shape['given'], fixedModel?: ClosedFormModel): Shape {
  checkObject(input, given);
  const model = (fixedModel ??
    input.model ??
    ('spot' in input ? 'black-scholes' : 'black')) as ClosedFormModel;
  if (!MODELS.includes(model) || (input.model ?? model) !== model) {
    const choices = (fixedModel ? [fixedModel] : MODELS).map(quote).join(' or ');
    throw new InputError(`model must be ${choices}, got ${quote(input.model)}.`, { field: 'model' });
  }
  const isDigital = input.cash !== undefined;
  const hasRates = model === 'black-scholes' || (input.rate !== undefined && input.rate !== 0);
  const key = 8 * MODELS.indexOf(model) + 4 * +isDigital + 2 * +hasRates + +(given === 'price');
  const shape = (shapes[key] ??= { model, isDigital, hasRates, given, fields: fieldsOf(model, given) });
  for (const field in input) {
    if (field !== 'model' && !shape.fields.includes(field))
      throw unknownField(field, shape.fields, `a ${model}`);
  }
  return shape;
}

export function cachedByShape<Result>(make: (shape: Shape) => Result): (shape: Shape) => Result {
  const made = new Map<Shape, Result>();
  return (shape) => made.get(shape) ?? made.set(shape, make(shape)).get(shape)!;
}

export interface ContractFormulas extends ForwardTerms {
  readonly forward: Expr;
  readonly strike: Expr;
  readonly expiry: Expr;
  readonly rate: Value;
  /** The forward's rate of growth with the expiry, and the forward over the spot. */
  readonly carry: Value;
  readonly growth: Value;
  /** Turns an undiscounted value, per unit of cash for a digital, into a price. */
  readonly scale: Value;
}

export function contractFormulas({ model, isDigital, hasRates }: Shape): ContractFormulas {
  const [sign, strike, expiry] = [column('right'), column('strike'), column('expiry')];
  const rate = hasRates ? column('rate') : 0;
  const scale = mul(hasRates ? exp(mul(neg(rate), expiry)) : 1, isDigital ? column('cash') : 1);
  const common = { sign, strike, expiry, rate, scale };
  if (model !== 'black-scholes') return { ...common, forward: column('forward'), carry: 0, growth: 1 };
  const carry = sub(rate, column('dividendYield'));
  const growth = exp(mul(carry, expiry));
  return { ...common, forward: mul(column('spot'), growth), carry, growth };
}

export interface Rule {
  readonly field: string;
  readonly holds: (value: Expr) => Expr;
  /** Goes on from "must be". */
  readonly need: string;
  /** A value that breaks the rule may be a percentage. */
  readonly isDecimal?: boolean;
}

/** Lognormal volatilities from here up are taken for percentages. */
export const HIGHEST_VOLATILITY = 10;

const between = (low: number, high: number) => (x: Expr) => and(gt(x, low), lt(x, high));
const fromZeroTo = (high: number) => (x: Expr) => and(ge(x, 0), lt(x, high));

export const rulesOf: (shape: Shape) => Rule[] = /* @__PURE__ */ cachedByShape((shape) => {
  const finite = { holds: between(-Infinity, Infinity), need: 'a finite number' };
  const positive = { holds: between(0, Infinity), need: 'a positive number' };
  const notNegative = { holds: fromZeroTo(Infinity), need: 'a number from 0 up' };
  const decimal = (low: number, high: number): Omit<Rule, 'field'> => ({
    holds: low === 0 ? fromZeroTo(high) : between(low, high),
    need: `a decimal between ${low} and ${high}`,
    isDecimal: true,
  });
  const isNormal = shape.model === 'bachelier';
  const checks: Record<string, Omit<Rule, 'field'> | false> = {
    right: { holds: (x) => eq(abs(x), 1), need: '"call" or "put" (in an array also 1 or -1)' },
    spot: positive,
    forward: isNormal ? finite : { ...positive, need: "a positive number (Bachelier's model takes any)" },
    strike: isNormal ? finite : positive,
    expiry: { holds: fromZeroTo(1000), need: 'a number of years between 0 and 1000' },
    volatility: isNormal ? notNegative : decimal(0, HIGHEST_VOLATILITY),
    price: notNegative,
    rate: shape.hasRates && decimal(...RATE_RANGE),
    dividendYield: decimal(-1, 1),
    cash: shape.isDigital && positive,
  };
  return shape.fields.flatMap((field) => (checks[field] ? [{ field, ...checks[field] }] : []));
});

export const obeysRules = (shape: Shape): Expr[] =>
  rulesOf(shape).map(({ field, holds }) => holds(column(field)));

/** `value` where all `conditions` hold. Elsewhere -1 - n, where n counts to the first that fails. */
export const valueOrFault = (value: Value, conditions: readonly Expr[]): Value =>
  conditions.reduceRight((rest, holds, n) => select(holds, rest, -1 - n), value);

const DATES_AND_CURVES =
  'price() takes dates and curves, and yearsTo() and forward() of @kolmo/market turn them into numbers.';

export function ruleMessage({ field, need, isDecimal }: Rule, value: unknown): string {
  if (value === undefined) return `${field} is missing: it must be ${need}.`;
  const isDate =
    field === 'expiry' &&
    (value instanceof Date || (Number.isNaN(Number(value)) && typeof value === 'string'));
  const isCurve = isDecimal && typeof value === 'object' && value !== null && 'times' in value;
  if (isDate || isCurve) return `${field} must be ${need}, got ${quote(value)}. ${DATES_AND_CURVES}`;
  const isPercent = isDecimal && Number.isFinite(value) && !(field === 'volatility' && Number(value) < 0);
  const fix = isPercent ? ` If that is a percentage, write ${+(Number(value) / 100).toPrecision(12)}.` : '';
  return `${field} must be ${need}, got ${quote(value)}.${fix}`;
}
