// A trade whose row names a saved surrogate. The row and its underlying give the model's inputs.
import type { Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { type Dating, type Rate, type Time, yearsTo, zeroRate } from '@kolmo/market';
import type { TradeRequest } from '@kolmo/pricing';
import type { Trade, TradeInput } from '@kolmo/risk';
import type { Surrogate } from '@kolmo/surrogates';
import type { PriceJob } from '../price.js';
import { CellReader, headerOf, isBlank, RowFault } from '../trades/cells.js';
import { catalogues } from '../trades/fields.js';
import { meaningOf, type Use } from '../trades/layout.js';
import type { Parts } from '../trades/rows.js';
import { pathOf, valueAt } from '../train/fields.js';
import { pricesAnywhere } from './batch-pricer.js';
import { factorName, type Holding } from './trade.js';

const TIMES = ['product.expiry', 'product.maturity'];
/** Of the pricer of a job that was worth learning. */
const COST = 0.01;

export class SurrogateInputs {
  readonly #readers = new Map<unknown, CellReader>();

  constructor(
    private readonly table: Table,
    private readonly uses: readonly Use[],
  ) {}

  of(
    surrogate: Surrogate,
    row: number,
    parts: Parts,
    underlying: string | undefined,
  ): Record<string, TradeInput> {
    const expiry = surrogate.inputs.find((name) => TIMES.includes(meaningOf(name, this.table)!));
    const read = (name: string): TradeInput => {
      const meaning = meaningOf(name, this.table) ?? `model.${name}`;
      const [part, ...path] = meaning.split('.');
      const given =
        this.#cell(name, meaning, row, name === expiry) ??
        valueAt(parts, [part, ...path]) ??
        (meaning === 'market.dividendYield' ? 0 : undefined);
      if (name === expiry && given !== undefined)
        return { value: yearsTo(parts.market as Dating, given as Time, name), decays: true };
      const isCurve = part === 'market' && typeof given === 'object' && !Array.isArray(given);
      const value = isCurve ? zeroRate(given as Rate, expiry ? read(expiry).value : 1) : given;
      if (typeof value !== 'number')
        throw new InputError(
          `its surrogate needs a number for ${quote(name)}, got ${quote(value)}. Give it in a column of that name`,
        );
      return part === 'product' ? { value } : { value, factor: factorName(underlying, path.at(-1) ?? name) };
    };
    return Object.fromEntries(surrogate.inputs.map((name) => [name, read(name)]));
  }

  #cell(name: string, meaning: string, row: number, time: boolean): unknown {
    const column = this.table.find(name) ?? this.uses.find((use) => use.meaning === meaning)?.column;
    if (!column || isBlank(column.cells[row])) return undefined;
    if (!this.#readers.has(column))
      this.#readers.set(column, new CellReader(this.table, column, headerOf(column)));
    try {
      return this.#readers.get(column)!.read(row, { number: true, time });
    } catch (error) {
      throw error instanceof RowFault ? new InputError(error.reason) : error;
    }
  }
}

/** A surrogate that was trained from a job carries it, and that job is its real pricer. */
export function surrogateTrade(
  surrogate: Surrogate,
  inputs: Record<string, TradeInput>,
  { underlyings: _, ...holding }: Holding,
): Trade {
  const { market, model, product, method } = (surrogate.details ?? {}) as Partial<PriceJob>;
  const trade = { ...holding, inputs, surrogate };
  if (!market || !model || !product) return trade;
  const request = { market, model, product, method };
  // The saved product lacks the terms that are inputs.
  const isTerm = (name: string): boolean => !!catalogues().product.get(product.type)?.has(name);
  const places = surrogate.inputs.map((name) => ({
    path: pathOf(request, isTerm(name) ? `product.${name}` : name),
    value: 0,
  }));
  return {
    ...trade,
    cost: COST,
    batchPricer(named, options) {
      const columns = surrogate.inputs.map((name) => named[name]);
      return pricesAnywhere(
        { request: request as TradeRequest, method: '', places, columns, rows: columns[0].length },
        COST,
        options,
      );
    },
  };
}
