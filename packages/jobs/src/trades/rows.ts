// Makes a request to the pricer of each row: the job, with the row's cells in place of its fields.
import type { Column, Table } from '@kolmo/io';
import { didYouMean, listLines, quote } from '@kolmo/kernel/messages';
import { isOnRates } from '../any-method.js';
import { CellReader, isBlank, RowFault } from './cells.js';
import { catalogues, type Part, type Shape } from './fields.js';
import { toCarry, type Use, WORDS } from './layout.js';
import { knownWords, type Said, saidIn, together } from './words.js';

type Fields = Record<string, unknown>;
export type Parts = { readonly [Name in Part]?: Fields | undefined };

export interface Trade {
  readonly parts: Parts;
  /** Signed, and times any multiplier. */
  readonly quantity: number;
}

interface Source extends Use {
  readonly reader: CellReader;
  readonly part: string;
  readonly field: string;
}

const NUMBER: Shape = { number: true };
/** Desks use one word for both, and a table of mixed products has one column. */
const STAND_INS: Readonly<Record<string, string>> = { expiry: 'maturity', maturity: 'expiry' };
const CERTAIN: readonly unknown[] = ['zero-bond', 'bond', 'swap'];
const LEVELS = ['strike', 'barrier', 'spot'];
/** A bare number above these is more likely a percentage than a decimal. */
const USUAL_MOST = { rate: 0.25, volatility: 3 };
const RATES = ['rate', 'dividendYield', 'coupon', 'knownRates'];
const STRUCK_AT_A_RATE: readonly unknown[] = ['swap', 'swaption', 'cap', 'floor'];
const LOGNORMAL: readonly unknown[] = ['black-scholes', 'black', 'merton'];

function usualMost(field: string, type: unknown): number {
  if (RATES.includes(field) || (field === 'strike' && STRUCK_AT_A_RATE.includes(type)))
    return USUAL_MOST.rate;
  return field === 'volatility' && LOGNORMAL.includes(type) ? USUAL_MOST.volatility : Infinity;
}

const SPOKEN = ['right', 'side', 'barrierType'] as const;

export class TradeReader {
  /** Whether the table sizes its trades. */
  readonly hasQuantity: boolean;
  readonly #table: Table;
  #job: Parts;
  readonly #sources: readonly Source[];
  readonly #sourcesOf: (part: string) => readonly Source[];
  readonly #meanings = new Map<Column, Map<string, Said | undefined>>();
  /** The columns that say buy or sell in some row. */
  readonly #directing = new Set<Column>();
  readonly #hasTypes: boolean;
  /** Rows that repeat a market or a model share one object, which the pricer then checks once. */
  readonly #shared = new Map<string, Fields>();
  readonly #unsized: number[] = [];

