import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { pickSample, type Sample } from './labels.js';
import { isList } from './point-reader.js';
import { indices } from './statistics.js';
import type { TableTraining } from './table-fit.js';

/** With fewer distinct points, as when every input is a flag, holding one out would leave a hole in the domain. */
export const FEWEST_SITES = 10;

/**
 * A seeded pseudo-random number in [0, 1) for each row, to split on. Rows at the same point get the same number, so
 * that a repeat never tests the row it repeats, and the order of the rows does not matter.
 */
export function rowKeys(columns: readonly Float64Array[], seed: number): Float64Array {
  const bits = new DataView(new ArrayBuffer(8));
  const hash = (state: number, value: number): number => {
    bits.setFloat64(0, value + 0); // -0 is 0
    return mix(mix(state ^ bits.getInt32(0)) ^ bits.getInt32(4));
  };
  const start = hash(0x9e3779b9, seed);
  const keys = columns[0].map((_, row) => {
    let state = start;
    for (const column of columns) state = hash(state, column[row]);
    return state / 2 ** 32;
  });
  const sites = new Set<number>();
  const hasManySites = keys.some((key) => sites.add(key).size >= FEWEST_SITES);
  return hasManySites ? keys : keys.map((_, row) => hash(start, row) / 2 ** 32);
}

/** The finaliser of MurmurHash3. */
function mix(word: number): number {
  const a = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return (b ^ (b >>> 16)) >>> 0;
}

export function distinct(values: Float64Array): Float64Array {
  return values.toSorted().filter((value, i, sorted) => i === 0 || value !== sorted[i - 1]);
}

/** The key from which rows are held out, so that they make up `share` of the distinct points. */
export function randomCut(keys: Float64Array, share: number): number {
  const sites = distinct(keys);
  return sites[sites.length - Math.floor(share * sites.length)] ?? Infinity;
}

/** The date from which rows are held out. One date is never on both sides. */
export function dateCut(dates: Float64Array, share: number): number {
  const sorted = dates.toSorted();
  const wanted = sorted[sorted.length - Math.floor(share * sorted.length)] ?? Infinity;
  const cut = wanted > sorted[0] ? wanted : sorted.find((date) => date > wanted);
  if (cut !== undefined) return cut;
  throw new InputError('Every row has the same date, so none is later. Leave the dates out.', {
    field: 'dates',
  });
}

export function readDates(dates: ArrayLike<number | Date>, rows: number): Float64Array {
  if (!isList(dates) || dates.length !== rows) {
    const given = isList(dates) ? dates.length : quote(dates);
    throw new InputError(`dates must have ${rows} entries, one for each row, got ${given}.`, {
      field: 'dates',
    });
  }
  return Float64Array.from(dates as ArrayLike<number | Date>, (date, row) => {
    const time = date instanceof Date ? date.getTime() : date;
    if (Number.isFinite(time)) return time;
    throw new InputError(`dates[${row}] must be a number or a Date, got ${quote(date)}.`, { field: 'dates' });
  });
}

export function rowsWhere(sample: Sample, keep: (row: number) => boolean): Sample {
  return pickSample(sample, indices(sample.values.length).filter(keep));
}

export interface Folds {
  /** The rows of each fold. None is empty. */
  readonly rows: readonly Uint32Array[];
  /** Which folds to fit on, and which to score that fit on. */
  readonly trials: readonly { readonly train: readonly number[]; readonly test: number }[];
}

const FOLDS = 5;

/** Folds for cross-validation. With dates they follow each other in time, and are predicted from their past alone. */
export function foldsOf({ columns, dates, seed }: Pick<TableTraining, 'columns' | 'dates' | 'seed'>): Folds {
  const keys = dates ?? rowKeys(columns, seed + 0.5);
  const sites = distinct(keys);
  const count = Math.min(FOLDS, sites.length);
  const start = (fold: number): number => sites[Math.floor((fold * sites.length) / count)] ?? Infinity;
  const folds = [...indices(count)];
  const all = indices(keys.length);
  const trials = folds.map((test) => ({
    test,
    train: folds.filter((fold) => (dates ? fold < test : fold !== test)),
  }));
  return {
    rows: folds.map((fold) => {
      const [from, to] = [start(fold), start(fold + 1)];
      return all.filter((row) => keys[row] >= from && keys[row] < to);
    }),
    trials: trials.filter(({ train }) => train.length >= count / 3),
  };
}
