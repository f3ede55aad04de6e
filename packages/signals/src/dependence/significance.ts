import { pauser } from '@kolmo/kernel/pause';
import { wholeNumber } from '@kolmo/kernel/settings';
import { seededUniform, shuffled } from '@kolmo/math/seeded';
import { correlation } from '../moments.js';
import { gathered, uniformRanks } from '../ranks.js';
import { type Dependence, type DependenceOptions, pairOf } from './measures.js';
import { type Feature, rowsOf, type Variable } from './variables.js';

export interface TestOptions extends DependenceOptions {
  /** Whether the rows are independent draws, whose order means nothing. By default they are a time series. */
  readonly independentRows?: boolean | undefined;
  /** The most rearrangements to try. By default 999, or fewer for a slow measure on many rows. */
  readonly draws?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

export interface DependenceTest extends Dependence {
  /** The chance of so large a value, of either sign, if the two were independent. */
  readonly pValue?: number;
  /** Why there is no p-value. */
  readonly reason?: string;
  readonly rearrangement: 'rotation' | 'shuffle';
  readonly draws: number;
}

const USUAL_DRAWS = 999;
/** With fewer, no p-value can reach 5%. */
const LEAST_DRAWS = 19;
const DEFAULT_WORK = 2e9;
/** Besag and Clifford (1991): stopping at this many larger values leaves the p-value exact. */
const ENOUGH_LARGER = 20;
const LEAST_EFFECTIVE_ROWS = 15;

/** The largest correlation of a column's ranks with those of the row before. */
function persistence(side: readonly Feature[]): number {
  const each = side
    .map(({ values }) => uniformRanks(values))
    .map((ranks) => correlation(ranks.subarray(1), ranks.subarray(0, -1)));
  return Math.max(...each, 0);
}

/** Rotation needs one side to be stationary. Two trends or random walks look related under any rearrangement. */
function areBothWandering(x: readonly Feature[], y: readonly Feature[]): boolean {
  const lesser = Math.min(persistence(x), persistence(y));
  return lesser > 0.5 && (rowsOf(x) * (1 - lesser)) / (1 + lesser) < LEAST_EFFECTIVE_ROWS;
}

/** A measure with its p-value. Rotating y in time breaks its link to x, and keeps the memory of both. */
export async function testDependence(
  first: Variable,
  second: Variable,
  options: TestOptions = {},
): Promise<DependenceTest> {
  const { independentRows = false, draws: asked, signal, onProgress, ...settings } = options;
  const pair = pairOf(first, second, settings);
  const rows = rowsOf(pair.x);
  const allowed = wholeNumber(
    'draws',
    asked ?? Math.min(Math.floor(DEFAULT_WORK / pair.work), USUAL_DRAWS),
    0,
    1e7,
  );
  const found = {
    ...pair.measure(pair.y),
    rearrangement: independentRows ? 'shuffle' : 'rotation',
    draws: 0,
  } as const;
  if (allowed < (asked === undefined ? LEAST_DRAWS : 1)) {
    const reason =
      asked === 0
        ? 'No draws were asked for.'
        : `Each draw of ${found.measure} on ${rows} rows is slow. Set the number of draws to get a p-value.`;
    return { ...found, reason };
  }
  if (!independentRows && areBothWandering(pair.x, pair.y)) {
    const reason =
      'Both sides trend or wander from row to row, so they would look related by chance. Use their changes, or say that the rows are independent if the table is merely sorted.';
    return { ...found, reason };
  }

  const uniform = seededUniform((settings.seed ?? 1) + 1);
  const draw = (bound: number): number => Math.floor(uniform() * bound);
  const shifts = shuffled(rows - 1, draw);
  const most = independentRows ? allowed : Math.min(allowed, shifts.length);
  const pause = pauser(signal);
  let [draws, larger] = [0, 0];
  for (; draws < most && larger < ENOUGH_LARGER; draws++) {
    const shift = shifts[draws] + 1;
    const order = independentRows
      ? shuffled(rows, draw)
      : new Uint32Array(rows).map((_, row) => (row + shift) % rows);
    const { value } = pair.measure(
      pair.y.map((feature) => ({ ...feature, values: gathered(feature.values, order) })),
    );
    if (Math.abs(value) >= Math.abs(found.value) * (1 - 1e-10)) larger++;
    onProgress?.(draws / most);
    await pause();
  }
  return { ...found, draws, pValue: larger === ENOUGH_LARGER ? larger / draws : (larger + 1) / (draws + 1) };
}
