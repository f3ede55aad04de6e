import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { type Panel, seriesOf, sessionsIn } from '../series.js';
import { crossSectionalRanks, LONGEST_WINDOW } from '../time/transforms.js';

export interface PositionOptions {
  /** Sessions for which each session's positions are held, as an equal part of the book. Default 1. */
  readonly horizon?: number | undefined;
  /** Whether to buy the high ranks and sell the low. By default each asset follows its own signal, up to ±1. */
  readonly neutral?: boolean | undefined;
}

/** Weights whose sizes add up to at most 1. Assets whose signal is NaN get none. */
export function positions(signals: Panel, options: PositionOptions = {}): Float64Array[] {
  checkSettings('positions', options, ['horizon', 'neutral']);
  const { horizon = 1, neutral = false } = options;
  wholeNumber('horizon', horizon, 1, LONGEST_WINDOW);
  const sessions = sessionsIn({ signals });
  const sizes = neutral
    ? crossSectionalRanks(signals)
    : signals.map((series) => Float64Array.from(series, (value) => Math.max(-1, Math.min(value, 1))));
  const share = (size: number): number => (Number.isNaN(size) ? 0 : neutral ? Math.abs(size) : 1);
  const book = seriesOf(sessions, (t) => sizes.reduce((total, series) => total + share(series[t]), 0));
  return sizes.map((series) =>
    seriesOf(sessions, (t) => {
      let total = 0;
      for (let opened = Math.max(t - horizon + 1, 0); opened <= t; opened++)
        total += series[opened] / book[opened] || 0;
      return total / horizon;
    }),
  );
}
