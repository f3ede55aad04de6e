// Rows at the same point become one site: their mean, with the variance of that mean.
import type { Matrix } from '@kolmo/math';
import type { Axis } from '../domain.js';
import type { Sample } from '../labels.js';
import { entriesAt } from '../statistics.js';
import type { Observations } from './exact.js';
import { rowAt, zeros } from './matrices.js';
import { toUnit, type Settings } from './process.js';

export interface Sites {
  readonly points: Matrix;
  readonly targets: Float64Array;
  readonly counts: Float64Array;
  /** The variance of one label at each site, as far as standard errors or replicates tell it. */
  readonly known: Float64Array;
}

/** A variance from fewer degrees of freedom is too rough to weigh labels by, so neighbours lend theirs. */
const FREEDOM = 16;
const MOST_LENDERS = 1000;

/** At most `most` rows, evenly spaced. */
export const thinned = (rows: readonly number[], most: number): number[] =>
  rows.filter((_, i) => i % Math.ceil(rows.length / most) === 0);

export function pickRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const picked = zeros(rows.length, matrix.columns);
  for (let i = 0; i < rows.length; i++) picked.values.set(rowAt(matrix, rows[i]), i * matrix.columns);
  return picked;
}

export function pickSites({ points, targets, counts, known }: Sites, rows: ArrayLike<number>): Sites {
  const pick = (column: Float64Array): Float64Array => entriesAt(column, rows);
  return { points: pickRows(points, rows), targets: pick(targets), counts: pick(counts), known: pick(known) };
}

export const observationsOf = ({ points, targets, counts, known }: Sites, noise: number): Observations => ({
  points,
  targets,
  noise: known.map((variance, i) => (variance + noise) / counts[i]),
});

export function squaredGap(
  { values, columns }: Matrix,
  a: number,
  b: number,
  rates: readonly number[],
): number {
  let total = 0;
  for (let i = 0; i < columns; i++)
    total += rates[i] * (values[a * columns + i] - values[b * columns + i]) ** 2;
  return total;
}

/** Each site's scatter, pooled with that of its nearest replicated neighbours. */
function pooledVariances(points: Matrix, counts: Float64Array, squares: Float64Array): Float64Array {
  const replicated = [...counts.keys()].filter((site) => counts[site] > 1);
  const lenders = thinned(replicated, MOST_LENDERS);
  const rates = Array.from({ length: points.columns }, () => 1);
  const gaps = new Float64Array(lenders.length);
  return counts.map((count, site) => {
    let [freedom, total] = [count - 1, squares[site]];
    for (let i = 0; freedom < FREEDOM && i < gaps.length; i++)
      gaps[i] = lenders[i] === site ? Infinity : squaredGap(points, site, lenders[i], rates);
    while (freedom < FREEDOM) {
      let nearest = 0;
      for (let i = 1; i < gaps.length; i++) if (gaps[i] < gaps[nearest]) nearest = i;
      if (gaps[nearest] === Infinity) break;
      gaps[nearest] = Infinity;
      freedom += counts[lenders[nearest]] - 1;
      total += squares[lenders[nearest]];
    }
    return total / freedom;
  });
}

/** `otherwise` is a label's variance if neither standard errors nor, with `pools`, replicates tell it. */
export function sitesOf(
  axes: readonly Axis[],
  { inputs, values, standardErrors }: Sample,
  { offset, scale }: Pick<Settings, 'offset' | 'scale'>,
  { pools, otherwise = 0 }: { pools: boolean; otherwise?: number },
): Sites {
  const all = zeros(values.length, axes.length);
  axes.forEach((axis, i) =>
    inputs[axis.name].forEach((x, row) => (all.values[row * axes.length + i] = toUnit(axis, x))),
  );
  const groups = new Map<string, number[]>();
  for (let row = 0; row < all.rows; row++) {
    const key = rowAt(all, row).join();
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  const sites = [...groups.values()];
  const meanOf = (part: (row: number, site: number) => number): Float64Array =>
    Float64Array.from(
      sites,
      (rows, site) => rows.reduce((sum, row) => sum + part(row, site), 0) / rows.length,
    );
  const label = (row: number): number => (values[row] - offset) / scale;
  const points = pickRows(
    all,
    sites.map(([first]) => first),
  );
  const [targets, counts] = [meanOf(label), Float64Array.from(sites, ({ length }) => length)];
  const located = { points, targets, counts };
  if (standardErrors) return { ...located, known: meanOf((row) => (standardErrors[row] / scale) ** 2) };
  // A few stray repeats say little about the noise elsewhere.
  const repeats = values.length - sites.length;
  if (!pools || repeats < sites.length / 2) return { ...located, known: counts.map(() => otherwise) };
  const squares = meanOf((row, site) => counts[site] * (label(row) - targets[site]) ** 2);
  return { ...located, known: pooledVariances(points, counts, squares) };
}
