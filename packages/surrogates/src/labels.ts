import { quote } from '@kolmo/kernel/messages';
import { refuseFunctionOn, type Executor } from '@kolmo/kernel';
import { InputError } from '@kolmo/kernel/errors';
import { joined } from '@kolmo/math';
import {
  byName,
  describePoint,
  unknownName,
  type Axis,
  type Columns,
  type Named,
  type Points,
} from './domain.js';
import { isList, PointReader } from './point-reader.js';
import {
  callPricer,
  forEachIndex,
  type BatchPricer,
  type Labels,
  type Pricer,
  type Progress,
  type RunOptions,
} from './pricer.js';
import { entriesAt } from './statistics.js';

export type LabelSource<Name extends string = string> =
  | { readonly pricer: Pricer<Name> }
  | { readonly batchPricer: BatchPricer<Name> };

export interface LabelledTable<Name extends string = string> extends Labels {
  readonly inputs: Points<Name>;
}

/** A checked copy of a table: every number is finite and every row is inside the domain. */
export interface Sample {
  readonly inputs: Columns;
  readonly values: Float64Array;
  readonly standardErrors?: Float64Array;
  readonly gradients?: Columns;
}

export const mapColumns = (
  columns: Columns,
  change: (column: Float64Array, name: string) => Float64Array,
): Columns =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, change(column, name)]));

export const pickPoints = (points: Columns, rows: ArrayLike<number>): Columns =>
  mapColumns(points, (column) => entriesAt(column, rows));

export function pickSample(sample: Sample, rows: ArrayLike<number>): Sample {
  return {
    inputs: pickPoints(sample.inputs, rows),
    values: entriesAt(sample.values, rows),
    standardErrors: sample.standardErrors && entriesAt(sample.standardErrors, rows),
    gradients: sample.gradients && pickPoints(sample.gradients, rows),
  };
}

export function joinSamples(first: Sample, second: Sample): Sample {
  const errorsOf = ({ values, standardErrors }: Sample): Float64Array =>
    standardErrors ?? new Float64Array(values.length);
  const { gradients } = second;
  return {
    inputs: mapColumns(first.inputs, (column, name) => joined([column, second.inputs[name]])),
    values: joined([first.values, second.values]),
    standardErrors:
      (first.standardErrors ?? second.standardErrors) && joined([errorsOf(first), errorsOf(second)]),
    gradients:
      first.gradients &&
      gradients &&
      mapColumns(first.gradients, (column, name) => joined([column, gradients[name]])),
  };
}

export function isSource<Name extends string>(data: object): data is LabelSource<Name> {
  return 'pricer' in data || 'batchPricer' in data;
}

export function rowOf(inputs: Columns, row: number): Named {
  const names = Object.keys(inputs);
  return byName(names, (i) => inputs[names[i]][row]);
}

/** Labels the rows of `design` with a pricer or with given values, or checks a table that has its own rows. */
export async function collect<Name extends string>(
  axes: readonly Axis[],
  data: LabelSource<Name> | LabelledTable<Name> | Labels,
  design: () => Columns,
  stage: Progress['stage'],
  options: RunOptions & { readonly executor?: Executor | undefined },
): Promise<Sample> {
  if (!isSource<Name>(data)) return 'inputs' in data ? readTable(axes, data) : withLabels(design(), data);

  const field = 'pricer' in data ? 'pricer' : 'batchPricer';
  const given = 'pricer' in data ? data.pricer : data.batchPricer;
  if (typeof given !== 'function')
    throw new InputError(`${field} must be a function, got ${quote(given)}.`, { field });
  if (field === 'pricer')
    refuseFunctionOn(options.executor, field, 'Give a batchPricer that passes the executor on');
  const inputs = design();
  const total = inputs[axes[0].name].length;
  const report = (done: number): void => options.onProgress?.({ stage, done, total });
  report(0);
  if ('batchPricer' in data) {
    const labels = await data.batchPricer(structuredClone(inputs) as Columns<Name>, options);
    options.signal?.throwIfAborted();
    report(total);
    return withLabels(inputs, isList(labels) ? { values: labels } : labels);
  }
  const values = new Float64Array(total);
  let standardErrors: Float64Array | undefined;
  let gradients: Columns | undefined;
  let done = 0;
  await forEachIndex(total, options, async (row) => {
    const {
      value,
      standardError,
      gradient = {},
    } = await callPricer(data.pricer, rowOf(inputs, row) as Named<Name>);
    values[row] = value;
    if (standardError !== undefined) (standardErrors ??= new Float64Array(total))[row] = standardError;
    for (const [name, slope] of Object.entries(gradient))
      ((gradients ??= Object.create(null) as Columns)[name] ??= new Float64Array(total).fill(NaN))[row] =
        slope;
    report(++done);
  });
  return withLabels(inputs, { values, standardErrors, gradients });
}

export function readTable(axes: readonly Axis[], table: LabelledTable): Sample {
  const reader = new PointReader(axes);
  const rows = reader.rows(table.inputs);
  if (rows.count === 0) throw new InputError('inputs has no rows.', { field: 'inputs' });
  const columns = axes.map(() => new Float64Array(rows.count));
  for (let row = 0; row < rows.count; row++) {
    const refusal = rows.read(row);
    if (refusal) throw new InputError(`inputs[${row}]: ${refusal.reason}`, { field: 'inputs' });
    for (let i = 0; i < columns.length; i++) columns[i][row] = reader.x[i];
  }
  return withLabels(
    byName(reader.names, (i) => columns[i]),
    table,
  );
}

export function withLabels(inputs: Columns, labels: Labels | undefined): Sample {
  const count = Object.values(inputs)[0].length;
  const checked = (field: string, column: ArrayLike<number> | undefined, least = -Infinity): Float64Array => {
    if (!isList(column) || column.length !== count) {
      const given = isList(column) ? column.length : quote(column);
      const fix = column === undefined ? ' Give values, a pricer or a batchPricer that returns them.' : '';
      throw new InputError(`${field} must have ${count} numbers, one for each point, got ${given}.${fix}`, {
        field,
      });
    }
    for (let row = 0; row < count; row++) {
      if (Number.isFinite(column[row]) && column[row] >= least) continue;
      throw new InputError(
        `${field}[${row}] must be a finite number${least === 0 ? ', 0 or more' : ''}, ` +
          `got ${quote(column[row])} at ${describePoint(rowOf(inputs, row))}.`,
        { field },
      );
    }
    return Float64Array.from(column);
  };
  const values = checked('values', labels?.values);
  const { standardErrors, gradients } = labels!;
  const stranger = gradients && unknownName(gradients, Object.keys(inputs));
  if (stranger) throw new InputError(`gradients: ${stranger}`, { field: 'gradients' });
  return {
    inputs,
    values,
    standardErrors: standardErrors && checked('standardErrors', standardErrors, 0),
    gradients:
      gradients && mapColumns(gradients as Columns, (column, name) => checked(`gradients.${name}`, column)),
  };
}
