// Cutting a train between two inputs makes the function a matrix: a row is a choice of the earlier inputs, and a
// column one of the later. A bond is the LU decomposition of that matrix on a few pivots.

/** Part of a point, with a character for each input: its place in the grid. A row and a column join into a point. */
export type Key = string;

/** The function's values at whole points. */
export type Lookup = (points: readonly Key[]) => Promise<Float64Array>;

type Side = 'row' | 'column';

/** A row and a column, with the approximation's error there and its size. */
type Entry = Readonly<Record<'i' | 'j' | 'error' | 'size', number>>;

/** Turns of searching a column and then a row for a larger entry. */
const MOST_TURNS = 2;
/** A pivot may be this share of the largest entry in its column. */
const GOOD_ENOUGH = 0.5;

export class Bond {
  /** The pivots. */
  readonly rows: Key[] = [];
  readonly columns: Key[] = [];
  /** The rows of L and the columns of U met so far. Each is brought up to the rank when it is next needed. */
  readonly #factors = { row: new Map<Key, number[]>(), column: new Map<Key, number[]>() };
  readonly #pivots = { row: [] as number[][], column: [] as number[][] };

  constructor(private readonly lookup: Lookup) {}

  get rank(): number {
    return this.rows.length;
  }

  /**
   * Adds a pivot if it finds an entry that the approximation misses by more than `threshold`. It starts from the
   * worst of `starts`, which are pairs of places in `rows` and `columns`, and moves as a rook does.
   */
  async grow(
    rows: readonly Key[],
    columns: readonly Key[],
    starts: readonly (readonly [number, number])[],
    threshold: number,
  ): Promise<boolean> {
    const [lower, upper] = [await this.#factorsOf('row', rows), await this.#factorsOf('column', columns)];
    const worst = async (entries: readonly (readonly [number, number])[]): Promise<Entry> => {
      const values = await this.lookup(entries.map(([i, j]) => rows[i] + columns[j]));
      let found = { i: 0, j: 0, size: -1, error: 0 };
      entries.forEach(([i, j], at) => {
        const error = values[at] - inner(lower[i], upper[j], this.rank);
        if (Math.abs(error) > found.size) found = { i, j, size: Math.abs(error), error };
      });
      return found;
    };
    let pivot = await worst(starts);
    if (pivot.size <= threshold / 4) return false;
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const inColumn = await worst(rows.map((_, i) => [i, pivot.j]));
      if (turn > 0 && pivot.size >= GOOD_ENOUGH * inColumn.size) break;
      const inRow = await worst(columns.map((_, j) => [inColumn.i, j]));
      pivot = inColumn.size >= GOOD_ENOUGH * inRow.size ? inColumn : inRow;
      if (pivot === inColumn) break;
    }
    if (pivot.size <= threshold) return false;
    lower[pivot.i].push(1);
    upper[pivot.j].push(pivot.error);
    this.#pivots.row.push(lower[pivot.i]);
    this.#pivots.column.push(upper[pivot.j]);
    this.rows.push(rows[pivot.i]);
    this.columns.push(columns[pivot.j]);
    return true;
  }

  /** Each of `rows` as a combination of the pivots' rows, one after another. */
  async combinations(rows: readonly Key[]): Promise<Float64Array> {
    const { rank } = this;
    const out = new Float64Array(rows.length * rank);
    (await this.#factorsOf('row', rows)).forEach((factors, row) => {
      const weights = out.subarray(row * rank, (row + 1) * rank);
      weights.set(factors);
      for (let s = rank - 1; s > 0; s--) {
        const pivot = this.#pivots.row[s];
        for (let t = 0; t < s; t++) weights[t] -= weights[s] * pivot[t];
      }
    });
    return out;
  }

  async #factorsOf(side: Side, keys: readonly Key[]): Promise<number[][]> {
    const known = this.#factors[side];
    const lists = keys.map((key) => known.get(key) ?? known.set(key, []).get(key)!);
    const points: Key[] = [];
    keys.forEach((key, at) => {
      for (let s = lists[at].length; s < this.rank; s++)
        points.push(side === 'row' ? key + this.columns[s] : this.rows[s] + key);
    });
    const values = await this.lookup(points);
    const across = this.#pivots[side === 'row' ? 'column' : 'row'];
    let next = 0;
    for (const list of lists) {
      for (let s = list.length; s < this.rank; s++)
        list.push((values[next++] - inner(list, across[s], s)) / across[s][s]);
    }
    return lists;
  }
}

function inner(a: readonly number[], b: readonly number[], length: number): number {
  let sum = 0;
  for (let s = 0; s < length; s++) sum += a[s] * b[s];
  return sum;
}
