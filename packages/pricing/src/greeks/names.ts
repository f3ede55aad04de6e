import type { Market } from '@kolmo/market';
import * as z from 'zod';

const GREEK_NAMES = ['delta', 'gamma', 'vega', 'theta', 'rho', 'dividendYield', 'parameters'] as const;
export type GreekName = (typeof GREEK_NAMES)[number];
export type GreekChoice = boolean | readonly GreekName[];

export const greekChoiceSchema: z.ZodType<GreekChoice> = z.union([z.boolean(), z.array(z.enum(GREEK_NAMES))]);

export const chosenGreeks = (choice: GreekChoice): readonly GreekName[] =>
  choice === true ? GREEK_NAMES : choice || [];

/** A list if `market.spot` is one. */
export type PerAsset = number | number[];

/** Derivatives of the price, per unit: vega per 1.00 of volatility, rho per 1.00 of rate, theta per year. */
export interface Greeks {
  readonly delta?: PerAsset;
  readonly gamma?: PerAsset;
  /** By `volatility`, `sigma` or SABR's `alpha`, or else by the square root of `v0` or a flat `forwardVariance`. */
  readonly vega?: PerAsset;
  /** The change as all the product's dates draw nearer, with the spot and the curves held. */
  readonly theta?: number;
  /** For a parallel shift of the curve. */
  readonly rho?: number;
  readonly dividendYield?: PerAsset;
  /** By each parameter of the model. A correlation matrix gives a matrix: each pair moves as one. */
  readonly parameters?: Readonly<Record<string, number | number[] | number[][]>>;
}

/** The chosen Greeks of one asset, shaped as a simulation gives them: lists if the spot is a list. */
export function shapedGreeks(all: Greeks, choice: GreekChoice, { spot }: Market): Greeks {
  const perAsset = typeof spot === 'number' ? [] : ['delta', 'gamma', 'vega', 'dividendYield'];
  return Object.fromEntries(
    chosenGreeks(choice)
      .filter((name) => all[name] !== undefined)
      .map((name) => [name, perAsset.includes(name) ? [all[name]].flat() : all[name]]),
  );
}
