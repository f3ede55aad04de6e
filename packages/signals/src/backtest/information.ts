import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { centred, dot, mean } from '@kolmo/math';
import { standardised } from '../moments.js';
import { uniformRanks } from '../ranks.js';
import { type Panel, seriesOf, sessionsIn } from '../series.js';
import { LONGEST_WINDOW } from '../time/transforms.js';
import { normalBelow } from './normal.js';

export interface InformationOptions {
  /** Sessions that each return spans. Default 1. */
  readonly horizon?: number | undefined;
  /** Whether to rank the assets within each session. By default all assets and sessions are ranked together. */
  readonly crossSectional?: boolean | undefined;
}

export interface Information {
  /** The rank correlation of signal and later return. */
  readonly value: number;
  /** Allows for overlapping returns, and for assets that move together. */
  readonly standardError: number;
  /** The chance of so high a value from a signal with no information. One-sided. */
  readonly pValue: number;
  readonly sessions: number;
}

const scoresOf = (values: readonly number[]): Float64Array =>
  standardised(uniformRanks(new Float64Array(values)));

/** Each session's part in the rank correlation, which is the mean of the parts. A session without a pair has NaN. */
export function sessionParts(signals: Panel, returns: Panel, crossSectional: boolean): Float64Array {
  const sessions = sessionsIn({ signals, returns });
  const [x, y, ends]: number[][] = [[], [], [0]];
  let filled = 0;
  for (let t = 0; t < sessions; t++) {
    for (let asset = 0; asset < signals.length; asset++) {
      if (Number.isNaN(signals[asset][t] + returns[asset][t])) continue;
      x.push(signals[asset][t]);
      y.push(returns[asset][t]);
    }
    if (x.length > ends[t]) filled++;
    ends.push(x.length);
  }
  const pooled = crossSectional ? undefined : [scoresOf(x), scoresOf(y)];
  return seriesOf(sessions, (t) => {
    const [start, end] = [ends[t], ends[t + 1]];
    if (start === end) return NaN;
    if (pooled)
      return (dot(pooled[0].subarray(start, end), pooled[1].subarray(start, end)) * filled) / x.length;
    return dot(scoresOf(x.slice(start, end)), scoresOf(y.slice(start, end))) / (end - start);
  });
}

export const present = (parts: Float64Array): Float64Array => parts.filter((part) => !Number.isNaN(part));

/** Newey and West's (1987) standard error of a mean. Lags that overlap by construction get their full weight. */
function serialError(values: Float64Array, overlap: number): number {
  const [count, gaps] = [values.length, centred(values)];
  const tapered = Math.floor(4 * (count / 100) ** (2 / 9));
  const plain = dot(gaps, gaps);
  let total = plain;
  for (let lag = 1; lag <= Math.min(overlap + tapered, count - 1); lag++) {
    total += 2 * Math.min(1 - (lag - overlap) / (tapered + 1), 1) * dot(gaps.subarray(lag), gaps);
  }
  // Removing the mean shrinks the sum by about the share of the sample that the lags span.
  const kept = Math.max(count - 2 * overlap - tapered - 1, 1);
  return Math.sqrt(Math.max(total, plain) / (count * kept));
}

/** The information coefficient of signals for the forward returns of the same sessions. */
export function informationCoefficient(
  signals: Panel,
  returns: Panel,
  options: InformationOptions = {},
): Information {
  checkSettings('informationCoefficient', options, ['horizon', 'crossSectional']);
  const { horizon = 1, crossSectional = false } = options;
  wholeNumber('horizon', horizon, 1, LONGEST_WINDOW);
  const parts = present(sessionParts(signals, returns, crossSectional));
  if (parts.length === 0) return { value: 0, standardError: 0, pValue: 1, sessions: 0 };
  const [value, standardError] = [mean(parts), serialError(parts, horizon - 1)];
  const isTestable = parts.length > horizon && (value !== 0 || standardError > 0);
  return {
    value,
    standardError,
    pValue: isTestable ? normalBelow(-value / Math.max(standardError, 1e-12)) : 1,
    sessions: parts.length,
  };
}
