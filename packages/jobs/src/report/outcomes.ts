import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';

const BINS = 60;
/** The share of each tail that is left off the plot. */
const TAIL = 0.001;

/** The colour of each named series, in order. */
export const seriesColour = (names: readonly string[]) =>
  ({
    field: 'series',
    type: 'nominal',
    title: null,
    scale: { domain: [...names], range: [COLOURS.blue, COLOURS.orange, COLOURS.grey, COLOURS.red] },
  }) as const;

/** Histograms of several strategies' totals, on shared bins. */
export function outcomesChart(
  title: string,
  outcomes: Readonly<Record<string, Float64Array>>,
): Promise<Markup> {
  const sorted = Object.values(outcomes).map((values) => values.toSorted());
  const low = Math.min(...sorted.map((values) => values[Math.floor(TAIL * values.length)]));
  const high = Math.max(...sorted.map((values) => values[Math.floor((1 - TAIL) * values.length)]));
  const width = (high - low) / (BINS - 1) || 1;
  const values = Object.entries(outcomes).flatMap(([series, totals]) => {
    const shares = new Float64Array(BINS);
    for (const total of totals) {
      const bin = Math.round((total - low) / width);
      if (bin >= 0 && bin < BINS) shares[bin] += 1 / totals.length;
    }
    return Array.from(shares, (share, bin) => ({ series, share, total: low + bin * width }));
  });
  return chart({
    width: WIDTH.full - 100,
    height: 240,
    data: { values },
    mark: { type: 'area', interpolate: 'step', opacity: 0.5 },
    encoding: {
      x: quantity('total', title),
      y: quantity('share', 'Share of paths', { scale: {}, stack: null, axis: { format: '%' } }),
      color: seriesColour(Object.keys(outcomes)),
    },
  });
}
