// A trade, as risk sees it: some inputs that scenarios move, and a way to price it from them.
import type { Expr, RunOptions, Value } from '@kolmo/kernel';
import type { Labels, Price, Surrogate } from '@kolmo/surrogates';

export interface TradeInput {
  /** Today's. */
  readonly value: number;
  /** The risk factor whose shocks move it. */
  readonly factor?: string | undefined;
  /** It is a time to expiry: it falls as time passes, down to 0. */
  readonly decays?: boolean | undefined;
  /** Values at which the price jumps or has a kink, such as a barrier. A stand-in never reaches across one. */
  readonly breaks?: readonly number[] | undefined;
}

export interface PricerOptions extends Omit<RunOptions, 'onProgress'> {
  /** Years from today. */
  readonly time: number;
}

/** The value of one unit. It may be asynchronous. */
export type TradePricer = (
  point: Readonly<Record<string, number>>,
  options: PricerOptions,
) => Price | Promise<Price>;

export interface BatchPrices extends Omit<Labels, 'gradients'> {
  /** Why the first value that is NaN is missing. */
  readonly reason?: string | undefined;
}

/** Gets a column for each input. Kernels that it runs with `options` go to the job's threads or workers. */
export type TradeBatchPricer = (
  columns: Readonly<Record<string, Float64Array>>,
  options: PricerOptions,
) => ArrayLike<number> | BatchPrices | Promise<ArrayLike<number> | BatchPrices>;

/** A price that is compiled, and so runs on every scenario. Where it is NaN, the trade's pricer is asked. */
export interface TradeFormula {
  /** Formulas with one key, and the same names of inputs and terms, are the same and share their code. */
  readonly key: string;
  /** The trade's own numbers, such as its strike. */
  readonly terms?: Readonly<Record<string, number>> | undefined;
  /** `names` holds the inputs and the terms. */
  price(names: Readonly<Record<string, Expr>>): Value;
}

/** It needs at least one of `pricer`, `batchPricer`, `formula` and `surrogate`. */
export interface Trade {
  readonly id: string;
  /** Negative if short. Default 1. */
  readonly quantity?: number | undefined;
  /** By the pricer's names for them. A plain number never moves. */
  readonly inputs: Readonly<Record<string, number | TradeInput>>;
  readonly pricer?: TradePricer | undefined;
  readonly batchPricer?: TradeBatchPricer | undefined;
  /** The exact price `time` years from today, if it has a formula then. */
  readonly formula?: ((time: number) => TradeFormula | undefined) | undefined;
  /** A fitted model of the price, used inside its domain in place of a stand-in. */
  readonly surrogate?: Surrogate | undefined;
  /** Today's value of one unit, if it is known already. */
  readonly price?: number | undefined;
  /** About how many seconds one price takes. It decides what is worth learning, and is never measured. Default 0.001. */
  readonly cost?: number | undefined;
}

/** A shock x takes a value v to v (1 + x), to v + x, or to v exp(x). */
export type ShockKind = 'relative' | 'absolute' | 'log';

export interface Factor {
  readonly name: string;
  readonly shock: ShockKind;
}
