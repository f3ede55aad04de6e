// The inputs of American prices and implied volatilities, for one option or a batch, and which rows need the grid.
import { column, InputError, type Call, type Expr } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { dividendMarketSchema, dividendsOf, dividendValue, dividendYieldOf, validate } from '@kolmo/market';
import type { CashDividendInput, CurveInput, Market, Right } from '@kolmo/market';
import { checkObject, ruleMessage, rulesOf, shapeOf, unknownField } from '../analytic/contract.js';
import type { Columns, Fields, Shape } from '../analytic/contract.js';
import {
  batchCall,
  type BatchOptions,
  type Fault,
  type RejectedRow,
  rowOf,
  toNumber,
} from '../analytic/rows.js';
import { plainPayoff, type Problem } from './grid/problem.js';
import { type Accuracy, ruleTables } from './integral/rules.js';
import type { AmericanFormulas } from './integral/value.js';

interface RowTerms {
  readonly right: Right;
  readonly spot: number;
  readonly strike: number;
  /** Years. At 0 the price is the payoff. */
  readonly expiry: number;
}

interface Carry<Flat> {
  readonly rate: Flat | CurveInput;
  readonly dividendYield?: Flat | CurveInput | undefined;
  /** Times in years. At each the spot falls by the amount. */
  readonly dividends?: readonly CashDividendInput[] | undefined;
}

export interface AmericanOption extends RowTerms, Carry<number> {}

/** Curves and dividends are the same for all rows. */
export type AmericanColumns<Given> = Columns<RowTerms & Given> & Carry<number | ArrayLike<number>>;

const TERMS = ['right', 'spot', 'strike', 'expiry', 'rate', 'dividendYield'];
const CURVES = ['rate', 'dividendYield'] as const;

/** Cash dividends and curves go to the grid, and the kernel only checks the rest of such a row. */
export const isFlat = (): Expr => column('isFlat');

export const optionColumns = (): AmericanFormulas => ({
  sign: column('right'),
  spot: column('spot'),
  strike: column('strike'),
  expiry: column('expiry'),
  rate: column('rate'),
  dividendYield: column('dividendYield'),
});

export const americanShape = (given: Shape['given']): Shape => shapeOf({}, given, 'black-scholes');

const isCurve = (value: unknown): boolean => typeof value === 'object' && value !== null && 'times' in value;

function checkNames(input: Fields, given: Shape['given']): void {
  checkObject(input, given);
  const fields = [...TERMS, given, 'dividends'];
  const field = Object.keys(input).find((name) => !fields.includes(name));
  if (field !== undefined) throw unknownField(field, fields, 'an American');
}

function undatedMarket(shared: Fields): Market {
  try {
    return validate(dividendMarketSchema, { spot: 1, rate: 0, ...shared });
  } catch (error) {
    if (!(error instanceof InputError && error.message.includes('market.date'))) throw error;
    const fix = 'There is no market here: give times in years, or call price(), which takes one.';
    throw new InputError(`${error.message} ${fix}`, error.place);
  }
}

export class AmericanRows {
  readonly shape: Shape;
  readonly call: Call;
  readonly #input: Fields;
  readonly #columns: Record<string, number | ArrayLike<number>>;
  /** What all rows share, with stand-ins for the rest. */
  readonly #shared: Market | undefined;
  readonly #curves: readonly string[];

  constructor(
    options: object,
    given: Shape['given'],
    kind: 'one' | 'batch',
    readonly accuracy: Accuracy = 'high',
  ) {
    const input = options as Fields;
    checkNames(input, given);
    this.shape = americanShape(given);
    this.#curves = CURVES.filter((name) => isCurve(input[name]));
    const { dividends, ...terms } = input as Record<string, unknown>;
    if (dividends !== undefined || this.#curves.length > 0) {
      const curves = Object.fromEntries(this.#curves.map((name) => [name, input[name]]));
      this.#shared = undatedMarket({ ...curves, dividends });
      for (const name of this.#curves) terms[name] = 0;
    }
    this.#input = terms;
    const { rows, columns } = kind === 'batch' ? batchCall(terms, this.shape) : oneRow(terms, this.shape);
    const flatUntil = this.#curves.length > 0 ? 0 : (this.#shared?.dividends?.[0].time ?? Infinity);
    const isFlatUntil = (expiry: number): number => Number(expiry < flatUntil || expiry === 0);
    const { expiry } = columns;
    columns.isFlat =
      typeof expiry === 'number' ? isFlatUntil(expiry) : Float64Array.from(expiry, isFlatUntil);
    if (kind === 'batch') {
      // One compiled kernel then serves every mixture of numbers and arrays.
      for (const [name, x] of Object.entries(columns))
        if (typeof x === 'number') columns[name] = new Float64Array(rows).fill(x);
    }
    this.#columns = columns;
    this.call = { rows, columns, parameters: ruleTables(accuracy) };
  }

  /** A row as the user wrote it. */
  inputAt(row: number): Fields {
    return rowOf(this.#input, row);
  }

  numberAt(field: string, row: number): number {
    const values = this.#columns[field];
    return typeof values === 'number' ? values : values[row];
  }

  /** The fault that a kernel numbered, if it is that of a single field. */
  brokenRule(fault: number, row: number): Fault | undefined {
    const rule = rulesOf(this.shape).at(fault);
    return (
      rule && { kind: 'invalid', field: rule.field, reason: ruleMessage(rule, this.inputAt(row)[rule.field]) }
    );
  }

  /** For a row that obeys the rules. */
  problemAt(row: number, volatility: number): Problem | Fault {
    const [spot, expiry] = [this.numberAt('spot', row), this.numberAt('expiry', row)];
    const shared = this.#shared;
    const rate = this.#curves.includes('rate') ? shared!.rate : this.numberAt('rate', row);
    const dividendYield = this.#curves.includes('dividendYield')
      ? dividendYieldOf(shared!)
      : this.numberAt('dividendYield', row);
    const market = { spot, rate, dividendYield, dividends: shared ? dividendsOf(shared, expiry) : [] };
    const paid = dividendValue(market, 0, expiry);
    if (paid >= spot) {
      const reason = `dividends must be worth less than the spot (${spot}), got ${paid.toPrecision(6)}. Are they in the same unit?`;
      return { kind: 'invalid', field: 'dividends', reason };
    }
    const payoff = plainPayoff(this.numberAt('right', row), this.numberAt('strike', row));
    return { ...market, volatility, payoff, expiry, exercise: 'any time' };
  }
}

/** Whatever is not a number becomes NaN, so that the kernel's rules word the refusal. */
function oneRow(terms: Fields, shape: Shape): ReturnType<typeof batchCall> {
  const columns = Object.fromEntries(
    shape.fields.map((field) => [field, toNumber(shape, field, terms[field])]),
  );
  return { rows: 1, columns };
}

/** Has `finish` deal with each row that the kernel gave a fault code, and lists those that it refuses. */
export async function finishRows(
  codes: Float64Array,
  finish: (row: number) => Fault | undefined,
  { signal }: BatchOptions,
): Promise<RejectedRow[]> {
  const rejected: RejectedRow[] = [];
  const pause = pauser(signal);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) continue;
    const fault = finish(row);
    if (fault) rejected.push({ row, ...fault });
    await pause();
  }
  return rejected;
}
