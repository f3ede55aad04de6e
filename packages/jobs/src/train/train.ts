import { loadTable, type Parsed, type Table } from '@kolmo/io';
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { LEARNERS, splitTable } from '@kolmo/surrogates';
import type { Diagnostics, Domain, Learner, Sample, Surrogate, Validation } from '@kolmo/surrogates';
import type { InputFile, JobOptions } from '../options.js';
import { inputIn } from '../predict.js';
import { count, percent, sentence } from '../summary/format.js';
import { type ColumnChoice, inputName, rolesOf, timesIn } from './columns.js';

export interface TrainSettings extends ColumnChoice {
  /** A name in `LEARNERS`. */
  readonly learner?: string | undefined;
  /** The learner's own, such as `{ degree: 3 }`. */
  readonly settings?: object | undefined;
  /** Default 0.2. */
  readonly heldOutShare?: number | undefined;
}

export interface TrainResult {
  readonly learner: string;
  readonly target: string;
  readonly inputs: readonly string[];
  readonly domain: Domain;
  /** `dates` names the column whose latest rows were held out. Without it they were drawn by the seed. */
  readonly split: { readonly training: number; readonly heldOut: number; readonly dates: string | undefined };
  /** Absent if no row was held out. */
  readonly validation: Validation | undefined;
  readonly diagnostics: Omit<Diagnostics, 'histograms' | 'warnings'>;
  /** Rows that were left out. `row` counts from 0 and `line`, in the file, from 1. */
  readonly rejected: readonly { readonly row: number; readonly line: number; readonly reason: string }[];
  readonly seed: number;
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  readonly surrogate: Surrogate;
  readonly heldOut: Sample | undefined;
}

/** Below this R², a fit explains too little to pass without remark. */
const POOR_FIT = 0.5;

const SHORT_NAMES = new Map([
  ['gp', 'gaussian-process'],
  ['knn', 'nearest-neighbours'],
]);

function learnerNamed(name: string | undefined, settings: object | undefined): Learner {
  if (name !== undefined && Object.hasOwn(LEARNERS, name)) return LEARNERS[name](settings);
  const names = Object.keys(LEARNERS);
  const fault =
    name === undefined
      ? 'Name a learner with --learner.'
      : `There is no learner ${quote(name)}. ${didYouMean(name, names)}`;
  throw new InputError(`${fault.trim()} The learners are ${names.join(', ')}.`, { field: 'learner' });
}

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

/** Fits a learner to one column of a table, and measures it on rows that it did not see. */
export async function trainJob(
  { name, contents, sheet }: InputFile & { readonly sheet?: string | undefined },
  settings: TrainSettings,
  { seed = 1, onProgress, ...compute }: JobOptions = {},
): Promise<TrainResult> {
  if (/\.json$/i.test(name)) {
    throw new InputError(
      `${name} is JSON, but training takes a CSV, xlsx or Parquet table. To learn a product, use kolmo learn.`,
    );
  }
  const learnerName = SHORT_NAMES.get(settings.learner ?? '') ?? settings.learner;
  const learner = learnerNamed(learnerName, settings.settings);
  const table = await loadTable(contents, { name, sheet });
  const roles = rolesOf(table, settings);
  const names = roles.inputs.map(inputName);
  const target = inputName(roles.target);
  const inputs = roles.inputs.map((column, i) => inputIn(column, names[i]));
  const labels = inputIn(roles.target, target);
  const errors = roles.standardErrors && inputIn(roles.standardErrors, '');
  const times = roles.dates && timesIn(roles.dates);
  const rejected = rejectedRows(
    table,
    [labels, ...inputs, errors, times].filter((column) => column !== undefined),
  );
  const isRejected = new Set(rejected.map(({ row }) => row));
  const kept = ({ values }: Parsed<Float64Array>): Float64Array =>
    values.filter((_, row) => !isRejected.has(row));

  const rows = {
    inputs: Object.fromEntries(names.map((input, i) => [input, kept(inputs[i])])),
    values: kept(labels),
    standardErrors: errors && kept(errors),
    dates: times && kept(times),
  };
  const { training, ...rest } = splitTable(rows, { heldOutShare: settings.heldOutShare, seed });
  onProgress?.({ stage: 'Fitting', fraction: 0 });
  const surrogate = await learner.fit<string>(
    { ...training, ...rest },
    {
      ...compute,
      seed,
      heldOutShare: 0,
      details: { learner: learnerName, settings: settings.settings, target },
      onProgress:
        onProgress && (({ done, total }) => onProgress({ stage: 'Fitting', fraction: done / total })),
    },
  );

  const { histograms: _, warnings = [], ...diagnostics } = surrogate.diagnostics;
  const { validation } = surrogate;
  const leftOut = `Left out ${count(rejected.length)} of ${count(table.rowCount)} rows.`;
  return {
    learner: learnerName!,
    target,
    inputs: names,
    domain: surrogate.domain,
    split: { training: training.values.length, heldOut: validation?.points ?? 0, dates: roles.dates?.name },
    validation,
    diagnostics,
    rejected,
    seed,
    notes: [...table.notes, ...roles.notes],
    warnings: [
      ...roles.warnings,
      ...rejected.slice(0, 1).map(({ line, reason }) => `${leftOut} Line ${line}: ${reason}`),
      ...warnings,
      ...(diagnostics.converged ? [] : ['The fit did not converge.']),
      ...validationWarnings(validation),
    ],
    surrogate,
    heldOut: rest.heldOut,
  };
}

function validationWarnings(validation: Validation | undefined): string[] {
  if (!validation) return ['No row was held out, so the error is not measured.'];
  const { r2 = 1 } = validation;
  if (r2 >= POOR_FIT) return [];
  return [
    `The fit explains ${r2 > 0 ? `only ${percent(r2, 2)}` : 'none'} of the variance of the held-out rows.`,
  ];
}
