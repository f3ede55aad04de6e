import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { pauser } from '@kolmo/kernel/pause';
import { heldOutSettings } from './designs.js';
import { axesOf, byName, domainOf, type Axis, type Domain, type Points } from './domain.js';
import { histogramOf, shiftOf } from './drift.js';
import type { SurrogateKind } from './graph.js';
import { isSource, readTable, type LabelledTable, type Sample } from './labels.js';
import { fitWith, type FitOptions, type Trained, type TrainingData, type TrainingTable } from './learner.js';
import type { Histogram } from './model.js';
import { isList } from './point-reader.js';
import { designPoints, type Design } from './space-filling.js';
import { dateCut, randomCut, readDates, rowKeys, rowsWhere } from './split.js';
import type { Surrogate } from './surrogate.js';

/** The training rows: finite, inside the domain, at least one, and the learner's to keep. */
export interface TableTraining extends Sample {
  readonly axes: readonly Axis[];
  /** `inputs` in the order of `axes`. A column may be constant. */
  readonly columns: readonly Float64Array[];
  /** Each row's time, if the table has dates. A learner's own checks should then look forward too. */
  readonly dates?: Float64Array;
  /** With a mean of 1, in the second pass of a `weighted` fit. */
  readonly weights?: Float64Array;
  /** Where the held-out rows lie, if they are a table. Their labels are not the learner's to see. */
  readonly heldOutInputs?: Sample['inputs'];
  readonly seed: number;
  /** Await it in long loops: it lets events in, and throws once the fit is aborted. */
  pause(): Promise<void>;
}

/** An inferred domain reaches this share of each column's range past its ends. */
const MARGIN = 0.01;
/** A named domain gets a warning if the rows leave out more than this share of an input's range. */
const MOST_UNCOVERED = 0.25;

/**
 * `fit` for a learner that takes any table. A pricer is called on a design, by default `points` Sobol points.
 * A table gets a domain if it has none, and gives up some rows for validation.
 */
export async function fitTable<Name extends string>(
  kind: SurrogateKind,
  data: TrainingData<Name>,
  options: FitOptions,
  { points, density }: { readonly points: number } & Pick<Design, 'density'>,
  train: (training: TableTraining) => Promise<Trained>,
): Promise<Surrogate<Name>> {
  const { seed } = heldOutSettings({ seed: options.seed });
  const run = (
    given: TrainingData<Name>,
    design: Sample['inputs'],
    dates?: Float64Array,
  ): Promise<Surrogate<Name>> =>
    fitWith(kind, given, options, async ({ axes, sample }) => {
      const rows = await sample(() => design);
      const columns = axes.map(({ name }) => rows.inputs[name]);
      // A design is not a population that later points could drift from.
      const histograms = isSource(given)
        ? undefined
        : byName(Object.keys(rows.inputs), (i) => histogramOf(columns[i]));
      const table = given.heldOut && !isSource(given.heldOut) ? readTable(axes, given.heldOut) : undefined;
      const trained = await train({
        ...rows,
        axes,
        columns,
        dates,
        heldOutInputs: table?.inputs,
        seed,
        pause: pauser(options.signal),
      });
      const warnings = [
        ...(trained.diagnostics.warnings ?? []),
        ...(hasPricer(given) ? [] : coverageWarnings(axes, table ? [rows, table] : [rows])),
        ...(dates && table && histograms ? driftWarnings(histograms, table) : []),
      ];
      const diagnostics = { ...trained.diagnostics, histograms, ...(warnings.length > 0 && { warnings }) };
      return { ...trained, diagnostics };
    });

  const isObject = typeof data === 'object' && data !== null;
  if (isObject && isSource(data)) {
    const { domain, design } = data as Extract<TrainingData, { domain: Domain }>;
    return run(
      data,
      await designPoints(domain, {
        ...design,
        count: design?.count ?? points,
        density: design?.density ?? density,
        seed: design?.seed ?? seed,
      }),
    );
  }
  if (!isObject || !('inputs' in data)) {
    throw new InputError(`${kind.name} needs a table (inputs and values), or a domain and a pricer.`, {
      field: 'inputs',
    });
  }
  const { heldOut } = data;
  // A domain must hold the rows that measure it.
  const measured = heldOut && !isSource(heldOut) ? heldOut : undefined;
  const split = splitTable(data, { seed, heldOutShare: heldOut ? 0 : options.heldOutShare }, measured);
  const rows = { ...split.training, domain: split.domain, heldOut: heldOut ?? split.heldOut };
  return run(rows as TrainingData<Name>, split.training.inputs, split.dates);
}

