// Summaries of the characteristic matrix: MIC (Reshef et al. 2011), MICe and TICe (2016), GMIC (Luedtke and Tran 2013).
import { mean } from '@kolmo/math';
import { countLogs } from './entropy.js';
import { axisOf, bestGrids } from './grids.js';

export interface GridSettings {
  /** Grids have at most n to this power cells. Default 0.6. */
  readonly alpha?: number | undefined;
  /** Places to cut that are tried, for each column. Default 15. */
  readonly clumps?: number | undefined;
}

/** Entry [i][j] is the score of the best grid with i + 2 parts in y and j + 2 in x. */
type Characteristic = readonly Float64Array[];

export const mostCells = (rows: number, alpha = 0.6): number => Math.max(rows ** alpha, 4);

/** With `isEquicharacteristic`, the axis with more parts is always the one that is cut equally. */
function characteristic(
  x: Float64Array,
  y: Float64Array,
  { alpha, clumps = 15 }: GridSettings,
  isEquicharacteristic: boolean,
): Characteristic {
  const cells = mostCells(x.length, alpha);
  const [inX, inY, logs] = [axisOf(x), axisOf(y), countLogs(x.length)];
  const matrix = Array.from(
    { length: Math.floor(cells / 2) - 1 },
    (_, i) => new Float64Array(Math.floor(cells / (i + 2)) - 1),
  );
  matrix.forEach((line, i) => {
    const [rows, columns] = [i + 2, line.length + 1];
    const mostColumns = isEquicharacteristic ? Math.min(rows, columns) : columns;
    const search = { rows, mostColumns, mostCuts: clumps * columns };
    bestGrids(inY, inX, search, logs).forEach((score, j) => (line[j] = Math.max(line[j], score)));
    bestGrids(inX, inY, search, logs).forEach((score, j) => {
      matrix[j][i] = isEquicharacteristic ? score : Math.max(matrix[j][i], score);
    });
  });
  return matrix;
}

const entries = (matrix: Characteristic): number[] => matrix.flatMap((line) => Array.from(line));
const largest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b));

/** The harmonic mean, over all shapes, of the best score among grids with no more cells. */
function generalisedMean(matrix: Characteristic): number {
  const cells = matrix.flatMap((line, i) => Array.from(line, (_, j) => (i + 2) * (j + 2)));
  const best = new Float64Array(largest(cells) + 1);
  entries(matrix).forEach((score, k) => (best[cells[k]] = Math.max(best[cells[k]], score)));
  for (let size = 1; size < best.length; size++) best[size] = Math.max(best[size], best[size - 1]);
  return best[4] === 0 ? 0 : 1 / mean(cells.map((size) => 1 / best[size]));
}

export function maximalInformation(
  x: Float64Array,
  y: Float64Array,
  settings: GridSettings,
): Record<'mic' | 'gmic' | 'mas' | 'tic', number> {
  const matrix = characteristic(x, y, settings, false);
  const scores = entries(matrix);
  const asymmetries = matrix.flatMap((line, i) =>
    Array.from(line, (score, j) => Math.abs(score - matrix[j][i])),
  );
  return {
    mic: largest(scores),
    gmic: generalisedMean(matrix),
    mas: largest(asymmetries),
    tic: mean(scores) * scores.length,
  };
}

export function equitableInformation(
  x: Float64Array,
  y: Float64Array,
  settings: GridSettings,
): Record<'mice' | 'tice' | 'normalisedTice', number> {
  const scores = entries(characteristic(x, y, settings, true));
  return { mice: largest(scores), tice: mean(scores) * scores.length, normalisedTice: mean(scores) };
}
