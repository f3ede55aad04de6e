// The priced table, kept by column so that a row costs only its numbers.
import type { Table } from '@kolmo/io';
import type { OutputCell } from '@kolmo/io/write';
import type { AnyPriceResult } from '../any-method.js';
import { entriesOf } from '../greek-entries.js';
import { besideInput, type PricedTable } from '../priced-table.js';

const DETAILS = ['lower', 'upper', 'parRate', 'annuity', 'accruedInterest'] as const;
/** The input may have a column of dividend yields. */
const GREEK_COLUMNS: Readonly<Record<string, string>> = { dividendYield: 'dividendRho' };
const GREEK_ORDER = ['delta', 'gamma', 'vega', 'theta', 'rho', 'dividendRho', 'parameters'];

export class Results {
  readonly prices: Float64Array;
  readonly errors: Float64Array;
  readonly presentValues: Float64Array;
  readonly #methods: (string | undefined)[];
  readonly #notes: (string | undefined)[];
  readonly #reasons: (string | undefined)[];
  readonly #details = new Map<string, Float64Array>();
  readonly #greeks = new Map<string, Float64Array>();
  readonly #rows: number;

  constructor(rows: number) {
    this.#rows = rows;
    [this.prices, this.errors, this.presentValues] = [0, 0, 0].map(() => new Float64Array(rows).fill(NaN));
    [this.#methods, this.#notes, this.#reasons] = [0, 0, 0].map(() => Array<undefined>(rows).fill(undefined));
  }

  fail(row: number, reason: string): void {
    this.#reasons[row] = reason;
  }

  add(row: number, result: AnyPriceResult, quantity: number): void {
    this.prices[row] = result.price;
    // Hagan's expansion does not know its error.
    this.errors[row] = result.standardError || (result.error ?? (result.method === 'hagan' ? NaN : 0));
    this.presentValues[row] = quantity * result.price;
    this.#methods[row] = result.method;
    if (result.notes.length > 0) this.#notes[row] = result.notes.join(' ');
    for (const name of DETAILS)
      if (result[name] !== undefined) this.#set(this.#details, name, row, result[name]);
    for (const [greek, value] of Object.entries(result.greeks ?? {})) {
      const name = GREEK_COLUMNS[greek] ?? greek;
      if (typeof value === 'number') this.#set(this.#greeks, name, row, value);
      else for (const [entry, each] of entriesOf(name, value)) this.#set(this.#greeks, entry, row, each);
    }
  }

  #set(columns: Map<string, Float64Array>, name: string, row: number, value: number): void {
    if (!columns.has(name)) columns.set(name, new Float64Array(this.#rows).fill(NaN));
    columns.get(name)![row] = value;
  }

  /** The input's columns, and then the results. */
  beside(input: Table, hasQuantity: boolean): PricedTable {
    const place = (name: string): number => GREEK_ORDER.indexOf(/^\w+/.exec(name)![0]);
    const own = new Map<string, ArrayLike<OutputCell>>([
      ['line', input.lines],
      ['price', this.prices],
      ['error', this.errors],
      ...(hasQuantity ? [['presentValue', this.presentValues] as const] : []),
      ['method', this.#methods],
      ...[...this.#greeks].sort(([a], [b]) => place(a) - place(b)),
      ...this.#details,
      ['notes', this.#notes],
      ['reason', this.#reasons],
    ]);
    return besideInput(input, own, ['presentValue']);
  }
}

/** The priced table as one record for each row, with `null` for an empty cell. */
export function tradeRows({ table }: { readonly table: PricedTable }): Record<string, OutputCell>[] {
  const columns = [...table];
  const cellAt = (cell: OutputCell): OutputCell => (cell === undefined || Number.isNaN(cell) ? null : cell);
  return Array.from(table.get('line')!, (_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cellAt(cells[row])])),
  );
}
