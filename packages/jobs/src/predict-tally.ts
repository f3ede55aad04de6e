// What the summary and the report need of a table's predictions, in memory that does not grow with its rows.
import type { PredictedRows } from './predict.js';

export interface PredictionTally {
  readonly rows: number;
  readonly failed: number;
  readonly firstFailure: PredictedRows['failures'][number] | undefined;
  /** The first piece of the table, which is all of it unless it was streamed. */
  readonly first: PredictedRows;
  /** Every `stride`-th of the priced rows. */
  readonly sample: readonly { readonly inputs: readonly number[]; readonly value: number }[];
  readonly stride: number;
}

const MOST_SAMPLED = 4000;

/** The tally with the table's next rows. */
export function tallied(before: PredictionTally | undefined, piece: PredictedRows): PredictionTally {
  const { rows = 0, failed = 0, firstFailure = piece.failures[0], first = piece } = before ?? {};
  let [sample, stride, priced] = [[...(before?.sample ?? [])], before?.stride ?? 1, rows - failed];
  const columns = Object.values(piece.inputs);
  piece.values.forEach((value, row) => {
    if (Number.isNaN(value) || priced++ % stride > 0) return;
    sample.push({ inputs: columns.map((column) => column[row]), value });
    if (sample.length > MOST_SAMPLED) [sample, stride] = [sample.filter((_, k) => k % 2 === 0), 2 * stride];
  });
  return {
    rows: rows + piece.values.length,
    failed: failed + piece.failures.length,
    firstFailure,
    first,
    sample,
    stride,
  };
}
