// A train from scattered or noisy rows.
import { InputError } from '@kolmo/kernel/errors';
import { rootMeanSquare } from '@kolmo/math/mean';
import { seededIntegers } from '@kolmo/math/seeded';
import type { RunOptions } from '../pricer.js';
import { dateCut, distinct, randomCut, rowKeys } from '../split.js';
import { entriesAt, indices, largestSize, spreadIndices } from '../statistics.js';
import type { TableTraining } from '../table-fit.js';
import { ResidentTrain } from './resident.js';
import { Growth, type Part } from './growth.js';
import { betterLayout, firstLayout, linked, type Layout } from './layout.js';
import type { Found, Settings } from './options.js';
import { rounded } from './rounding.js';
import { TableBasis } from './table-basis.js';
import type { Core, Link } from './train.js';
import { errorsOf, valuesOf } from './values.js';

const FEWEST_ROWS = 20;
/** The share of the rows that decides when to stop. The last sweeps use them too. */
const ASIDE_SHARE = 0.125;
const MOST_ROUNDS = 60;
/** It stops after this many rounds that together take less than `LEAST_GAIN` off the error. */
const PATIENCE = 4;
const LEAST_GAIN = 0.05;
/** Warps and order are chosen from a first fit of this many rounds. */
const PILOT_ROUNDS = 4;

interface Attempt {
  readonly layout: Layout;
  readonly growth: Growth;
  /** The best so far. */
  cores: readonly Core[];
  /** The least error after each round. */
  readonly errors: number[];
}

export async function completion(
  table: TableTraining,
  settings: Settings,
  { onProgress }: RunOptions,
): Promise<Found> {
  const { axes, columns, values, dates, seed, pause } = table;
  const { tolerance } = settings;
  const deadline = performance.now() + 1000 * settings.seconds;
  const keys = rowKeys(columns, seed + 0.5);
  const points = distinct(keys).length;
  if (points < FEWEST_ROWS) {
    throw new InputError(
      `tensor-train needs at least ${FEWEST_ROWS} distinct rows to train on, got ${points}.`,
      { field: 'inputs' },
    );
  }
  const weights = weightsOf(table);
  const partOf = (rows: Uint32Array): Part => {
    const pick = (column: Float64Array): Float64Array => entriesAt(column, rows);
    const labels = Float64Array.from(rows, (row) => weights[row] * values[row]);
    return { columns: columns.map(pick), weights: pick(weights), labels };
  };
  const byDate = dates && distinct(dates).length > 1;
  const cut = byDate ? dateCut(dates, ASIDE_SHARE) : randomCut(keys, ASIDE_SHARE);
  const every = indices(values.length);
  const asideRows = every.filter((row) => (byDate ? dates : keys)[row] >= cut);
  const [fitted, aside] = [
    partOf(every.filter((row) => (byDate ? dates : keys)[row] < cut)),
    partOf(asideRows),
  ];
  const asideValues = entriesAt(values, asideRows);

  const draw = seededIntegers(seed);
  const begin = (layout: Layout): Attempt => {
    const bases = layout.order.map((input) => new TableBasis(input, layout.scales[input], fitted.columns));
    const growth = new Growth(bases, fitted, aside, draw, pause);
    return { layout, growth, cores: [...growth.cores], errors: [Math.sqrt(growth.variance)] };
  };
  const link = ({ layout, growth }: Attempt, cores: readonly Core[]): Link[] =>
    linked(
      layout,
      cores.map((core, place) => growth.bases[place].toChebyshev(core)),
    );
  const largestError = (attempt: Attempt): number =>
    largestSize(errorsOf(link(attempt, attempt.cores), aside.columns, asideValues));
  const rounding = 1e-13 * largestSize(values);
  const hasSettled = (attempt: Attempt): boolean => {
    const { errors } = attempt;
    const [now, earlier = Infinity] = [errors.at(-1)!, errors.at(-1 - PATIENCE)];
    // Few rows are set aside, so their largest error understates the domain's.
    return (
      now <= rounding || now > (1 - LEAST_GAIN) * earlier || largestError(attempt) <= (tolerance ?? 0) / 4
    );
  };
  const advance = async (attempt: Attempt, rounds: number): Promise<void> => {
    const { growth, errors } = attempt;
    while (
      errors.length <= rounds &&
      !hasSettled(attempt) &&
      (errors.length === 1 || performance.now() < deadline)
    ) {
      await growth.grow(settings.maxRank);
      const error = Math.sqrt(growth.variance);
      if (error < errors.at(-1)!) attempt.cores = [...growth.cores];
      errors.push(Math.min(error, errors.at(-1)!));
      onProgress?.({ stage: 'fitting', done: errors.length - 1, total: MOST_ROUNDS });
    }
  };

  let best = begin(firstLayout(axes, settings));
  await advance(best, PILOT_ROUNDS);
  const links = link(best, best.cores);
  const someRows = (count: number): Float64Array[] =>
    columns.map((column) => entriesAt(column, spreadIndices(column.length, count)));
  const rmse = Math.max(best.errors.at(-1)!, rounding, Number.MIN_VALUE);
  const sample = async (at: readonly Float64Array[]): Promise<Float64Array> =>
    valuesOf(new ResidentTrain(links), at);
  const pilot = { links, rmse, typical: someRows(80), through: someRows(8), sample, resolution: rmse };
  const layout = await betterLayout(axes, settings, pilot, pause);
  if (layout) {
    const rival = begin(layout);
    await advance(rival, PILOT_ROUNDS);
    if (rival.errors.at(-1)! < best.errors.at(-1)!) best = rival;
  }
  await advance(best, MOST_ROUNDS);

  const [errorEstimate, error] = [largestError(best), best.errors.at(-1)!];
  const full = link(best, await best.growth.polished(best.cores, partOf(every), error ** 2));
  const unrounded = valuesOf(new ResidentTrain(full), columns);
  // A tenth of the part of the labels' noise that so many coefficients soak up.
  const size = full.reduce((sum, { core }) => sum + core.data.length, 0);
  const allowed = rounding + 0.1 * error * Math.sqrt(Math.min(1, size / values.length));
  const cores = await rounded(
    full.map(({ core }) => core),
    allowed,
    async (candidate) => {
      await pause();
      return rootMeanSquare(errorsOf(linked(best.layout, candidate), columns, unrounded)) <= allowed;
    },
  );
  const isSettled = hasSettled(best);
  return {
    method: 'completion',
    links: linked(best.layout, cores),
    samples: values.length,
    errorEstimate,
    tolerance,
    converged: tolerance === undefined ? isSettled : errorEstimate <= tolerance,
    stop: isSettled
      ? 'The rows support no closer fit.'
      : 'It was still improving when it reached its time or its last round.',
  };
}

/** No row outweighs the typical one by more than this, so a label said to be exact does not take over the fit. */
const MOST_WEIGHT = 3;

function weightsOf({ values, standardErrors }: TableTraining): Float64Array {
  const least = standardErrors ? rootMeanSquare(standardErrors) / MOST_WEIGHT : 0;
  if (least === 0) return values.map(() => 1);
  const weights = standardErrors!.map((error) => 1 / Math.max(error, least));
  const typical = rootMeanSquare(weights);
  return weights.map((weight) => weight / typical);
}
