/** Draws from [0, 1). */
export type Uniform = () => number;

/** The rows that one tree is grown on: row r is bit r % 32 of word r / 32. */
export interface RowSample {
  readonly bits: Int32Array;
  readonly count: number;
}

export const sampleSize = (rows: number, share: number): number => Math.max(1, Math.round(share * rows));

/** `share` of the rows, without replacement (Knuth's selection sampling). */
export function sampleRows(rows: number, share: number, uniform: Uniform): RowSample {
  const bits = new Int32Array(Math.ceil(rows / 32));
  const count = sampleSize(rows, share);
  for (let row = 0, wanted = count; row < rows; row++) {
    const isTaken = +(uniform() * (rows - row) < wanted);
    bits[row >> 5] |= isTaken << row;
    wanted -= isTaken;
  }
  return { bits, count };
}
