import { type Column, loadTable, type Parsed, plainName, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import type {
  Domain,
  MultiPredictor,
  MultiValidation,
  Predictor,
  Validation,
} from '@kolmo/surrogates/predict';
import { freeName } from './columns.js';
import { productOf, warningsOf } from './model-details.js';
import type { InputFile } from './options.js';
import { besideInput, type PricedTable } from './priced-table.js';
import { sentence } from './summary/format.js';

export interface PredictResult {
  /** One for each row of the table. NaN, which is `null` in JSON, in the rows that `failures` lists. */
  readonly values: Float64Array;
  /** If the model has several outputs, all of them. `values` is then the first. */
  readonly outputs?: Readonly<Record<string, Float64Array>> | undefined;
  /** `row` counts from 0 and `line`, in the file, from 1. */
  readonly failures: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  /** The table's columns as they were read, and the line of each row. */
  readonly inputs: Readonly<Record<string, Float64Array>>;
  readonly lines: readonly number[];
  /** With `withTable`: the input's columns, the values and a `reason`, ready for `@kolmo/io/write`. */
  readonly table?: PricedTable;
  /** What the model prices, if its file says. */
  readonly product: { readonly type: string } | undefined;
  readonly domain: Domain;
  /** The error that was measured when the model was fitted. */
  readonly validation: Validation | MultiValidation | undefined;
  readonly notes: readonly string[];
  /** Predictions have JavaScript's bits, whatever device trained the model and even if a batch is compiled. */
  readonly runtime: { readonly device: 'js'; readonly precision: 'float64' };
}

/** Terms that a learned product holds fixed, and that a table of trades is likely to vary. */
const FIXED_TERMS = ['strike', 'barrier', 'right'];
/** A term may be printed to six digits. */
const ROUNDING = 1e-5;

interface Details {
  readonly product?: { readonly type: string } & Record<string, unknown>;
  /** The numbers of a job that its surrogate does not take, by each name that a column may give them. */
  readonly fixed?: Record<string, unknown>;
}

/** By row, why it describes another product, model or market than the one that was learned. */
export function otherProducts(
  table: Table,
  inputs: readonly string[],
  { product, fixed }: Details,
): Map<number, string> {
  const held = [
    ...FIXED_TERMS.map((term) => [term, product?.[term]] as const),
    ...Object.entries(fixed ?? {}),
  ];
  const terms = new Map(held.map((entry) => [plainName(entry[0]), entry]));
  const taken = inputs.map((input) => table.find(input));
  const reasons = new Map<number, string>();
  for (const column of table.columns) {
    const [term, learned] = terms.get(plainName(column.name)) ?? [];
    if (taken.includes(column) || learned === undefined) continue;
    const numbers = typeof learned === 'number' ? inputIn(column, '').values : undefined;
    for (const [row, cell] of column.cells.entries()) {
      const differs = numbers
        ? Math.abs(numbers[row] - Number(learned)) > ROUNDING * Math.abs(Number(learned))
        : !JSON.stringify(learned).startsWith(`"${cell.toLowerCase()}`);
      if (differs)
        reasons.set(
          row,
          `the ${term} is ${quote(cell)}, but the model was learned for ${quote(learned)} only`,
        );
    }
  }
  return reasons;
}

/** A column headed as percentages gives decimals, unless `name` says that they are percentages too. */
export function inputIn(column: Column, name: string): Parsed<Float64Array> {
  const { values, faults } = column.tryNumbers();
  const isPercent =
    `${column.name}${column.unit}`.includes('%') && !name.includes('%') && !column.showsPercent;
  return { values: isPercent ? values.map((value) => value / 100) : values, faults };
}

function tableOf(
  input: Table,
  outputs: Readonly<Record<string, Float64Array>>,
  failures: PredictResult['failures'],
): PricedTable {
  const reasons = Array<string | undefined>(input.rowCount).fill(undefined);
  for (const { row, reason } of failures) reasons[row] = reason;
  const results = new Map<string, Float64Array | typeof reasons>(Object.entries(outputs));
  return besideInput(input, results.set(freeName('reason', results), reasons));
}

/** Prices each row of a table that has a column for each of the model's inputs. */
export async function predictJob(
  model: Predictor | MultiPredictor,
  { name, contents, sheet }: InputFile & { readonly sheet?: string | undefined },
  { withTable = false } = {},
): Promise<PredictResult> {
  const table = await loadTable(contents, { name, sheet });
  // `learn` stores these, but a model's details may be any JSON.
  const details = (model.details ?? {}) as Details;
  const columns = model.inputs.map((input) => inputIn(table.column(input), input));
  const inputs = Object.fromEntries(model.inputs.map((input, i) => [input, columns[i].values]));
  const batch = model.predictBatch(inputs);
  const outputs = batch.values instanceof Float64Array ? undefined : batch.values;
  const values = outputs ? Object.values(outputs)[0] : (batch.values as Float64Array);
  const failures = batch.failures.map(({ row, reason }) => {
    const unreadable = columns.find(({ faults }) => faults.has(row))?.faults.get(row);
    return { row, line: table.lines[row], reason: unreadable ? sentence(unreadable) : reason };
  });
  for (const [row, reason] of otherProducts(table, model.inputs, details)) {
    if (!Number.isNaN(values[row])) failures.push({ row, line: table.lines[row], reason: sentence(reason) });
    for (const column of Object.values(outputs ?? [values])) column[row] = NaN;
  }
  failures.sort((a, b) => a.row - b.row);
  if (failures.length === table.rowCount) {
    const [{ line, reason }] = failures;
    const others = failures.length > 1 ? ' No other row can be priced either.' : '';
    throw new InputError(`${name}, line ${line}: ${reason}${others}`, { line });
  }
  return {
    values,
    outputs,
    failures,
    inputs,
    lines: table.lines,
    ...(withTable && { table: tableOf(table, outputs ?? { value: values }, failures) }),
    product: productOf(model),
    domain: model.domain,
    validation: model.validation,
    notes: [...table.notes, ...warningsOf(model)],
    runtime: { device: 'js', precision: 'float64' },
  };
}
