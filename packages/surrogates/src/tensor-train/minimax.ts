// Rounding for the largest error. Singular vectors minimise a mean square, which lets tall peaks stand in small
// corners of the domain. So each input's measure is tilted towards the peaks of earlier tries, as in Lawson's method.
import { choleskySync, invertCholeskySync, multiplySync, transpose, type Matrix } from '@kolmo/math';
import { Basis } from '../chebyshev/basis.js';
import type { Key } from './bond.js';
import { climbed, randomPoints, worstOf } from './checks.js';
import { rebased } from './cores.js';
import { ResidentTrain } from './resident.js';
import { linked } from './layout.js';
import { graded, pruned } from './rounding.js';
import type { Search } from './search.js';
import { coefficientsIn, type Core, type Link } from './train.js';
import { distances, valuesOf } from './values.js';

const [TRIES, MOST_TRIES] = [7, 20];
/** As shares of the error allowed. */
const [FIRST_THRESHOLD, NEGLIGIBLE] = [5e-3, 1e-4];
/** The share of each input's measure that lies at the peaks. */
const TILT = 0.6;
const FRESH_POINTS = 2000;
const [CLIMBERS, CLIMB_STEPS] = [32, 4];

const rowsOf = ({ values, rows, columns }: Matrix): Float64Array[] =>
  Array.from({ length: rows }, (_, row) => values.subarray(row * columns, (row + 1) * columns));

/** The core in polynomials that are orthonormal under the tilted measure, and the way back. */
function tilted(
  { input, scale, core }: Link,
  peaks: readonly Float64Array[],
): { core: Core; back: Float64Array[] } {
  const { count } = core;
  const basis = new Basis(0, scale, Math.max(count, 2));
  const values = new Float64Array(count * count);
  for (let k = 0; k < count; k++) values[k * (count + 1)] = (1 - TILT) * (k === 0 ? 1 : 0.5);
  for (const x of peaks[input]) {
    const at = basis.setValues(Float64Array.of(x));
    values.forEach(
      (_, cell) =>
        (values[cell] += (TILT / peaks[input].length) * at[cell % count] * at[Math.floor(cell / count)]),
    );
  }
  const factor = choleskySync({ values, rows: count, columns: count });
  const inverse = multiplySync(transpose(factor), invertCholeskySync(factor));
  for (let k = 0; k < count; k++) inverse.values.fill(0, k * count + k + 1, (k + 1) * count);
  return { core: rebased(core, rowsOf(factor)), back: rowsOf(inverse) };
}

/** The smallest train found whose error is at most `allowed`, or else the search's own. It asks for no labels. */
export async function roundedTo(
  allowed: number,
  search: Search,
  draw: (bound: number) => number,
  pause: () => Promise<void>,
): Promise<{ cores: readonly Core[]; error: number }> {
  const { layout, f } = search;
  const full = linked(layout, pruned(graded(search.best!.cores), NEGLIGIBLE * allowed));
  // Where there is no label, the train stands in.
  const standIn = new ResidentTrain(full);
  const known = new Map(search.checks);
  const labelsAt = (points: readonly Key[]): Float64Array => {
    const missing = [...new Set(points.filter((point) => !known.has(point)))];
    valuesOf(standIn, f.columns(missing)).forEach((value, at) => known.set(missing[at], value));
    return Float64Array.from(points, (point) => known.get(point)!);
  };
  const measurer = (cores: readonly Core[]): ((points: readonly Key[]) => Float64Array) => {
    const train = new ResidentTrain(linked(layout, cores));
    return (points) => distances(valuesOf(train, f.columns(points)), labelsAt(points));
  };
  const pool = [...known.keys(), ...randomPoints(FRESH_POINTS, full.length, draw)];
  const peaks = randomPoints(CLIMBERS, full.length, draw);

  let best: { cores: readonly Core[]; error: number } | undefined;
  let threshold = FIRST_THRESHOLD * allowed;
  for (let round = 0; round < (best ? TRIES : MOST_TRIES); round++) {
    await pause();
    const columns = f.columns(peaks);
    const parts = full.map((link) => tilted(link, columns));
    const cores = pruned(graded(parts.map(({ core }) => core)), threshold).map((core, place) =>
      rebased(
        core,
        parts[place].back.slice(0, core.count).map((row) => row.subarray(0, core.count)),
      ),
    );
    const errorsAt = measurer(cores);
    const found = await climbed(worstOf(pool, errorsAt(pool), CLIMBERS), CLIMB_STEPS, errorsAt, draw);
    const [{ error }] = found;
    if (error <= allowed && !(best && coefficientsIn(best.cores) <= coefficientsIn(cores)))
      best = { cores, error };
    if (error === 0) break;
    for (const list of [peaks, pool]) list.push(...found.map(({ point }) => point));
    threshold *= Math.min(Math.max((0.93 * allowed) / error, 1 / 4), 4) ** 0.8;
  }
  return best ?? search.best!;
}
