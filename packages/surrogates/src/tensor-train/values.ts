// A train at many points, for training. `columns` are in the domain's order.
import { valuesByRow } from '../model.js';
import { ResidentTrain } from './resident.js';
import type { Core, Link } from './train.js';

export function valuesOf(evaluator: ResidentTrain, columns: readonly Float64Array[]): Float64Array {
  const out = new Float64Array(columns[0].length);
  valuesByRow(evaluator, columns, out);
  return out;
}

export const distances = (values: Float64Array, labels: Float64Array): Float64Array =>
  values.map((value, row) => Math.abs(value - labels[row]));

export const errorsOf = (
  links: readonly Link[],
  columns: readonly Float64Array[],
  labels: Float64Array,
): Float64Array => distances(valuesOf(new ResidentTrain(links), columns), labels);

/** One input's polynomials at each row, `stride` numbers apart. */
export interface BasisRows {
  readonly values: Float64Array;
  readonly stride: number;
}

/** Each row's vector in `earlier` times the core's matrix at that row. */
export function forward(
  earlier: Float64Array,
  { values, stride }: BasisRows,
  { left, count, right, data }: Core,
): Float64Array {
  const rows = earlier.length / left;
  const out = new Float64Array(rows * right);
  for (let row = 0; row < rows; row++) {
    for (let a = 0, at = 0; a < left; a++) {
      for (let k = 0; k < count; k++) {
        const term = earlier[row * left + a] * values[row * stride + k];
        for (let b = row * right, end = b + right; b < end; b++) out[b] += term * data[at++];
      }
    }
  }
  return out;
}

/** The core's matrix at each row times that row's vector in `later`. */
export function backward(
  { left, count, right, data }: Core,
  { values, stride }: BasisRows,
  later: Float64Array,
): Float64Array {
  const rows = later.length / right;
  const out = new Float64Array(rows * left);
  for (let row = 0; row < rows; row++) {
    for (let a = 0, at = 0; a < left; a++) {
      for (let k = 0; k < count; k++) {
        let sum = 0;
        for (let b = row * right, end = b + right; b < end; b++) sum += data[at++] * later[b];
        out[row * left + a] += sum * values[row * stride + k];
      }
    }
  }
  return out;
}