  constructor(table: Table, uses: readonly Use[], job: Parts) {
    this.#table = table;
    this.#job = job;
    this.#sources = uses.map((use) => {
      const [part, ...path] = use.meaning.split('.');
      return { ...use, part, field: path.join('.'), reader: new CellReader(table, use.column, use) };
    });
    const byPart = new Map(
      this.#sources.map(({ part }) => [part, this.#sources.filter((one) => one.part === part)]),
    );
    this.#sourcesOf = (part) => byPart.get(part) ?? [];
    for (const { column, stem } of this.#sourcesOf(WORDS))
      this.#meanings.set(column, saidIn(column.cells, stem));
    for (const [column, byCell] of this.#meanings)
      if ([...byCell.values()].some((one) => one?.direction)) this.#directing.add(column);
    const said = [...this.#meanings.values()].flatMap((byCell) => [...byCell.values()]);
    this.#hasTypes = job.product?.type !== undefined || said.some((one) => one?.type ?? one?.isEuropean);
    this.hasQuantity =
      byPart.has('quantity') || byPart.has('multiplier') || said.some((one) => one?.direction);
  }

  /** What was assumed in the rows read so far. */
  get notes(): string[] {
    return [
      ...(this.#hasTypes
        ? []
        : ['Neither the job nor the table gives a type, so the trades are European options.']),
      ...(this.hasQuantity && this.#sourcesOf('quantity').length === 0
        ? ['No column gives a quantity, so each trade counts as 1.']
        : []),
      ...(this.#unsized.length > 0
        ? [`The quantity is blank on ${listLines(this.#unsized)}, and counts as 1.`]
        : []),
    ];
  }

  /** The column whose cell gave a field such as `product.strike`, if one did. */
  labelOf(field: string, row: number): string | undefined {
    const source = this.#sources.find(({ meaning }) => field === meaning || field.startsWith(`${meaning}[`));
    return source && !isBlank(source.column.cells[row]) ? source.column.label : undefined;
  }

  /** A row that `isOther`, such as one of shares, has no product, and its words tell only its direction. */
  read(row: number, isOther = false): Trade | RowFault {
    try {
      const malformed = this.#table.malformed.get(row);
      if (malformed) throw new RowFault(malformed);
      if (!isOther && this.#sources.every(({ column }) => isBlank(column.cells[row]))) {
        throw new RowFault('the row has none of the terms of a trade');
      }
      const said = this.#said(row, isOther);
      const product = isOther ? undefined : this.#product(row, said);
      const model = CERTAIN.includes(product?.type) ? this.#curveModel(row) : this.#part('model', row);
      const [market, method] = [this.#part('market', row), this.#part('method', row)];
      return { parts: { product, market, model, method }, quantity: this.#quantity(row, said) };
    } catch (error) {
      if (error instanceof RowFault) return error;
      throw error;
    }
  }

  #filled(part: string, row: number): Source[] {
    return this.#sourcesOf(part).filter(({ column }) => !isBlank(column.cells[row]));
  }

  #said(row: number, isOther: boolean): Said {
    let all: Said | string = {};
    for (const { column } of this.#filled(WORDS, row)) {
      const cell = column.cells[row];
      const said = this.#meanings.get(column)!.get(cell);
      if (!said && isOther && !this.#directing.has(column)) continue;
      if (!said) {
        const hint = didYouMean(cell, knownWords()) || toCarry(column);
        throw new RowFault(
          `${column.label} has ${quote(cell)}, which is not a product, a right or a side. ${hint}`,
        );
      }
      all = together(all, said);
      if (typeof all === 'string') throw new RowFault(`the row says ${all}`);
    }
    if (all.isEuropean && (all.type === 'american' || all.type === 'bermudan')) {
      throw new RowFault(`the row says both european and ${all.type}`);
    }
    return all;
  }

  #product(row: number, said: Said): Fields {
    const defaults = this.#job.product;
    const isEarly = defaults?.type === 'american' || defaults?.type === 'bermudan';
    const isOverruled = isEarly ? said.isEuropean : said.isPlain;
    const usual = isOverruled ? undefined : (defaults?.type as string | undefined);
    const type =
      said.type ?? usual ?? (said.isEuropean || said.isPlain || !this.#hasTypes ? 'european' : undefined);
    if (!type) throw new RowFault('the row does not give its type of product, and the job has none');
    const fields = catalogues().product.get(type)!;
    const product: Fields = { type };
    for (const name in defaults) if (fields.has(name)) product[name] = defaults[name];
    for (const name of SPOKEN) if (said[name]) product[name] = said[name];
    if (said.right && fields.has('side') && !fields.has('right')) {
      throw new RowFault(`a ${type} is a payer or a receiver, not a call or a put`);
    }
    const sources = this.#filled('product', row);
    for (const source of sources) {
      const other = STAND_INS[source.field];
      const isFree = fields.has(other) && !sources.some(({ field }) => field === other);
      const name = !fields.has(source.field) && isFree ? other : source.field;
      product[name] = this.#value(source, row, fields.get(name), type);
    }
    if (product.initial === undefined && !isOnRates(product)) this.#checkLevels(sources, row);
    return product;
  }

  /** A strike of 95% would otherwise be priced as one of 0.95. */
  #checkLevels(sources: readonly Source[], row: number): void {
    for (const { field, column, reader } of sources) {
      if (!LEVELS.includes(field) || !reader.isPercent(row)) continue;
      throw new RowFault(`${column.label} has a percentage, but this ${field} must be a price`);
    }
  }

  #value(
    { column, reader, part, field }: Source,
    row: number,
    shape: Shape | undefined,
    type?: string,
  ): unknown {
    const fault = (cause: string): RowFault =>
      new RowFault(`${column.label} has ${quote(column.cells[row])}, ${cause}`);
    if (!shape) throw fault(`but the ${type} ${part} has no ${field}. Empty the cell. ${toCarry(column)}`);
    const value = reader.read(row, shape);
    const most = usualMost(field, type);
    const isHigh = (x: unknown): boolean => typeof x === 'number' && Math.abs(x) > most;
    const high = Array.isArray(value) ? value.find(isHigh) : isHigh(value) && value;
    if (!high || !reader.isBare(row)) return value;
    const [decimal, percent] = [high / 100, 100 * high].map((x) => Number(x.toPrecision(12)));
    throw fault(
      `which as a decimal is ${percent}%. If it is a percentage, write ${decimal} or name the column ${quote(`${column.name} (%)`)}. Otherwise write ${percent}%`,
    );
  }

  #part(part: Exclude<Part, 'product'>, row: number): Fields | undefined {
    const sources = this.#filled(part, row);
    const defaults = this.#job[part];
    if (sources.length === 0) return defaults;
    const key = part + sources.map(({ column }) => `\0${column.index} ${column.cells[row]}`).join('');
    const known = this.#shared.get(key);
    if (known) return known;

    const catalogue = catalogues()[part];
    const named = sources
      .find(({ field }) => field === 'type')
      ?.reader.read(row, { words: [...catalogue.keys()] });
    const type = (named ?? defaults?.type) as string | undefined;
    const fields = catalogue.get(part === 'market' ? '' : type!);
    // A row with another model or method than the job's gives all of it.
    const made: Fields = type === defaults?.type ? { ...defaults } : { type };
    for (const source of sources) {
      const { field, reader } = source;
      if (field.startsWith('parameters.')) {
        const value = reader.read(row, { number: true, list: true });
        made.parameters = { ...(made.parameters as Fields), [field.slice('parameters.'.length)]: value };
      } else if (field !== 'type' && fields) {
        made[field] = this.#value(source, row, fields.get(field), type);
      }
    }
    if (part === 'market') this.#checkLevels(sources, row);
    this.#shared.set(key, made);
    return made;
  }

  /** A bond among options needs none of their volatility, but a short-rate model may be what makes its curve. */
  #curveModel(row: number): Fields | undefined {
    const model = this.#part('model', row);
    const fields = catalogues().model.get(model?.type as string);
    return fields?.has('volatility') || fields?.has('v0') ? undefined : model;
  }

  /** Lets go of what the rows so far shared. The next rows fill the fields of `job`. */
  forget(job: Parts = this.#job): void {
    this.#job = job;
    this.#shared.clear();
  }

  #quantity(row: number, { direction }: Said): number {
    const [quantity, multiplier = 1] = ['quantity', 'multiplier'].map((part) => {
      const [source] = this.#filled(part, row);
      const value = source?.reader.read(row, NUMBER);
      if (value === undefined || typeof value === 'number') return value;
      throw new RowFault(
        `${source.column.label} has ${quote(source.column.cells[row])}, which is not a number`,
      );
    });
    if (multiplier <= 0) throw new RowFault(`the multiplier must be above 0, got ${multiplier}`);
    if (quantity === undefined && this.#sourcesOf('quantity').length > 0)
      this.#unsized.push(this.#table.lines[row]);
    const size = (quantity ?? 1) * multiplier;
    if (direction === 'buy' && size < 0) throw new RowFault('the row says buy, but its quantity is negative');
    return direction === 'sell' ? -Math.abs(size) : size;
  }
}
