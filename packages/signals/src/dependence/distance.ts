// Distance correlation (Székely, Rizzo and Bakirov 2007), and its bias-corrected square (Székely and Rizzo 2014).
import { dot, mean } from '@kolmo/math';
import { standardised } from '../moments.js';
import { gathered, sortingOrder } from '../ranks.js';
import { type Feature, isPlain, rowsOf, squaredDistance } from './variables.js';

/** With a and b the matrices of distances in x and in y: their row sums, and the sums of their products. */
interface Sums {
  readonly a: Float64Array;
  readonly b: Float64Array;
  readonly aa: number;
  readonly ab: number;
  readonly bb: number;
}

/** Each value's total distance from the others. The values are sorted, and add up to zero. */
function rowSums(sorted: Float64Array): Float64Array {
  const count = sorted.length;
  const sums = new Float64Array(count);
  for (let i = 0, before = 0; i < count; before += sorted[i++])
    sums[i] = (2 * i - count) * sorted[i] - 2 * before;
  return sums;
}

/**
 * With rows in the order of x, Σ a b = 2 Σⱼ xⱼ (2 Lⱼ - bⱼ), where Lⱼ is the distance in y from row j to the rows
 * before it. A Fenwick tree over the ranks of y holds the count and total of those rows, so the cost is n log n.
 */
function sumsOnLines(first: Float64Array, second: Float64Array): Sums {
  const count = first.length;
  const byX = sortingOrder(first);
  const [x, y] = [gathered(standardised(first), byX), gathered(standardised(second), byX)];
  const byY = sortingOrder(y);
  const sortedSums = rowSums(gathered(y, byY));
  const rank = new Uint32Array(count);
  for (let k = 0; k < count; k++) rank[byY[k]] = k;
  const b = gathered(sortedSums, rank);

  const tree = new Float64Array(2 * count + 2);
  let ab = 0;
  for (let j = 0, before = 0; j < count; before += y[j++]) {
    let below = 0;
    let totalBelow = 0;
    for (let node = rank[j]; node > 0; node &= node - 1) {
      below += tree[2 * node];
      totalBelow += tree[2 * node + 1];
    }
    ab += 2 * x[j] * (2 * ((2 * below - j) * y[j] + before - 2 * totalBelow) - b[j]);
    for (let node = rank[j] + 1; node <= count; node += node & -node) {
      tree[2 * node]++;
      tree[2 * node + 1] += y[j];
    }
  }
  return { a: rowSums(x), b, ab, aa: 2 * count * dot(x, x), bb: 2 * count * dot(y, y) };
}

function sumsOverPairs(x: readonly Feature[], y: readonly Feature[]): Sums {
  const count = rowsOf(x);
  const [a, b] = [new Float64Array(count), new Float64Array(count)];
  let [aa, ab, bb] = [0, 0, 0];
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < i; j++) {
      const inX = Math.sqrt(squaredDistance(x, i, j));
      const inY = Math.sqrt(squaredDistance(y, i, j));
      a[i] += inX;
      a[j] += inX;
      b[i] += inY;
      b[j] += inY;
      aa += 2 * inX * inX;
      ab += 2 * inX * inY;
      bb += 2 * inY * inY;
    }
  }
  return { a, b, aa, ab, bb };
}

export function distanceCorrelation(
  x: readonly Feature[],
  y: readonly Feature[],
): { value: number; biasCorrectedSquare: number } {
  const n = rowsOf(x);
  const { a, b, aa, ab, bb } =
    isPlain(x) && isPlain(y) ? sumsOnLines(x[0].values, y[0].values) : sumsOverPairs(x, y);
  // Double centring and U-centring differ only in what they divide the row sums and the grand total by.
  const square = (perRow: number, perTotal: number): number => {
    const covariance = (products: number, u: Float64Array, v: Float64Array): number =>
      products - (2 * dot(u, v)) / perRow + (n * n * mean(u) * mean(v)) / perTotal;
    const [inX, inY] = [covariance(aa, a, a), covariance(bb, b, b)];
    return inX > 1e-12 * aa && inY > 1e-12 * bb ? covariance(ab, a, b) / Math.sqrt(inX * inY) : 0;
  };
  return {
    value: Math.sqrt(Math.min(Math.max(square(n, n * n), 0), 1)),
    biasCorrectedSquare: square(n - 2, (n - 1) * (n - 2)),
  };
}
