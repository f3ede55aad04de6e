// Hands one option or a batch of them to a kernel. The kernel checks the values; this checks only their kinds.
import { InputError, rowFunction, type Kernel, type RunOptions } from '@kolmo/kernel';
import { quote } from '@kolmo/kernel/messages';
import type { Fields, Shape } from './contract.js';

/** These formulas are built for float64, and always run in it. */
export type BatchOptions = Omit<RunOptions, 'precision'>;

export const inFloat64 = (options: BatchOptions = {}): RunOptions =>
  Object.assign({}, options, { precision: 'float64' } as const);

export interface RejectedRow {
  /** Counted from 0. */
  readonly row: number;
  /** For counting; `reason` is for reading. */
  readonly kind: 'invalid' | 'expired' | 'below-bound' | 'above-bound' | 'undetermined';
  /** The input most likely at fault. */
  readonly field: string;
  readonly reason: string;
}

export type Fault = Omit<RejectedRow, 'row'>;

/** Anything but a number or a right becomes NaN, which the kernel refuses. */
export function toNumber(shape: Pick<Shape, 'model'>, field: string, value: unknown): number {
  if (field === 'right' && typeof value === 'string')
    return value === 'call' ? 1 : value === 'put' ? -1 : NaN;
  if (value !== undefined) return typeof value === 'number' ? value : NaN;
  const isOptional = field === 'dividendYield' || (field === 'rate' && shape.model !== 'black-scholes');
  return isOptional ? 0 : NaN;
}

/** The kernel's outputs for one option, in an array that the next call reuses. */
export function rowEvaluator(kernel: Kernel, shape: Shape): (input: Fields) => Float64Array {
  const evaluate = rowFunction(kernel, shape.fields);
  return (input) => evaluate(...shape.fields.map((field) => toNumber(shape, field, input[field])));
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

export function rowOf(batch: Fields, row: number): Fields {
  const values = { ...batch };
  for (const field in values) {
    const value = values[field];
    if (isList(value)) values[field] = value[row];
  }
  return values;
}

export interface BatchCall {
  readonly rows: number;
  readonly columns: Record<string, number | ArrayLike<number>>;
}

export function batchCall(batch: Fields, shape: Pick<Shape, 'model' | 'fields' | 'isDigital'>): BatchCall {
  const lists = shape.fields.filter((field) => isList(batch[field]));
  const lengthOf = (field: string): number => (batch[field] as ArrayLike<unknown>).length;
  const rows = lists.length > 0 ? lengthOf(lists[0]) : 1;
  const columns: BatchCall['columns'] = {};
  for (const field of shape.fields) {
    const value = batch[field];
    if (!isList(value)) {
      columns[field] = toNumber(shape, field, value);
      if (Number.isNaN(columns[field]) && (field !== 'cash' || shape.isDigital)) {
        const need = field === 'right' ? '"call", "put"' : 'a number';
        throw new InputError(`${field} must be ${need} or an array, got ${quote(value)}.`, { field });
      }
    } else if (value.length !== rows) {
      throw new InputError(`${field} has ${value.length} rows, but ${lists[0]} has ${rows}.`, { field });
    } else if (Array.isArray(value)) {
      const numbers = new Float64Array(rows);
      for (let row = 0; row < rows; row++) numbers[row] = toNumber(shape, field, value[row] ?? NaN);
      columns[field] = numbers;
    } else {
      columns[field] = value as ArrayLike<number>;
    }
  }
  return { rows, columns };
}

/** Replaces the fault codes in `values` by NaN, and has `explain` word each. */
export function takeFaults(
  values: Float64Array,
  explain: (fault: number, row: number) => Fault,
): RejectedRow[] {
  const rejected: RejectedRow[] = [];
  for (let row = nextFault(values, 0); row < values.length; row = nextFault(values, row + 1)) {
    const { kind, field, reason } = explain(faultNumber(values[row]), row);
    rejected.push({ row, kind, field, reason });
    values[row] = NaN;
  }
  return rejected;
}

function nextFault(values: Float64Array, from: number): number {
  let row = from;
  while (row < values.length && values[row] >= 0) row++;
  return row;
}

/** The place of the failed condition, from the code that `valueOrFault` gave. */
export const faultNumber = (code: number): number => -1 - code;

export function refuse({ field, reason }: Fault): never {
  throw new InputError(reason, { field });
}
