// A portfolio at one time, ready to be valued in any number of scenarios.
import { column, run, type RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { rowsAt } from '@kolmo/math';
import type { Factor, Trade } from '../trade.js';
import { type Book, booksOf, type Coding, plainCoding, sharedKernel } from './book.js';
import { type Extent, type Plan, planOf, type PlanSettings } from './plan.js';
import { Position } from './position.js';
import { type CallOptions, Pricers } from './pricers.js';

/** Gets the value of a trade, with its quantity, in the scenarios from `firstRow` on. */
export type Visitor = (position: Position, values: Float64Array, firstRow: number) => void;

/** Calls to the real pricer, by the place of the trade in the list. */
export type Calls = Map<number, number>;

interface Asking {
  readonly calls?: Calls | undefined;
  /** The trades to value, if not all. */
  readonly only?: ReadonlySet<Position> | undefined;
  /** Whether a checkpoint should hold the answers. */
  readonly isKept?: boolean;
  /** Gets the largest standard error of each trade's value, by its place in the list. */
  readonly noises?: Map<number, number> | undefined;
}

/** Of the table of scenarios by trades, no more entries than this are held at once. */
const MOST_VALUES = 2 ** 20;

export function indices(count: number): number[] {
  const all: number[] = [];
  for (let k = 0; k < count; k++) all.push(k);
  return all;
}

export async function decode(
  coding: Coding,
  codes: Float64Array,
  options: RunOptions,
): Promise<Float64Array> {
  const code = column('code', coding.width);
  const shocks = coding.shocks(code);
  if (shocks === code) return codes;
  const call = { rows: codes.length / coding.width, parameters: coding.parameters, columns: { code: codes } };
  // Its results are too many, for the work they take, to fetch from elsewhere.
  return (await run(sharedKernel(shocks), call, { ...options, executor: undefined })).outputs.value;
}

export function positionsOf(trades: readonly Trade[], factors: readonly Factor[]): Position[] {
  if (!Array.isArray(trades as unknown)) refuse('trades', `must be a list, got ${quote(trades)}`);
  const places = new Map(factors.map(({ name }, k) => [name, k]));
  return trades.map((trade, index) => new Position(trade, index, factors, places));
}

export class Revaluation {
  /** Why each trade that has failed so far did, by its place in the list. Totals leave it out from there on. */
  readonly failures = new Map<number, string>();
  readonly #books: readonly Book[];
  readonly #byPricer: readonly Position[];
  readonly #plain: Coding;

  constructor(
    readonly plans: readonly Plan[],
    readonly factors: readonly Factor[],
    readonly time: number,
    readonly pricers: Pricers,
  ) {
    for (const { position, fault } of plans) if (fault) this.failures.set(position.index, fault);
    const sound = plans.filter(({ fault }) => !fault);
    this.#books = booksOf(
      sound.filter(({ method }) => method !== 'pricer'),
      factors,
      time,
    );
    this.#byPricer = sound.filter(({ method }) => method === 'pricer').map(({ position }) => position);
    this.#plain = plainCoding(factors.length);
  }

  /** The portfolio's value in each scenario. Without a `coding`, `codes` has a row of shocks for each. */
  async totals(codes: Float64Array, coding: Coding = this.#plain, calls?: Calls): Promise<Float64Array> {
    const { options } = this.pricers;
    const totals = new Float64Array(codes.length / coding.width);
    const addTo =
      (sums: Float64Array, rows: readonly number[]): Visitor =>
      (_, values, firstRow) =>
        values.forEach((value, k) => (sums[rows[firstRow + k]] += value || 0));
    for (const book of this.#books) {
      const sums = await book.totals(coding, codes, options);
      const open: number[] = [];
      for (let row = 0; row < sums.length; row++) {
        if (Number.isFinite(sums[row])) totals[row] += sums[row];
        else open.push(row);
      }
      if (open.length === 0) continue;
      const shocks = await decode(coding, rowsAt(codes, coding.width, open), options);
      await this.#eachIn(book, shocks, addTo(totals, open), { calls });
    }
    if (this.#byPricer.length > 0)
      await this.exactly(
        this.#byPricer,
        await decode(coding, codes, options),
        addTo(totals, indices(totals.length)),
        { calls },
      );
    return totals;
  }

  /** Visits the trades in a fixed order, some scenarios at a time. A failed trade has NaN. */
  async each(shocks: Float64Array, visit: Visitor, asking: Asking = {}): Promise<void> {
    for (const book of this.#books) await this.#eachIn(book, shocks, visit, asking);
    await this.exactly(
      this.#byPricer.filter((position) => asking.only?.has(position) ?? true),
      shocks,
      visit,
      asking,
    );
  }

  /** As `each`, by the real pricers. */
  async exactly(
    positions: readonly Position[],
    shocks: Float64Array,
    visit: Visitor,
    asking: Asking = {},
  ): Promise<void> {
    const rows = indices(shocks.length / this.factors.length);
    const atOnce = Math.ceil(MOST_VALUES / rows.length);
    for (let start = 0; start < positions.length; start += atOnce) {
      const some = positions.slice(start, start + atOnce);
      const values = await Promise.all(some.map((position) => this.#ask(position, shocks, rows, asking)));
      some.forEach((position, k) => visit(position, values[k], 0));
    }
  }

  async #ask(
    position: Position,
    shocks: Float64Array,
    rows: readonly number[],
    { calls, isKept, noises }: Asking,
  ): Promise<Float64Array> {
    const { index, quantity } = position;
    if (this.failures.has(index)) return new Float64Array(rows.length).fill(NaN);
    calls?.set(index, (calls.get(index) ?? 0) + rows.length);
    const points = position.pick(shocks, this.factors.length, rows);
    const { values, noise, fault } = await this.pricers[isKept ? 'remembered' : 'at'](
      position,
      points,
      rows.length,
      this.time,
    );
    noises?.set(index, Math.max(noises.get(index) ?? 0, Math.abs(quantity) * noise));
    if (fault && !this.failures.has(index)) this.failures.set(index, fault);
    return values.map((value) => quantity * value);
  }

  async #eachIn(book: Book, shocks: Float64Array, visit: Visitor, asking: Asking): Promise<void> {
    const { positions } = book;
    const wanted = indices(positions.length).filter((slot) => asking.only?.has(positions[slot]) ?? true);
    const { length: width } = this.factors;
    const atOnce = Math.ceil(MOST_VALUES / positions.length);
    for (let first = 0; wanted.length > 0 && first * width < shocks.length; first += atOnce) {
      const part = shocks.subarray(first * width, (first + atOnce) * width);
      const table = await book.each(part, { ...this.pricers.options, executor: undefined });
      const columns = wanted.map(async (slot) => {
        const values = new Float64Array(part.length / width);
        const open: number[] = [];
        for (let row = 0; row < values.length; row++)
          if (!Number.isFinite((values[row] = table[row * positions.length + slot]))) open.push(row);
        if (open.length > 0)
          (await this.#ask(positions[slot], part, open, asking)).forEach(
            (value, k) => (values[open[k]] = value),
          );
        return values;
      });
      (await Promise.all(columns)).forEach((values, k) => visit(positions[wanted[k]], values, first));
    }
  }
}

/** Progress is by the cost of the trades that have been learned. */
export function planAll(
  positions: readonly Position[],
  pricers: Pricers,
  extent: Extent,
  settings: PlanSettings,
  onProgress?: (fraction: number) => void,
): Promise<Plan[]> {
  const total = positions.reduce((sum, { cost }) => sum + cost, 0);
  let done = 0;
  return Promise.all(
    positions.map(async (position) => {
      const plan = await planOf(position, pricers, extent, settings);
      onProgress?.(Math.min((done += position.cost) / total, 1));
      return plan;
    }),
  );
}

/** Prepares trades for scenarios of this `extent`: it compiles their formulas, and learns stand-ins for the dear ones. */
export async function revaluation(
  trades: readonly Trade[],
  {
    factors,
    extent,
    ...settings
  }: PlanSettings & { readonly factors: readonly Factor[]; readonly extent: Extent },
  options: CallOptions = {},
): Promise<Revaluation> {
  const pricers = new Pricers(options);
  const plans = await planAll(positionsOf(trades, factors), pricers, extent, settings);
  return new Revaluation(plans, factors, settings.time, pricers);
}
