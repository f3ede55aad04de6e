// A checked trade, with its inputs tied to the factors that move them.
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings } from '@kolmo/kernel/settings';
import type { Factor, ShockKind, Trade, TradeInput } from '../trade.js';

export interface PlacedInput extends TradeInput {
  readonly name: string;
  /** The place of its factor among the trade's own, or -1 if it stays put. */
  readonly axis: number;
}

const DEFAULT_COST = 1e-3;
const FIELDS = ['id', 'quantity', 'inputs', 'pricer', 'batchPricer', 'formula', 'surrogate', 'price', 'cost'];

function checkTrade(trade: Trade, field: string): void {
  checkSettings(field, trade, FIELDS);
  const { id, quantity = 1, price = 0, cost = DEFAULT_COST, inputs, surrogate } = trade;
  const checkNumber = (name: string, value: unknown): void => {
    if (!Number.isFinite(value)) refuse(`${field}.${name}`, `must be a finite number, got ${quote(value)}`);
  };
  if (typeof id !== 'string') refuse(`${field}.id`, `must be a text, got ${quote(id)}`);
  Object.entries({ quantity, price, cost }).forEach(([name, value]) => checkNumber(name, value));
  if (cost <= 0) refuse(`${field}.cost`, `must be a positive number of seconds, got ${cost}`);
  const ways = (['pricer', 'batchPricer', 'formula'] as const).filter((name) => trade[name] !== undefined);
  for (const name of ways)
    if (typeof trade[name] !== 'function')
      refuse(`${field}.${name}`, `must be a function, got ${quote(trade[name])}`);
  if (ways.length === 0 && !surrogate)
    refuse(field, 'needs a pricer, a batchPricer, a formula or a surrogate');
  if (typeof inputs !== 'object' || !inputs)
    refuse(
      `${field}.inputs`,
      `must be such as { spot: { value: 100, factor: "ACME" } }, got ${quote(inputs)}`,
    );
  for (const [name, input] of Object.entries(inputs)) {
    if (typeof input === 'object')
      checkSettings(`${field}.inputs.${name}`, input, ['value', 'factor', 'decays', 'breaks']);
    checkNumber(`inputs.${name}`, typeof input === 'object' ? input.value : input);
  }
  const missing = surrogate?.inputs.find((name) => !Object.hasOwn(inputs, name));
  if (missing) refuse(`${field}.inputs`, `must give ${quote(missing)}, an input of the surrogate`);
}

export class Position {
  readonly quantity: number;
  readonly cost: number;
  readonly inputs: readonly PlacedInput[];
  /** The factors that move it, as places among all factors, in the order of its inputs. */
  readonly factors: readonly number[];
  readonly kinds: readonly ShockKind[];

  constructor(
    readonly trade: Trade,
    readonly index: number,
    all: readonly Factor[],
    places: ReadonlyMap<string | undefined, number>,
  ) {
    checkTrade(trade, `trades[${index}]`);
    this.quantity = trade.quantity ?? 1;
    this.cost = trade.cost ?? DEFAULT_COST;
    const factors: number[] = [];
    this.inputs = Object.entries(trade.inputs).map(([name, given]) => {
      const input = typeof given === 'number' ? { value: given } : given;
      const factor = places.get(input.factor) ?? -1;
      if (factor >= 0 && !factors.includes(factor)) factors.push(factor);
      return { ...input, name, axis: factors.indexOf(factor) };
    });
    this.factors = factors;
    this.kinds = factors.map((factor) => all[factor].shock);
  }

  get hasPricer(): boolean {
    return !!(this.trade.pricer ?? this.trade.batchPricer);
  }

  /** The input is `level + slope * move`, where a move is the shock, or exp(shock) - 1 if that is a logarithm. */
  lineOf({ value, decays, axis }: PlacedInput, time: number): { level: number; slope: number } {
    const level = decays ? Math.max(value - time, 0) : value;
    return { level, slope: axis < 0 ? 0 : this.kinds[axis] === 'absolute' ? 1 : level };
  }

  /** The pricer's inputs, from a column of shocks for each of the trade's factors. */
  columnsAt(shocks: readonly Float64Array[], rows: number, time: number): Record<string, Float64Array> {
    const moves = shocks.map((column, axis) =>
      this.kinds[axis] === 'log' ? column.map(Math.expm1) : column,
    );
    const columns = this.inputs.map((input) => {
      const { level, slope } = this.lineOf(input, time);
      const column = moves[input.axis]?.map((move) => level + slope * move);
      return [input.name, column ?? new Float64Array(rows).fill(level)];
    });
    return Object.fromEntries(columns);
  }

  /** The shocks that take an input to one of its breaks. */
  breaksOn(axis: number, time: number): number[] {
    const moves = this.inputs.flatMap((input) => {
      const { level, slope } = this.lineOf(input, time);
      return input.axis === axis ? (input.breaks ?? []).map((at) => (at - level) / slope) : [];
    });
    return (this.kinds[axis] === 'log' ? moves.map(Math.log1p) : moves).filter(Number.isFinite);
  }

  /** Its factors' columns of `shocks`, which has a row of `width` numbers for each scenario. */
  pick(shocks: Float64Array, width: number, rows: readonly number[]): Float64Array[] {
    return this.factors.map((factor) => {
      const column = new Float64Array(rows.length);
      for (let k = 0; k < rows.length; k++) column[k] = shocks[rows[k] * width + factor];
      return column;
    });
  }
}
