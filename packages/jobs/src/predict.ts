import { loadTable } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import type { Domain, Predictor, Validation } from '@kolmo/surrogates/predict';
import type { InputFile } from './options.js';
import { sentence } from './summary/format.js';

export interface PredictResult {
  /** One for each row of the table. NaN, which is `null` in JSON, in the rows that `failures` lists. */
  readonly values: Float64Array;
  /** `row` counts from 0 and `line`, in the file, from 1. */
  readonly failures: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  /** The table's columns as they were read, and the line of each row. */
  readonly inputs: Readonly<Record<string, Float64Array>>;
  readonly lines: readonly number[];
  /** What the model prices, if its file says. */
  readonly product: { readonly type: string } | undefined;
  readonly domain: Domain;
  /** The error that was measured when the model was fitted. */
  readonly validation: Validation | undefined;
  readonly notes: readonly string[];
  /** Predictions are plain JavaScript, whatever device trained the model. */
  readonly runtime: { readonly device: 'js'; readonly precision: 'float64' };
}

/** Prices each row of a table that has a column for each of the model's inputs. Other columns are left alone. */
export async function predictJob(
  model: Predictor,
  { name, contents, sheet }: InputFile & { readonly sheet?: string | undefined },
): Promise<PredictResult> {
  const table = await loadTable(contents, { name, sheet });
  const columns = model.inputs.map((input) => table.column(input).tryNumbers());
  const inputs = Object.fromEntries(model.inputs.map((input, i) => [input, columns[i].values]));
  const batch = model.predictBatch(inputs);
  const failures = batch.failures.map(({ row, reason }) => {
    const unreadable = columns.find(({ faults }) => faults.has(row))?.faults.get(row);
    return { row, line: table.lines[row], reason: unreadable ? sentence(unreadable) : reason };
  });
  if (failures.length === table.rowCount) {
    const [{ line, reason }] = failures;
    const others = failures.length > 1 ? ' No other row can be priced either.' : '';
    throw new InputError(`${name}, line ${line}: ${reason}${others}`, { line });
  }
  // `learn` stores these, but a model's details may be any JSON.
  const { warnings, product } = (model.details ?? {}) as { warnings?: unknown; product?: { type: string } };
  return {
    values: batch.values,
    failures,
    inputs,
    lines: table.lines,
    product: typeof product?.type === 'string' ? product : undefined,
    domain: model.domain,
    validation: model.validation,
    notes: [...table.notes, ...(Array.isArray(warnings) ? warnings.map(String) : [])],
    runtime: { device: 'js', precision: 'float64' },
  };
}
