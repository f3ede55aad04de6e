// The learners that average nearby labels.
import { InputError } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import type { SurrogateKind } from '../graph.js';
import type { Learner } from '../learner.js';
import { FEWEST_SITES, foldsOf } from '../split.js';
import { gainOf, groupRows, spreadIndices, spreadOf } from '../statistics.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { weighted } from '../weights.js';
import { kernelKind, neighboursKind } from './graphs.js';
import { KernelSmoother } from './kernel-model.js';
import { Neighbours } from './neighbours-model.js';
import { standardise, type Sites } from './sites.js';

export interface NeighboursOptions {
  /** Distinct points to average. By default cross-validated. */
  readonly neighbours?: number;
}

export interface KernelRegressionOptions {
  /** The Gaussian kernel's width, in standard deviations of each input. By default cross-validated. */
  readonly bandwidth?: number;
}

interface Averaging {
  readonly kind: SurrogateKind;
  readonly setting: string;
  /** The values to try, narrowest first. */
  readonly widths: readonly number[];
  mostSites(inputs: number): number;
  /** Predictions at `z` for each width, without site `skip`. */
  predictor(sites: Sites): (z: Float64Array, skip: number) => number[];
}

/** Rows on which the widths are compared. */
const PROBES = 1000;

/** The mean label at the nearest training points. It has no useful gradient. */
export function nearestNeighbours(settings: NeighboursOptions = {}): Learner {
  checkSettings('nearest-neighbours', settings, ['neighbours']);
  const given = settings.neighbours;
  const widths =
    given === undefined
      ? [1, 2, 3, 5, 8, 13, 21, 34, 55, 100, 200]
      : [wholeNumber('neighbours', given, 1, 10_000)];
  return averaging({
    kind: neighboursKind,
    setting: 'neighbours',
    widths,
    // With many inputs a search visits most of the points.
    mostSites: (inputs) => (inputs <= 6 ? 1_000_000 : 50_000),
    predictor(sites) {
      const neighbours = new Neighbours(sites);
      return (z, skip) => widths.map((count) => neighbours.mean(z, count, skip));
    },
  });
}

/** The Nadaraya-Watson estimate: a mean of the labels with Gaussian weights. */
export function kernelRegression(settings: KernelRegressionOptions = {}): Learner {
  checkSettings('kernel-regression', settings, ['bandwidth']);
  const given = settings.bandwidth;
  const widths =
    given === undefined
      ? Array.from({ length: 21 }, (_, k) => 2 ** (k / 2 - 8))
      : [positiveNumber('bandwidth', given)];
  return averaging({
    kind: kernelKind,
    setting: 'bandwidth',
    widths,
    mostSites: () => 50_000,
    predictor(sites) {
      const smoother = new KernelSmoother(sites);
      return (z, skip) => {
        smoother.moveTo(z, skip);
        return widths.map((bandwidth) => smoother.mean(bandwidth));
      };
    },
  });
}

function averaging(method: Averaging): Learner {
  const { kind, setting } = method;
  return {
    kind,
    fit: (data, options = {}) =>
      fitTable(
        kind,
        data,
        options,
        { points: 2048 },
        weighted(kind, async (training) => {
          const sites = gather(training.columns, training.values, training.weights);
          const { centres, gains, points, means, counts } = sites;
          const most = method.mostSites(centres.length);
          if (means.length > most) {
            throw new InputError(
              `${kind.name} takes at most ${most} distinct points of ${centres.length} inputs, got ${means.length}. ` +
                'Use fewer rows, or another learner.',
              { field: 'inputs' },
            );
          }
          const chosen = { [setting]: await bestWidth(method, sites, training) };
          const vectors = Object.entries({ centres, gains, means, counts });
          return {
            tensors: {
              points: { shape: [means.length, centres.length], data: points },
              ...Object.fromEntries(
                vectors.map(([name, vector]) => [name, { shape: [vector.length], data: vector }]),
              ),
            },
            scaling: chosen,
            diagnostics: { converged: true, samples: training.values.length, chosen },
          };
        }),
      ),
  };
}

function gather(columns: readonly Float64Array[], values: Float64Array, weights?: Float64Array): Sites {
  const spreads = columns.map(spreadOf);
  const centres = Float64Array.from(spreads, ({ mean }) => mean);
  const gains = Float64Array.from(spreads, gainOf);
  const groups = groupRows(columns);
  const points = new Float64Array(groups.length * columns.length);
  groups.forEach((rows, site) => {
    for (let i = 0; i < columns.length; i++)
      points[site * columns.length + i] = (columns[i][rows[0]] - centres[i]) * gains[i];
  });
  const total = (rows: Uint32Array, part: (row: number) => number): number =>
    rows.reduce((sum, row) => sum + (weights?.[row] ?? 1) * part(row), 0);
  const counts = Float64Array.from(groups, (rows) => total(rows, () => 1));
  return {
    centres,
    gains,
    points,
    means: Float64Array.from(groups, (rows, site) => total(rows, (row) => values[row]) / counts[site]),
    counts,
  };
}

interface Trial {
  readonly sites: Sites;
  readonly probes: readonly { readonly z: Float64Array; readonly label: number; readonly skip: number }[];
}

async function bestWidth(
  { widths, predictor }: Averaging,
  all: Sites,
  training: TableTraining,
): Promise<number> {
  // A few points, such as the levels of a flag, say nothing of each other.
  if (widths.length === 1 || all.means.length < FEWEST_SITES) return widths[0];
  const { sites, probes } = latestRows(training) ?? leaveOneOut(all);
  const predict = predictor(sites);
  const errors = widths.map(() => 0);
  for (const { z, label, skip } of probes) {
    predict(z, skip).forEach((value, k) => (errors[k] += (value - label) ** 2));
    await training.pause();
  }
  return widths[errors.reduce((best, error, k) => (error < errors[best] ? k : best), 0)];
}

function leaveOneOut(sites: Sites): Trial {
  const inputs = sites.centres.length;
  const probes = Array.from(spreadIndices(sites.means.length, PROBES), (skip) => ({
    z: sites.points.subarray(skip * inputs, (skip + 1) * inputs),
    label: sites.means[skip],
    skip,
  }));
  return { sites, probes };
}

/** In dated data a row's neighbours in time would flatter the narrowest width. */
function latestRows(training: TableTraining): Trial | undefined {
  const { columns, values, weights, dates } = training;
  const folds = dates ? foldsOf(training).rows : [];
  if (folds.length < 2) return undefined;
  const latest = folds[folds.length - 1];
  const isLate = new Set(latest);
  const earlier = (column: Float64Array): Float64Array => column.filter((_, row) => !isLate.has(row));
  const sites = gather(columns.map(earlier), earlier(values), weights && earlier(weights));
  const probes = Array.from(spreadIndices(latest.length, PROBES), (k) => {
    const x = Float64Array.from(columns, (column) => column[latest[k]]);
    return { z: standardise(sites, x, x), label: values[latest[k]], skip: -1 };
  });
  return { sites, probes };
}
