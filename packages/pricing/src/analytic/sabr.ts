// The lognormal volatility of the SABR model, by equation 2.17 of Hagan, Kumar, Lesniewski and Woodward (2002).
import {
  abs,
  add,
  defineKernel,
  derivative,
  div,
  formula,
  InputError,
  lt,
  mul,
  parameter,
} from '@kolmo/kernel';
import { polynomial, rowFunction, select, sqrt, square, type Expr, type Value } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import { type SabrModel, sabrSchema } from '@kolmo/sde';
import * as z from 'zod';

export interface SabrTerms extends Omit<SabrModel, 'type'> {
  readonly forward: number;
  readonly strike: number;
  readonly expiry: number;
  /** Added to the forward and the strike, for rates that can be negative. */
  readonly shift?: number | undefined;
}

export interface SabrVolatility {
  /** For Black's formula, on the shifted forward and strike. */
  readonly volatility: number;
  /** The expansion implies a negative density at this strike, as it can far from the money. */
  readonly hasArbitrage: boolean;
}

const INPUTS = ['forward', 'strike', 'expiry', 'alpha', 'beta', 'rho', 'nu'] as const;
export type SabrInputs = Readonly<Record<(typeof INPUTS)[number], Value>>;

/** The expansion is in nu² T. Beyond these, the terms that it drops are as large as those that it keeps. */
const MOST_VOLATILITY_VARIANCE = 10;
const MOST_CORRECTION = 0.5;

function expansion(inputs: SabrInputs): { volatility: Expr; correction: Expr } {
  const of = (text: string, more = {}): Expr => formula(text, { ...inputs, ...more });
  const level = of('alpha / (forward * strike)^((1 - beta) / 2)');
  const distance = of('log(forward / strike)');
  const z = of('nu / level * distance', { level, distance });
  // x(z) = 2 atanh(y), which holds for rho = ±1 too.
  const root = of('1 + sqrt((z - rho)^2 + 1 - rho^2)', { z });
  const y = div(z, root);
  const series = polynomial(square(y), [1, 1 / 3, 1 / 5, 1 / 7, 1 / 9, 1 / 11]);
  const atanhOverY = select(lt(abs(y), 0.03), series, of('log1p(2 * y / (1 - y)) / (2 * y)', { y }));
  const stretch = polynomial(square(of('(1 - beta) * distance', { distance })), [1, 1 / 24, 1 / 1920]);
  const terms = [
    '((1 - beta) * level)^2 / 24',
    'rho * beta * nu * level / 4',
    '(2 - 3 * rho^2) * nu^2 / 24',
  ].map((text) => of(`${text} * expiry`, { level }));
  return {
    volatility: div(mul(level, root, add(1, ...terms)), mul(2, stretch, atanhOverY)),
    correction: add(0, ...terms.map(abs)),
  };
}

/** Hagan's volatility as a formula for any kernel. It does not check its inputs or its range. */
export const sabrFormula = (inputs: SabrInputs): Expr => expansion(inputs).volatility;

function compile(): (...inputs: number[]) => Float64Array {
  const inputs = Object.fromEntries(INPUTS.map((name) => [name, parameter(name)]));
  const { volatility, correction } = expansion(inputs as SabrInputs);
  const { forward, strike, expiry } = inputs;
  const slope = derivative(volatility, strike);
  const scope = { forward, K: strike, T: expiry, v: volatility, slope, bend: derivative(slope, strike) };
  const d1 = formula('log(forward / K) / (v * root) + v * root / 2', { ...scope, root: sqrt(expiry) });
  // The density over Black's at the same volatility.
  const density = formula(
    '1 + 2 * K * d1 * sqrt(T) * slope + K^2 * T * (d1 * (d1 - v * sqrt(T)) * slope^2 + v * bend)',
    { ...scope, d1 },
  );
  return rowFunction(defineKernel({ outputs: { volatility, correction, density } }), INPUTS);
}

let compiled: ReturnType<typeof compile> | undefined;

const schema = sabrSchema.omit({ type: true }).extend({
  forward: z.number(),
  strike: z.number(),
  expiry: z.number().nonnegative(),
  shift: z.number().default(0),
});

/** Throws where the expansion fails. Simulation prices the model there. */
export function sabrVolatility(terms: SabrTerms): SabrVolatility {
  const checked = validate(schema, terms);
  const { expiry, alpha, beta, rho, nu, shift } = checked;
  const [forward, strike] = (['forward', 'strike'] as const).map((field) => {
    if (checked[field] + shift > 0) return checked[field] + shift;
    const message = `${field} + shift must be above 0, got ${checked[field]} + ${shift}. Give a larger shift.`;
    throw new InputError(message, { field });
  });
  compiled ??= compile();
  const [volatility, correction, density] = compiled(forward, strike, expiry, alpha, beta, rho, nu);
  const failure =
    nu ** 2 * expiry > MOST_VOLATILITY_VARIANCE
      ? `nu² × expiry is ${(nu ** 2 * expiry).toPrecision(3)}, and it needs at most ${MOST_VOLATILITY_VARIANCE}`
      : correction > MOST_CORRECTION
        ? `its correction terms come to ${correction.toPrecision(3)}, and it needs at most ${MOST_CORRECTION}`
        : !(volatility > 0) && 'it gives no positive volatility';
  if (!failure) return { volatility, hasArbitrage: density < 0 };
  const message = `Hagan's SABR expansion fails at strike ${checked.strike} and expiry ${expiry}: ${failure}. Price by simulation.`;
  throw new InputError(message, { field: 'model' });
}
