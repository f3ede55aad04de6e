// No trade moves the market, so a path is recorded once, in today's money, and any policy is played against it.
import { abs, add, column, concat, defineKernel, gather, iota, lookup, loop, math, mul } from '@kolmo/kernel';
import { parameter, run, SCALAR, scatter, slice, sub, unset } from '@kolmo/kernel';
import type { Expr, Kernel, Runtime, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { discountFactor, dividendYieldOf, forwardRate } from '@kolmo/market';
import { streamPaths } from '@kolmo/sde';
import { evenTimes } from '@kolmo/sde/engine';
import { shaped, type Named } from '../layout.js';
import type { KernelValues } from '../rules/rule.js';
import type { Options } from '../simulator.js';
import { parsed, type View } from '../view.js';
import { EXPECTED_VARIANCE, type Book } from './book.js';

/** All arrays are path by path. */
export type Tape = {
  /** For each trading date: the states, each position's fee for trading one unit, and its gain until the next date. */
  readonly dates: Float64Array;
  /** The fees at expiry. */
  readonly closing: Float64Array;
  /** What is owed at expiry. */
  readonly owed: Float64Array;
};

export interface Block {
  readonly rows: number;
  readonly tape: Tape;
  readonly runtime: Runtime;
}

/** Valuations take the paths below this number, and whatever learns or tunes takes those from it on. */
export const FIRST_TRAINING_PATH = 2 ** 24;
const BLOCK_VALUES = 2 ** 19;

/** The numbers that a tape holds for one date. */
export const strideOf = ({ states, positions }: Book): number => states.size + 2 * positions.size;

function tapeKernel(book: Book, view: View): Kernel {
  const { rebalances, track = {}, unwind = true, model } = book.problem;
  const [stride, count] = [strideOf(book), book.positions.size];
  const scopeAt = (k: Value, known: Named): Named => ({ ...view.parameters, ...view.clock(k), ...known });
  const scalar = (text: string | number, scope: Named, field: string): Expr =>
    shaped(parsed(text, scope, field), SCALAR, field);

  const statesAt = (k: Value, part: 'start' | 'next', before: Named): Named => {
    const read = book.modelStates.entries.map(({ name, length }) => {
      const series = column(`path.${name}`, (rebalances + 1) * (length || 1));
      return [name, length === SCALAR ? gather(series, k) : slice(series, mul(k, length), length)] as const;
    });
    const scope = scopeAt(k, { ...before, ...Object.fromEntries(read) });
    const tracks = Object.entries(track).map(
      ([name, formulas]) => [name, scalar(formulas[part], scope, `track.${name}.${part}`)] as const,
    );
    return Object.fromEntries([...read, ...tracks]);
  };
  const pricesAt = (k: Value, states: Named, accrued: Value): Expr => {
    const [scope, discount] = [scopeAt(k, states), lookup('discounts', k)];
    const prices = Object.entries(book.instruments).map(([name, instrument]) => {
      const field = `instruments.${name}.price`;
      if (instrument.type === 'asset') return [name, mul(discount, states[book.asset])];
      if (instrument.type === 'formula') return [name, mul(discount, scalar(instrument.price, scope, field))];
      const expected = scalar(`(T - t) * ${EXPECTED_VARIANCE}`, scope, field);
      return [name, mul(lookup('discounts', rebalances), add(accrued, expected))];
    });
    return book.positions.pack(Object.fromEntries(prices) as Named);
  };
  // These weights give the integral of Heston's variance its true conditional mean, so the swap stays a fair bet.
  const accrual = (from: Named, to: Named): Value => {
    if (model.type !== 'heston') return 0;
    const { kappa, theta } = view.parameters;
    const half = math`max(${kappa} * ${view.dt} / 2, 1e-9)`;
    const ends = math`(max(${from.v}, 0) + max(${to.v}, 0)) / 2`;
    return math`${view.dt} * (${theta} + (${ends} - ${theta}) * tanh(${half}) / ${half})`;
  };
  const feesOf = (prices: Expr): Expr => mul(parameter('costs', count), abs(prices));

  const today = statesAt(0, 'start', {});
  const end = loop({
    count: rebalances,
    state: { states: today, prices: pricesAt(0, today, 0), accrued: 0, dates: unset(rebalances * stride) },
    step(now, k) {
      const states = statesAt(add(k, 1), 'next', now.states);
      const accrued = add(now.accrued, accrual(now.states, states));
      const prices = pricesAt(add(k, 1), states, accrued);
      const gains = sub(mul(prices, lookup('growths', add(mul(k, count), iota(count)))), now.prices);
      const record = concat(book.states.pack(now.states), feesOf(now.prices), gains);
      return {
        states,
        prices,
        accrued,
        dates: scatter(now.dates, add(mul(k, stride), iota(stride)), record),
      };
    },
  });
  const payoff = scalar(book.payoff, scopeAt(rebalances, end.states), 'product.payoff');
  const owed = mul(parameter('sold'), lookup('discounts', rebalances), payoff);
  return defineKernel({
    outputs: { dates: end.dates, closing: mul(unwind ? 1 : 0, feesOf(end.prices)), owed },
  });
}

export class Recorder {
  readonly #kernel: Kernel;
  readonly #times: number[];
  readonly #parameters: KernelValues;

  constructor(
    readonly book: Book,
    readonly options: Options,
  ) {
    const { market, product, rebalances, sold = 1 } = book.problem;
    const view = book.view();
    const times = (this.#times = [0, ...evenTimes(product.expiry, rebalances)]);
    // Dividends buy more of their asset until the next date.
    const growthsAfter = (start: number, k: number): number[] =>
      book.positions.entries.flatMap(({ name, length }) =>
        Array.from({ length: length || 1 }, (_, asset) =>
          book.instruments[name].type === 'asset'
            ? Math.exp(view.dt * forwardRate(dividendYieldOf(market, asset), start, times[k + 1]))
            : 1,
        ),
      );
    this.#kernel = tapeKernel(book, view);
    this.#parameters = {
      ...view.values,
      sold,
      costs: book.costs,
      discounts: times.map((time) => discountFactor(market, time)),
      growths: times.slice(0, -1).flatMap(growthsAfter),
    };
  }

  /** `values` has each of the model's states, path by path, from today to expiry. */
  async record(rows: number, values: Readonly<Record<string, Float64Array>>): Promise<Block> {
    const columns = Object.fromEntries(Object.entries(values).map(([name, all]) => [`path.${name}`, all]));
    const call = { rows, columns, parameters: this.#parameters };
    const { outputs, runtime } = await run(this.#kernel, call, this.options);
    const tape = outputs as Tape;
    if (!allFinite(tape.owed)) refuse('product.payoff', 'is not a finite number on some path');
    if (!allFinite(tape.dates))
      refuse('instruments', 'or track have a formula that is not finite on some path');
    return { rows, tape, runtime };
  }

  /** Simulated paths, in blocks that hold a whole number of batches. */
  async *simulate(seed: number, firstPath: number, paths: number, batch = 64): AsyncGenerator<Block> {
    const { model, market, scheme, rebalances } = this.book.problem;
    const blockSize = batch * Math.ceil(BLOCK_VALUES / (batch * rebalances * strideOf(this.book)));
    const request = { model, market, scheme, times: this.#times, seed, firstPath, paths, blockSize };
    for await (const block of streamPaths({ ...request, ...this.options }))
      yield await this.record(block.paths, block.values);
  }
}

function allFinite(values: Float64Array): boolean {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return Number.isFinite(total);
}
