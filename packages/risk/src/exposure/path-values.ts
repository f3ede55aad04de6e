// Values trades on the paths of one date, with the formulas and stand-ins that value scenarios.
import { rowsAt, totalOf } from '@kolmo/math';
import type { CallOptions } from '../revalue/pricers.js';
import { revaluation } from '../revalue/revaluation.js';
import { SAMPLE_ROWS } from '../scenarios/source.js';
import type { ShockKind, Trade } from '../trade.js';
import type { PathValues } from './types.js';

/** Why some of the trades given have no value, by their places among them. */
export class Unvalued extends Error {
  constructor(readonly reasons: ReadonlyMap<number, string>) {
    super([...reasons.values()][0]);
  }
}

export interface Shocks {
  readonly name: string;
  readonly shock: ShockKind;
  readonly column: Float64Array;
}

export interface Valuing extends CallOptions {
  /** By which the trades age. */
  readonly time: number;
  readonly paths: number;
  readonly standInTolerance: number | undefined;
  readonly weights?: Float64Array | undefined;
}

/** A row for each of `rows`, and the range of each column. */
function tableOf(
  shocks: readonly Shocks[],
  rows: Int32Array,
): { table: Float64Array; low: number[]; high: number[] } {
  const { length: width } = shocks;
  const table = new Float64Array(rows.length * width);
  const ranges = shocks.map(({ column }, k) => {
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < rows.length; i++) {
      const shock = (table[i * width + k] = column[rows[i]]);
      if (shock < least) least = shock;
      if (shock > most) most = shock;
    }
    return [least, most];
  });
  return { table, low: ranges.map(([least]) => least), high: ranges.map(([, most]) => most) };
}

function rowsWithWeight(paths: number, weights: Float64Array | undefined): Int32Array {
  const rows = new Int32Array(paths);
  let count = 0;
  for (let path = 0; path < paths; path++) if (!weights || weights[path] !== 0) rows[count++] = path;
  return rows.subarray(0, count);
}

export async function valuesOnPaths(
  trades: readonly Trade[],
  shocks: readonly Shocks[],
  { time, paths, standInTolerance, weights, ...options }: Valuing,
): Promise<PathValues> {
  const [values, rows] = [new Float64Array(paths), rowsWithWeight(paths, weights)];
  if (rows.length === 0 || trades.length === 0) return { values, error: 0 };
  const { table, low, high } = tableOf(shocks, rows);
  // Today every path is the same, and one serves for all.
  const isOnePoint = low.every((least, k) => least === high[k]);
  const points = isOnePoint ? rowsAt(table, shocks.length, [0]) : table;
  const count = isOnePoint ? 1 : rows.length;
  const extent = { count, low, high, sample: points.subarray(0, SAMPLE_ROWS * shocks.length) };
  const book = await revaluation(trades, { factors: shocks, extent, time, standInTolerance }, options);
  const totals = await book.totals(points);
  if (book.failures.size > 0) throw new Unvalued(book.failures);

  let squares = 0;
  for (let i = 0; i < rows.length; i++) {
    const weight = weights ? weights[rows[i]] : 1;
    values[rows[i]] = weight * totals[isOnePoint ? 0 : i];
    squares += weight * weight;
  }
  const error = totalOf(book.plans, (plan) => Math.abs(plan.position.quantity) * (plan.error ?? 0));
  return { values, error: error * Math.sqrt(squares / paths) };
}
