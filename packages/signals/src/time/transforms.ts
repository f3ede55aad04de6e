// Transforms towards stationarity. Each value depends on its own session and earlier ones alone.
import { refuse } from '@kolmo/kernel/errors';
import { wholeNumber } from '@kolmo/kernel/settings';
import { uniformRanks } from '../ranks.js';
import { checkPrices, type Panel, type Series, seriesOf, sessionsIn } from '../series.js';

export const LONGEST_WINDOW = 10_000;

export function differences(series: Series, lag = 1): Float64Array {
  wholeNumber('lag', lag, 1, LONGEST_WINDOW);
  return seriesOf(series.length, (t) => (t < lag ? NaN : series[t] - series[t - lag]));
}

export function logReturns(prices: Series, lag = 1): Float64Array {
  checkPrices(prices, 'prices');
  return differences(Float64Array.from(prices, Math.log), lag);
}

/** The first `window` terms of (1 - B)^order (Hosking 1981). An order below 1 keeps some memory of the level. */
export function fractionalDifferences(series: Series, order: number, window = 100): Float64Array {
  if (!(order >= 0 && order <= 2)) refuse('order', `must be from 0 to 2, got ${order}`);
  const weights = [1];
  wholeNumber('window', window, 2, LONGEST_WINDOW);
  for (let k = 1; k < window && k - 1 !== order; k++) weights.push((weights[k - 1] * (k - 1 - order)) / k);
  return seriesOf(series.length, (t) =>
    t + 1 < weights.length ? NaN : weights.reduce((total, weight, k) => total + weight * series[t - k], 0),
  );
}

/** Deviations from the mean of the last `window` sessions, once a third of those have a value. */
export function trailingZScores(series: Series, window = 60): Float64Array {
  wholeNumber('window', window, 3, LONGEST_WINDOW);
  const present = new Float64Array(series.length);
  let [from, to] = [0, 0];
  return seriesOf(series.length, (t) => {
    if (t >= window && !Number.isNaN(series[t - window])) from++;
    if (Number.isNaN(series[t])) return NaN;
    present[to++] = series[t];
    if (to - from < Math.max(window / 3, 2)) return NaN;
    // Sums of gaps from the latest value: running sums would carry the rounding of values long gone.
    let sum = 0;
    let squares = 0;
    for (let k = from; k < to; k++) {
      const gap = present[to - 1] - present[k];
      sum += gap;
      squares += gap * gap;
    }
    return sum / Math.sqrt((to - from) * squares - sum * sum) || 0;
  });
}

/** Each session's ranks among the assets that have a value, scaled into (-1, 1). */
export function crossSectionalRanks(panel: Panel): Float64Array[] {
  const sessions = sessionsIn({ panel });
  const result = panel.map(() => new Float64Array(sessions).fill(NaN));
  for (let t = 0; t < sessions; t++) {
    const assets = [...panel.keys()].filter((asset) => !Number.isNaN(panel[asset][t]));
    const ranks = uniformRanks(Float64Array.from(assets, (asset) => panel[asset][t]));
    assets.forEach((asset, k) => (result[asset][t] = 2 * ranks[k] - 1));
  }
  return result;
}
