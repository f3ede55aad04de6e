import { InputError } from '@kolmo/kernel/errors';
import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import type { Learner } from '../learner.js';
import { centred, momentsOf } from '../linear/moments.js';
import { ridgeSolver } from '../linear/solvers.js';
import { foldsOf } from '../split.js';
import { entriesAt, gainOf, indices, spreadOf } from '../statistics.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { weighted } from '../weights.js';
import { cellsEvaluator, subcell, type Cells } from './cells-model.js';
import { cellsKind } from './graphs.js';

export interface PiecewiseLinearOptions {
  /** Along each input, so that there are slices ^ inputs cells. By default the best on a fifth of the training rows. */
  readonly slices?: number;
}

/** A plane on each of many cells that hold equal shares of the rows (Bouchard and Warin 2012). It jumps between cells. */
export function piecewiseLinear(settings: PiecewiseLinearOptions = {}): Learner {
  checkSettings('piecewise-linear', settings, ['slices']);
  const given = settings.slices === undefined ? undefined : wholeNumber('slices', settings.slices, 1, 10_000);
  return {
    kind: cellsKind,
    fit: (data, options = {}) =>
      fitTable(
        cellsKind,
        data,
        options,
        { points: 2048 },
        weighted(cellsKind, async (training) => {
          const { columns, values } = training;
          const inputs = columns.length;
          const needed = (given ?? 1) ** inputs * (inputs + 1);
          if (values.length < needed) {
            throw new InputError(
              `Planes on ${(given ?? 1) ** inputs} cells of ${inputs} inputs need at least ${needed} training rows, ` +
                `got ${values.length}. Add rows${given ? ' or use fewer slices' : ''}.`,
              { field: 'inputs' },
            );
          }
          const orders = columns.map((column) =>
            indices(values.length).sort((a, b) => column[a] - column[b]),
          );
          const slices = given ?? (await bestSlices(training, orders));
          const { starts, planes } = await fitCells(training, orders, slices);
          const cuts = starts.map((level, i) => [
            `starts_${i}`,
            { shape: [slices ** i, slices], data: level },
          ]);
          return {
            tensors: {
              ...Object.fromEntries(cuts),
              planes: { shape: [slices ** inputs, inputs + 1], data: planes },
            },
            diagnostics: { converged: true, samples: values.length, chosen: { slices } },
          };
        }),
      ),
  };
}

async function bestSlices(training: TableTraining, orders: readonly Uint32Array[]): Promise<number> {
  const { columns, values } = training;
  const tested = foldsOf(training).rows.at(-1)!;
  const isTested = new Uint8Array(values.length);
  for (const row of tested) isTested[row] = 1;
  const rest = orders.map((order) => order.filter((row) => !isTested[row]));
  const mostCells = rest[0].length / (4 * (columns.length + 1));
  const x = new Float64Array(columns.length);
  let best = { slices: 1, error: Infinity };
  for (
    let slices = 1;
    slices ** x.length <= mostCells && slices <= 3 * best.slices;
    slices = Math.ceil(1.3 * slices)
  ) {
    const fit = cellsEvaluator(await fitCells(training, rest, slices));
    let error = 0;
    for (const row of tested) {
      for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
      error += (training.weights?.[row] ?? 1) * (fit.value(x) - values[row]) ** 2;
    }
    if (error < best.error) best = { slices, error };
  }
  return best.slices;
}

/** `orders` lists the rows to use, ascending in each input. */
async function fitCells(
  training: TableTraining,
  orders: readonly Uint32Array[],
  slices: number,
): Promise<Cells> {
  const { columns, values } = training;
  const cellOf = new Uint32Array(values.length);
  const membersOf = (order: Uint32Array, cells: number): number[][] => {
    const members = Array.from({ length: cells }, (): number[] => []);
    for (const row of order) members[cellOf[row]].push(row);
    return members;
  };
  const starts = columns.map((column, i) => {
    const level = new Float64Array(slices ** (i + 1));
    membersOf(orders[i], slices ** i).forEach((rows, cell) => {
      for (let k = 1; k < slices; k++)
        level[cell * slices + k] = column[rows[Math.floor((k * rows.length) / slices)]] ?? 0;
      for (const row of rows) cellOf[row] = subcell(level, slices, cell, column[row]);
    });
    return level;
  });

  const width = columns.length + 1;
  const planes = new Float64Array(slices ** columns.length * width);
  let overall: number[] | undefined;
  for (const [cell, rows] of membersOf(orders[0], slices ** columns.length).entries()) {
    // Tied values can leave a cell with too few rows for a plane of its own.
    const plane =
      rows.length >= width
        ? await fitPlane(training, rows)
        : (overall ??= await fitPlane(training, orders[0]));
    planes.set(plane, cell * width);
  }
  return { slices, starts, planes };
}

async function fitPlane(
  { columns, values, weights, pause }: TableTraining,
  rows: ArrayLike<number>,
): Promise<number[]> {
  const spreads = columns.map((column) => spreadOf(entriesAt(column, rows)));
  const gains = spreads.map(gainOf);
  const basis = {
    size: columns.length,
    fill(x: Float64Array, out: Float64Array, offset: number): void {
      for (let i = 0; i < x.length; i++) out[offset + i] = (x[i] - spreads[i].mean) * gains[i];
    },
  };
  const problem = centred(await momentsOf(basis, { columns, values, weights, pause }, rows, {}));
  const { coefficients } = await ridgeSolver(problem, 0, {});
  const slopes = gains.map((gain, i) => gain * coefficients[i]);
  return [
    slopes.reduce((rest, slope, i) => rest - slope * spreads[i].mean, problem.intercept(coefficients)),
    ...slopes,
  ];
}
