import { loadTable, type Parsed, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { fitOutputs, splitTable, type Columns, type TrainingTable } from '@kolmo/surrogates';
import type { InputFile, JobOptions } from '../options.js';
import { inputIn } from '../predict.js';
import { count, sentence } from '../summary/format.js';
import { inputName, rolesOf, timesIn } from './columns.js';
import { Fitting, learnerNamed, resultOf, type TrainResult, type TrainSettings } from './result.js';

function rejectedRows(table: Table, columns: readonly Parsed<unknown>[]): TrainResult['rejected'] {
  const reasons = new Map(columns.toReversed().flatMap(({ faults }) => [...faults]));
  const rejected = Array.from(reasons, ([row, reason]) => ({
    row,
    line: table.lines[row],
    reason: sentence(reason),
  }));
  rejected.sort((a, b) => a.row - b.row);
  if (rejected.length <= table.rowCount / 2) return rejected;
  const [{ line, reason }] = rejected;
  throw new InputError(
    `${table.name}, line ${line}: ${reason} Only ${count(table.rowCount - rejected.length)} of ${count(table.rowCount)} ` +
      'rows are complete. Fill them in, or name the columns to use with --inputs.',
    { line },
  );
}

/** Fits a learner to some columns of a table, and measures it on rows that it did not see. */
export async function trainOnTable(
  { name, contents, sheet }: InputFile & { readonly sheet?: string | undefined },
  settings: TrainSettings,
  options: JobOptions,
): Promise<TrainResult> {
  const { name: learnerName, learner } = learnerNamed(settings.learner, settings.settings);
  const table = await loadTable(contents, { name, sheet });
  const roles = rolesOf(table, settings);
  const [names, targets] = [roles.inputs.map(inputName), roles.targets.map(inputName)];
  const { components, heldOutShare } = settings;
  if (components !== undefined && targets.length === 1)
    throw new InputError('--components needs several targets, as in --target a,b,c.', {
      field: 'components',
    });
  const inputs = roles.inputs.map((column, i) => inputIn(column, names[i]));
  const labels = roles.targets.map((column, j) => inputIn(column, targets[j]));
  const errors = roles.standardErrors.map((column) => column && inputIn(column, ''));
  const times = roles.dates && timesIn(roles.dates);
  const rejected = rejectedRows(
    table,
    [...labels, ...inputs, ...errors, times].filter((column) => column !== undefined),
  );
  const isRejected = new Set(rejected.map(({ row }) => row));
  const kept = ({ values }: Parsed<Float64Array>): Float64Array =>
    values.filter((_, row) => !isRejected.has(row));
  const named = (keys: readonly string[], columns: readonly (Parsed<Float64Array> | undefined)[]): Columns =>
    Object.fromEntries(keys.flatMap((key, i) => (columns[i] ? [[key, kept(columns[i])] as const] : [])));

  const rows = { inputs: named(names, inputs), dates: times && kept(times) };
  const [outputs, standardErrors] = [named(targets, labels), named(targets, errors)];
  const tableFor = (output: string): TrainingTable => ({
    ...rows,
    values: outputs[output],
    standardErrors: standardErrors[output],
  });
  const target = targets.join(', ');
  const fitting = new Fitting(options);
  const { seed } = fitting.options;
  const fitOptions = {
    ...fitting.options,
    heldOutShare,
    details: { learner: learnerName, settings: settings.settings, target },
  };
  options.onProgress?.({ stage: 'Fitting', fraction: 0 });
  const surrogate =
    targets.length > 1
      ? await fitOutputs<string>(learner, { ...rows, outputs, standardErrors }, { ...fitOptions, components })
      : await learner.fit<string>(tableFor(target), fitOptions);

  const { validation } = surrogate;
  const plotted = validation && 'worstOutput' in validation ? validation.worstOutput : targets[0];
  const leftOut = `Left out ${count(rejected.length)} of ${count(table.rowCount)} rows.`;
  return resultOf(surrogate, fitting, {
    learner: learnerName,
    target,
    split: {
      training: table.rowCount - rejected.length - (validation?.points ?? 0),
      dates: roles.dates?.name,
    },
    rejected,
    notes: [...table.notes, ...roles.notes],
    warnings: [
      ...roles.warnings,
      ...rejected.slice(0, 1).map(({ line, reason }) => `${leftOut} Line ${line}: ${reason}`),
    ],
    heldOut: async () => splitTable(tableFor(plotted), { heldOutShare, seed }).heldOut,
  });
}
