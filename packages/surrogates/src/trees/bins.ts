/** Each input has this many slots in every table that is indexed by bin, so that a bin is one byte. */
export const SLOTS = 256;
/** Inputs whose bins share a pair of 32-bit words. */
export const GROUP = 8;

/** Rows as bins. A row's inputs lie together, so that one fetch serves them all. */
export interface BinnedRows {
  readonly count: number;
  readonly inputs: number;
  /** For each `GROUP` inputs, two words a row, the first input in the lowest byte. */
  readonly groups: readonly Int32Array[];
}

export function binAt({ groups }: BinnedRows, row: number, input: number): number {
  return (groups[input >> 3][2 * row + ((input >> 2) & 1)] >> ((input & 3) << 3)) & 255;
}

/** A value's bin is the number of its input's edges below it. `edges` has `SLOTS` for each input, ascending. */
export function binRows(columns: readonly Float64Array[], edges: Float64Array): BinnedRows {
  const count = columns[0].length;
  const inputs = columns.length;
  const groups = Array.from({ length: Math.ceil(inputs / GROUP) }, () => new Int32Array(2 * count));
  columns.forEach((column, input) => binColumn(column, edges, input, groups[input >> 3]));
  return { count, inputs, groups };
}

function binColumn(column: Float64Array, edges: Float64Array, input: number, words: Int32Array): void {
  const word = (input >> 2) & 1;
  const shift = (input & 3) << 3;
  for (let row = 0; row < column.length; row++) {
    const x = column[row];
    let at = input * SLOTS;
    // A search in fours has half the dependent loads of bisection, and no branch to mispredict.
    for (let step = SLOTS / 4; step > 0; step >>= 2) {
      const edge = at + step - 1;
      at += step * (+(x > edges[edge]) + +(x > edges[edge + step]) + +(x > edges[edge + 2 * step]));
    }
    words[2 * row + word] |= (at & 255) << shift;
  }
}