/** Validation on a pricer covers the whole domain, but on a table only the parts that have rows. */
export function hasPricer(data: TrainingData): boolean {
  return isSource(data) || Boolean(data.heldOut && isSource(data.heldOut));
}

function coverageWarnings(axes: readonly Axis[], tables: readonly Sample[]): string[] {
  const wide = axes.filter(({ name, min, max }) => {
    const rows = axisAround(name, tables);
    return rows.max - rows.min < (1 - MOST_UNCOVERED) * (max - min);
  });
  if (wide.length === 0) return [];
  return [
    `The domain reaches well past the rows in ${list(wide.map(({ name }) => name))}. The fit extrapolates there, and its error is not measured.`,
  ];
}

function driftWarnings(histograms: Record<string, Histogram>, { inputs }: Sample): string[] {
  const moved = Object.keys(inputs).filter((name) => shiftOf(histograms[name], inputs[name]).isLarge);
  if (moved.length === 0) return [];
  return [`The held-out rows, which are later, have drifted from the training rows in ${list(moved)}.`];
}

/** A table's domain, and its rows for training and for validation, as a fit would take them. */
export function splitTable(
  data: TrainingTable,
  { heldOutShare: share = 0.2, seed = 1 }: Pick<FitOptions, 'heldOutShare' | 'seed'> = {},
  alsoInside?: LabelledTable,
): { domain: Domain; training: Sample; heldOut?: Sample; dates?: Float64Array } {
  if (!(typeof share === 'number' && share >= 0 && share < 1)) {
    throw new InputError(`heldOutShare must be at least 0 and below 1, got ${quote(share)}.`, {
      field: 'heldOutShare',
    });
  }
  const axes = data.domain === undefined ? unboundedAxes(data.inputs) : axesOf(data.domain);
  const all = readTable(axes, data);
  const dates = data.dates === undefined ? undefined : readDates(data.dates, all.values.length);
  const tables = alsoInside ? [all, readTable(axes, alsoInside)] : [all];
  const domain = data.domain ?? domainOf(axes.map(({ name }) => axisAround(name, tables)));
  if (share === 0) return { domain, training: all, dates };

  const keys = dates ?? rowKeys(Object.values(all.inputs), seed);
  const cut = dates ? dateCut(dates, share) : randomCut(keys, share);
  return {
    domain,
    training: rowsWhere(all, (row) => keys[row] < cut),
    dates: dates?.filter((date) => date < cut),
    heldOut: cut === Infinity ? undefined : rowsWhere(all, (row) => keys[row] >= cut),
  };
}

export function unboundedAxes(inputs: Points): Axis[] {
  const named: unknown = Array.isArray(inputs) ? inputs[0] : inputs;
  if (Array.isArray(inputs) && inputs.length === 0)
    throw new InputError('inputs has no rows.', { field: 'inputs' });
  if (typeof named !== 'object' || named === null || isList(named) || Object.keys(named).length === 0) {
    throw new InputError('Without a domain, inputs must name its columns, like { spot: [90, 100, 110] }.', {
      field: 'inputs',
    });
  }
  const names = axesOf(Object.fromEntries(Object.keys(named).map((name) => [name, [0, 1]])));
  return names.map(({ name }) => ({ name, min: -1e300, max: 1e300 }));
}

/** The margin never crosses zero: a table of positive maturities says nothing of negative ones. */
export function axisAround(name: string, tables: readonly Pick<Sample, 'inputs'>[]): Axis {
  let low = Infinity;
  let high = -Infinity;
  for (const { inputs } of tables) {
    for (const x of inputs[name]) {
      if (x < low) low = x;
      if (x > high) high = x;
    }
  }
  const margin = Math.max(MARGIN * (high - low), 1e-9 * Math.abs(high)) || 1e-9;
  return {
    name,
    min: low >= 0 ? Math.max(low - margin, low / 2) : low - margin,
    max: high <= 0 && low < 0 ? Math.min(high + margin, high / 2) : high + margin,
  };
}
