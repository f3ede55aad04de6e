import { type Column, loadTable, type Parsed, plainName, streamTable, type Table } from '@kolmo/io';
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
import type { InputFile, TableStream } from './options.js';
import { type PredictionTally, tallied } from './predict-tally.js';
import { besideInput, type PricedTable } from './priced-table.js';
import { sentence } from './summary/format.js';

export interface PredictedRows {
  /** One for each row. NaN, which is `null` in JSON, in the rows that `failures` lists. */
  readonly values: Float64Array;
  /** If the model has several outputs, all of them. `values` is then the first. */
  readonly outputs?: Readonly<Record<string, Float64Array>> | undefined;
  /** In the whole file, `row` counts from 0 and `line` from 1. */
  readonly failures: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  /** The table's columns as they were read, and the line of each row. */
  readonly inputs: Readonly<Record<string, Float64Array>>;
  readonly lines: readonly number[];
  /** With `withTable`: the input's columns, the values and a `reason`, ready for `@kolmo/io/write`. */
  readonly table?: PricedTable;
}

export interface PredictionSummary {
  readonly tally: PredictionTally;
  /** What the model prices, if its file says. */
  readonly product: { readonly type: string } | undefined;
  readonly domain: Domain;
  /** The error that was measured when the model was fitted. */
  readonly validation: Validation | MultiValidation | undefined;
  readonly notes: readonly string[];
  /** Predictions have JavaScript's bits, whatever device trained the model and even if a batch is compiled. */
  readonly runtime: { readonly device: 'js'; readonly precision: 'float64' };
}

export type PredictResult = PredictedRows & PredictionSummary;

interface Settings {
  readonly withTable?: boolean;
  readonly onRows?: (rows: PredictedRows) => void | Promise<void>;
}

/** Each piece of a long table may add its own. */
const MOST_NOTES = 20;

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
  failures: PredictedRows['failures'],
): PricedTable {
  const reasons = Array<string | undefined>(input.rowCount).fill(undefined);
  for (const { row, reason } of failures) reasons[row] = reason;
  const results = new Map<string, Float64Array | typeof reasons>(Object.entries(outputs));
  return besideInput(input, results.set(freeName('reason', results), reasons));
}

/** `before` rows of the file come before this table. */
function predictRows(
  model: Predictor | MultiPredictor,
  table: Table,
  before: number,
  withTable = false,
): PredictedRows {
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
  return {
    values,
    outputs,
    failures: failures.map((failure) => ({ ...failure, row: before + failure.row })),
    inputs,
    lines: table.lines,
    ...(withTable && { table: tableOf(table, outputs ?? { value: values }, failures) }),
  };
}

async function predictTables(
  model: Predictor | MultiPredictor,
  name: string,
  tables: AsyncIterable<Table> | Iterable<Table>,
  { withTable, onRows }: Settings,
): Promise<PredictionSummary> {
  const notes = new Set<string>();
  let tally: PredictionTally | undefined;
  for await (const table of tables) {
    for (const note of table.notes) notes.add(notes.size < MOST_NOTES ? note : 'Further notes are left out.');
    if (table.rowCount === 0) continue;
    const rows = predictRows(model, table, tally?.rows ?? 0, withTable);
    tally = tallied(tally, rows);
    await onRows?.(rows);
  }
  if (!tally) throw new InputError(`${name} has no rows below its header.`);
  if (tally.failed === tally.rows) {
    const { line, reason } = tally.firstFailure!;
    const others = tally.failed > 1 ? ' No other row can be priced either.' : '';
    throw new InputError(`${name}, line ${line}: ${reason}${others}`, { line });
  }
  return {
    tally,
    product: productOf(model),
    domain: model.domain,
    validation: model.validation,
    notes: [...notes, ...warningsOf(model)],
    runtime: { device: 'js', precision: 'float64' },
  };
}

/** Prices each row of a table that has a column for each of the model's inputs. */
export async function predictJob(
  model: Predictor | MultiPredictor,
  { name, contents, sheet }: InputFile & { readonly sheet?: string | undefined },
  settings: Pick<Settings, 'withTable'> = {},
): Promise<PredictResult> {
  const summary = await predictTables(model, name, [await loadTable(contents, { name, sheet })], settings);
  return { ...summary.tally.first, ...summary };
}

/** As `predictJob`, for a table of any length. `onRows` gets its pieces in order, and only the first is kept. */
export const predictStream = (
  model: Predictor | MultiPredictor,
  { name, parts, sheet }: TableStream,
  settings: Settings = {},
): Promise<PredictionSummary> => predictTables(model, name, streamTable(parts, { name, sheet }), settings);
