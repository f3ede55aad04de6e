// What a closed form under Black-Scholes is written in. Its Greeks are the kernel's derivatives by these symbols.
import {
  add,
  erfcx,
  exp,
  gt,
  lookup,
  max,
  mul,
  neg,
  normalCdf,
  parameter,
  row,
  select,
  sqrt,
} from '@kolmo/kernel';
import { square, sub, type Expr } from '@kolmo/kernel';
import { dividendYieldOf, instantaneousForward, zeroRate, type Market, type Rate } from '@kolmo/market';
import type { KernelValues } from '@kolmo/sde/engine';

/** The numbers of a Black-Scholes model in its market. */
export interface Setting {
  readonly market: Market;
  readonly volatilities: readonly number[];
  /** Between the first two assets. */
  readonly correlation: number;
}

export interface ExoticFormula {
  /** Those with one key have the same formula, whatever their numbers. */
  readonly key: string;
  readonly values: KernelValues;
  /** The price is the sum of the formula over this many rows, by default one. */
  readonly rows?: number;
  price(): Expr;
}

/** `shift` and `elapsed` are zero: they are there to be differentiated by. */
export const symbols = {
  spot: (asset = 0): Expr => parameter(`spot ${asset}`),
  volatility: (asset = 0): Expr => parameter(`volatility ${asset}`),
  yieldShift: (asset = 0): Expr => parameter(`yield shift ${asset}`),
  rateShift: (): Expr => parameter('rate shift'),
  correlation: (): Expr => parameter('correlation'),
  elapsed: (): Expr => parameter('elapsed'),
};

/** A number that moves at a known speed as time passes. Give it with `agingValues`. */
export const aging = (name: string): Expr =>
  add(parameter(name), mul(parameter(`${name} a year`), symbols.elapsed()));

export const agingValues = (name: string, value: number, speed: number): KernelValues => ({
  [name]: value,
  [`${name} a year`]: speed,
});

export const timeLeft = (): Expr => aging('expiry');

/** The integrals of the rate and of a yield up to expiry. */
export const interest = (): Expr => add(aging('interest'), mul(symbols.rateShift(), timeLeft()));
export const income = (asset = 0): Expr =>
  add(aging(`income ${asset}`), mul(symbols.yieldShift(asset), timeLeft()));

export const discount = (): Expr => exp(neg(interest()));
export const growth = (asset = 0): Expr => sub(interest(), income(asset));
export const forward = (asset = 0): Expr => mul(symbols.spot(asset), exp(growth(asset)));
export const deviation = (asset = 0): Expr => mul(symbols.volatility(asset), sqrt(timeLeft()));

export const integralOf = (curve: Rate, time: number): number => zeroRate(curve, time) * time;

export function settingValues({ market, volatilities, correlation }: Setting, expiry: number): KernelValues {
  const integral = (name: string, curve: Rate): KernelValues =>
    agingValues(name, integralOf(curve, expiry), -instantaneousForward(curve, expiry, 'before'));
  const perAsset = [market.spot].flat().map((spot, asset) => ({
    [`spot ${asset}`]: spot,
    [`volatility ${asset}`]: volatilities[asset],
    [`yield shift ${asset}`]: 0,
    ...integral(`income ${asset}`, dividendYieldOf(market, asset)),
  }));
  const shared = { correlation, elapsed: 0, 'rate shift': 0, ...agingValues('expiry', expiry, -1) };
  return Object.assign(shared, integral('interest', market.rate), ...perAsset);
}

const isFlat = (curve: Rate): boolean =>
  typeof curve === 'number' || curve.rates.every((rate) => rate === curve.rates[0]);

/** Reflection needs a drift that never changes. */
export const hasConstantDrift = ({ market }: Setting): boolean =>
  isFlat(market.rate) && isFlat(dividendYieldOf(market));

/** exp(a) N(x), where at a low volatility the first factor overflows as the second underflows. */
export const expTimesCdf = (a: Expr, x: Expr): Expr =>
  select(
    gt(x, -1),
    mul(exp(a), normalCdf(x)),
    mul(0.5, exp(sub(a, mul(0.5, square(x)))), erfcx(max(mul(-Math.SQRT1_2, x), 0))),
  );

/** This row's entry of a table. */
export const onRow = (name: string): Expr => lookup(name, row());
