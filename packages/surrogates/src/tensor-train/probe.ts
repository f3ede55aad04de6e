import type { Key } from './bond.js';
import { TrainEvaluator } from './evaluator.js';
import type { Link } from './train.js';

/** The chance that a coordinate is at an end of its range, by turns: errors are largest on edges and corners. */
const END_SHARES = [0, 0.9, 0, 0.6];

/** Random points of a grid of `size` nodes whose first two are the ends. */
export function randomPoints(
  count: number,
  inputs: number,
  size: number,
  draw: (bound: number) => number,
): Key[] {
  return Array.from({ length: count }, (_, row) => {
    const share = END_SHARES[row % END_SHARES.length];
    return String.fromCharCode(
      ...Array.from({ length: inputs }, () => draw(draw(100) < 100 * share ? 2 : size)),
    );
  });
}

/** A train's value at a row of `columns`, which are in the domain's order. */
function readerOf(links: readonly Link[], columns: readonly Float64Array[]): (row: number) => number {
  const evaluator = new TrainEvaluator(links);
  const x = new Float64Array(columns.length);
  return (row) => {
    for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
    return evaluator.value(x);
  };
}

export function valuesOf(links: readonly Link[], columns: readonly Float64Array[]): Float64Array {
  const valueAt = readerOf(links, columns);
  return columns[0].map((_, row) => valueAt(row));
}

export function isWithin(
  error: number,
  links: readonly Link[],
  columns: readonly Float64Array[],
  labels: Float64Array,
): boolean {
  const valueAt = readerOf(links, columns);
  return labels.every((label, row) => Math.abs(valueAt(row) - label) <= error);
}

export const errorsOf = (
  links: readonly Link[],
  columns: readonly Float64Array[],
  labels: Float64Array,
): Float64Array => valuesOf(links, columns).map((value, row) => Math.abs(value - labels[row]));

export const largestOf = (values: Float64Array): number =>
  values.reduce((a, b) => Math.max(a, Math.abs(b)), 0);
