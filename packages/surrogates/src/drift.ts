import { InputError } from '@kolmo/kernel/errors';
import { axesOf, byName, type Points } from './domain.js';
import type { Histogram } from './model.js';
import { admitted, PointReader } from './point-reader.js';
import type { Predictor } from './predictor.js';
import { entriesAt, spreadIndices } from './statistics.js';

export interface InputDrift {
  /** Shares of the rows beyond each end of the domain. */
  readonly below: number;
  readonly above: number;
  /** The population stability index against the training rows' deciles, if the model recorded them. */
  readonly stability?: number;
}

export interface Drift<Name extends string = string> {
  /** Rows compared. Those with a missing or infinite number are counted in `invalid` alone. */
  readonly rows: number;
  readonly invalid: number;
  /** The share of the rows outside the domain. */
  readonly outside: number;
  readonly inputs: Readonly<Record<Name, InputDrift>>;
  /** The inputs that left the domain, or moved within it by more than chance explains. */
  readonly drifted: readonly Name[];
}

const HISTOGRAM_ROWS = 2000;
/** The customary threshold of the index for a large shift. */
const LARGE_SHIFT = 0.25;
/** Without drift the index is about chi-square with 9 degrees times 1/n + 1/m. This is its 99.9% point. */
const CHANCE = 27.9;

function countsIn(edges: readonly number[], column: ArrayLike<number>): number[] {
  const counts = [0, ...edges.map(() => 0)];
  for (let row = 0; row < column.length; row++) {
    let bin = 0;
    while (bin < edges.length && column[row] > edges[bin]) bin++;
    counts[bin]++;
  }
  return counts;
}

export function histogramOf(column: Float64Array): Histogram {
  const sorted = entriesAt(column, spreadIndices(column.length, HISTOGRAM_ROWS)).sort();
  const edges = [
    ...new Set(Array.from({ length: 9 }, (_, k) => sorted[Math.floor(((k + 1) * sorted.length) / 10)])),
  ];
  return { edges, counts: countsIn(edges, sorted) };
}

export function shiftOf(
  { edges, counts }: Histogram,
  column: ArrayLike<number>,
): { index: number; isLarge: boolean } {
  const rows = counts.reduce((a, b) => a + b);
  // Half a row in each bin keeps the logarithm finite.
  const share = (count: number, total: number): number => (count + 0.5) / (total + 0.5 * counts.length);
  const index = countsIn(edges, column).reduce((sum, count, bin) => {
    const [now, then] = [share(count, column.length), share(counts[bin], rows)];
    return sum + (now - then) * Math.log(now / then);
  }, 0);
  return { index, isLarge: index > Math.max(LARGE_SHIFT, CHANCE * (1 / rows + 1 / column.length)) };
}

/** Compares the points that a surrogate is asked about with those it was trained on. It needs no labels. */
export function drift<Name extends string>(
  surrogate: Predictor<Name>,
  points: Points<NoInfer<Name>>,
): Drift<Name> {
  const axes = axesOf(surrogate.domain);
  const reader = new PointReader(axes);
  const table = reader.rows(points);
  const columns = axes.map((): number[] => []);
  let outside = 0;
  for (let row = 0; row < table.count; row++) {
    const refusal = table.read(row);
    if (refusal?.cause === 'invalid') continue;
    if (refusal) outside++;
    for (let i = 0; i < axes.length; i++) columns[i].push(reader.x[i]);
  }
  const rows = columns[0].length;
  if (rows === 0)
    throw new InputError(`There is no row with finite numbers for ${surrogate.inputs.join(', ')}.`);

  const drifted: Name[] = [];
  const inputs = byName(surrogate.inputs, (i) => {
    const name = surrogate.inputs[i];
    const [lower, upper] = admitted(axes[i]);
    const below = columns[i].filter((x) => x < lower).length / rows;
    const above = columns[i].filter((x) => x > upper).length / rows;
    const histogram = surrogate.diagnostics.histograms?.[name];
    const shift = histogram && shiftOf(histogram, columns[i]);
    if (below + above > 0 || shift?.isLarge) drifted.push(name);
    return { below, above, stability: shift?.index };
  });
  return { rows, invalid: table.count - rows, outside: outside / rows, inputs, drifted };
}
