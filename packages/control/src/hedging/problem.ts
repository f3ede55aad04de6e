// A hedging problem as plain data: a market, what was sold, and what may be traded against it.
import { marketSchema, type MarketInput } from '@kolmo/market';
import { modelSchema, schemeSchema, type Formula, type Model, type SchemeName } from '@kolmo/sde';
import { formulaSchema, named } from '@kolmo/sde/engine';
import * as z from 'zod';
import { riskSchema, type Risk } from '../risk.js';

type ByName<Entry> = Readonly<Record<string, Entry>>;

/** `quadratic` is the variance of the profit, and its price is the mean cost. */
export type HedgeRisk = Exclude<Risk, { type: 'mean' }> | { readonly type: 'quadratic' };

/** `cost` takes the place of the problem's. */
export type Instrument = { readonly cost?: number | undefined } & (
  | { readonly type: 'asset' }
  /** Pays the integral of Heston's variance up to the product's expiry. */
  | { readonly type: 'variance-swap' }
  | { readonly type: 'formula'; readonly price: string }
);

/** Formulas may use the model's states and parameters, the tracks, `spot`, `r`, `q`, `t`, `dt` and the expiry `T`. */
export interface HedgeProblem {
  readonly model: Model;
  readonly market: MarketInput;
  readonly scheme?: SchemeName | undefined;
  /** `right` and `strike`, or a `payoff`. */
  readonly product: {
    readonly type?: 'european' | undefined;
    readonly expiry: number;
    readonly right?: 'call' | 'put' | undefined;
    readonly strike?: number | undefined;
    readonly payoff?: string | undefined;
  };
  /** How many were sold, or if negative bought. Default 1. */
  readonly sold?: number | undefined;
  /** Evenly spaced trading dates, of which the first is today. */
  readonly rebalances: number;
  /** Default `{ shares: { type: 'asset' } }`. */
  readonly instruments?: ByName<Instrument> | undefined;
  /** The share of each trade's value that is lost. Default 0. */
  readonly cost?: number | undefined;
  /** Whether closing the hedge at expiry costs like any other trade. Default true. */
  readonly unwind?: boolean | undefined;
  readonly risk: HedgeRisk;
  /** Numbers that follow a path. `next` reads the new date's states and the last date's tracks. */
  readonly track?: ByName<{ readonly start: Formula; readonly next: Formula }> | undefined;
  /** For Black-Scholes deltas. By default the model's, under Black-Scholes, Heston and Bates. */
  readonly volatility?: Formula | undefined;
  /** What a learned hedge sees besides the time. It may use `held` and `profit` too. */
  readonly observe?: ByName<Formula> | undefined;
}

const MOST_REBALANCES = 2000;
const cost = z.number().min(0).max(0.25, 'must be at most 0.25: a cost of 1% is 0.01').optional();
const [, ...averseRisks] = riskSchema.options;

export const hedgeSchema = z.strictObject({
  model: modelSchema,
  market: marketSchema,
  scheme: schemeSchema.optional(),
  product: z.strictObject({
    type: z.literal('european').optional(),
    expiry: z.number().positive().max(100),
    right: z.enum(['call', 'put']).optional(),
    strike: z.number().positive().optional(),
    payoff: z.string().optional(),
  }),
  sold: z.number().optional(),
  rebalances: z.int().min(1).max(MOST_REBALANCES),
  instruments: named(
    z.discriminatedUnion('type', [
      z.strictObject({ type: z.literal('asset'), cost }),
      z.strictObject({ type: z.literal('variance-swap'), cost }),
      z.strictObject({ type: z.literal('formula'), price: z.string(), cost }),
    ]),
  ).optional(),
  cost,
  unwind: z.boolean().optional(),
  risk: z.discriminatedUnion('type', [z.strictObject({ type: z.literal('quadratic') }), ...averseRisks]),
  track: named(z.strictObject({ start: formulaSchema, next: formulaSchema })).optional(),
  volatility: formulaSchema.optional(),
  observe: named(formulaSchema).optional(),
});
