// What is to be learned: a product in a calibrated model, over a box of spots, volatilities and maturities.
import { type Chain, timeFieldKind } from '@kolmo/market';
import type { HestonModel } from '@kolmo/sde';
import type { Box, CheckedSettings, Input, LearnedProduct, Range } from './settings.js';

export type Point = Readonly<Record<Input, number>>;

export interface Task {
  readonly model: HestonModel;
  readonly market: Chain['market'];
  readonly product: LearnedProduct;
  readonly box: Box;
  /** The product as given, in today's market, moved into the box if it lies outside. */
  readonly today: Point;
}

/** Heston's v0 can fit at zero, and a range of volatilities needs a width. */
const LEAST_VOLATILITY = 0.01;

/** Rounds the ends outwards to six digits, so that the box as printed is the box. */
function around(value: number, below: number, above: number): Range {
  const perUnit = 10 ** (5 - Math.floor(Math.log10(value * above)));
  const tidy = (x: number): number => Number((x / perUnit).toPrecision(12));
  return [tidy(Math.floor(value * below * perUnit)), tidy(Math.ceil(value * above * perUnit))];
}

const clamp = (value: number, [lowest, highest]: Range): number => Math.min(Math.max(value, lowest), highest);

export function taskOf(model: HestonModel, market: Chain['market'], settings: CheckedSettings): Task {
  const { spot } = market;
  const volatility = Math.sqrt(model.v0);
  const product = settings.product ?? { type: 'asian', right: 'call', strike: spot, expiry: 1, fixings: 12 };
  const { expiry } = product;
  const box: Box = {
    volatility: settings.box?.volatility ?? around(Math.max(volatility, LEAST_VOLATILITY), 0.5, 1.5),
    maturity: settings.box?.maturity ?? [Math.min(0.25, expiry), Math.max(2, expiry)],
    spot: settings.box?.spot ?? around(spot, 0.8, 1.2),
  };
  const today = {
    volatility: clamp(volatility, box.volatility),
    maturity: clamp(expiry, box.maturity),
    spot: clamp(spot, box.spot),
  };
  return { model, market, product, box, today };
}

/** The product with all its dates stretched so that it expires at `maturity`. */
export function withMaturity(product: LearnedProduct, maturity: number): LearnedProduct {
  const stretch = (time: unknown): unknown =>
    typeof time === 'number' ? maturity * (time / product.expiry) : time;
  const stretchFields = (terms: unknown): unknown => {
    if (typeof terms !== 'object' || terms === null || Array.isArray(terms)) return terms;
    const entries = Object.entries(terms).map(([field, value]) => {
      const kind = timeFieldKind(field);
      if (!Array.isArray(value)) return [field, kind === 'one' ? stretch(value) : value];
      return [field, value.map((item) => stretchFields(kind === 'many' ? stretch(item) : item))];
    });
    return Object.fromEntries(entries);
  };
  return stretchFields(product) as LearnedProduct;
}
