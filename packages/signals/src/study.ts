// From scored events and prices to an out-of-sample answer. Every choice is made on earlier sessions alone.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { pauser } from '@kolmo/kernel/pause';
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import * as z from 'zod';
import { type Backtest, backtest } from './backtest/backtest.js';
import { type Information, informationCoefficient, present, sessionParts } from './backtest/information.js';
import { positions } from './backtest/positions.js';
import { type Panel, sessionsIn } from './series.js';
import { decayedMean, type Events } from './time/join.js';
import { forwardReturns, type Span, walkForward } from './time/labels.js';
import { differences, trailingZScores } from './time/transforms.js';

const TRANSFORMS = {
  // Halved, so that a position is full at two deviations.
  'z-score': (feature: Float64Array) => trailingZScores(feature).map((score) => score / 2),
  difference: (feature: Float64Array) => differences(feature),
  none: (feature: Float64Array) => feature,
};

/** To spread into a job's schema. docs/signals.md explains each. */
export const studyFields = {
  latencyMinutes: z.number().min(0).default(15),
  halfLifeDays: z.array(z.number().positive()).min(1).max(20).default([1, 3, 10]),
  transform: z.enum(['z-score', 'difference', 'none']).default('z-score'),
  horizon: z.int().min(1).max(260).default(1),
  training: z.int().min(20).max(1e6).default(120),
  test: z.int().min(5).max(1e6).default(60),
  embargo: z.int().min(0).max(1000).default(0),
  rolling: z.boolean().default(false),
  neutral: z.boolean().optional(),
  costBps: z.number().min(0).max(1e4).default(5),
  sessionsPerYear: z.number().positive().default(252),
  trials: z.int().min(1).max(1e9).default(1),
};
const settingsSchema = z.strictObject(studyFields);
export type StudySettings = z.input<typeof settingsSchema>;

export interface StudyData {
  /** The instant of each session's price, in Unix milliseconds, rising. */
  readonly closes: ArrayLike<number>;
  readonly prices: Panel;
  /** For each asset. */
  readonly events: readonly Events[];
}

export interface StudyOptions extends StudySettings {
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

export interface Fold {
  readonly training: Span;
  readonly test: Span;
  /** What training chose. A direction of -1 bets against the scores. */
  readonly halfLifeDays: number;
  readonly direction: 1 | -1;
  /** Information coefficients, in that direction. */
  readonly trainingInformation: number;
  readonly testInformation: number;
}

export interface Study {
  /** Whether the information coefficient is significant at 5%, after allowing for `trials`. */
  readonly isFound: boolean;
  /** The sessions of all the tests. Every figure and series below is of those alone. */
  readonly tested: Span;
  readonly information: Information;
  readonly backtest: Backtest;
  readonly signals: readonly Float64Array[];
  readonly weights: readonly Float64Array[];
  readonly folds: readonly Fold[];
  readonly settings: z.output<typeof settingsSchema> & { readonly neutral: boolean };
}

const NEUTRAL_FROM_ASSETS = 10;
/** Test sessions for each session of the horizon. With fewer, the standard error is itself too unsure. */
const LEAST_TESTS = 20;
const LEVEL = 0.05;

const within = (panel: readonly Float64Array[], [start, end]: Span): Float64Array[] =>
  panel.map((series) => series.subarray(start, end));

/** Gives the information coefficient of a span. Ranks within a session are the same in any span, so those are made once. */
function judgeOf(
  signals: readonly Float64Array[],
  returns: readonly Float64Array[],
  crossSectional: boolean,
): (span: Span) => number {
  const all = crossSectional ? sessionParts(signals, returns, true) : undefined;
  return (span) =>
    mean(
      present(all?.subarray(...span) ?? sessionParts(within(signals, span), within(returns, span), false)),
    ) || 0;
}

/** From the first session that knows an event, until the last event's return is in. */
function covered(cutOffs: Float64Array, events: readonly Events[], horizon: number): Span {
  let [first, last] = [Infinity, -Infinity];
  for (const { times } of events) {
    for (let k = 0; k < times.length; k++)
      [first, last] = [Math.min(first, times[k]), Math.max(last, times[k])];
  }
  const sessionAfter = (time: number): number => cutOffs.findLastIndex((cutOff) => cutOff <= time) + 1;
  const start = sessionAfter(first);
  return [
    start,
    last < cutOffs[0] ? start : Math.max(Math.min(sessionAfter(last) + horizon + 1, cutOffs.length), start),
  ];
}

export async function studySignal(
  data: StudyData,
  { signal, onProgress, ...given }: StudyOptions = {},
): Promise<Study> {
  const settings = validate(settingsSchema, given);
  const { halfLifeDays, horizon, training, test, embargo, rolling, costBps, sessionsPerYear, trials } =
    settings;
  if (sessionsIn({ prices: data.prices }) !== data.closes.length)
    refuse('closes', 'must have one time for each session of prices');
  if (data.events.length !== data.prices.length) refuse('events', 'must have one entry for each asset');
  if (settings.neutral && data.prices.length < 2) refuse('neutral', 'needs two assets or more');

  const cutOffs = Float64Array.from(data.closes, (close) => close - 60_000 * settings.latencyMinutes);
  const [start, end] = covered(cutOffs, data.events, horizon);
  if (end - start < training + LEAST_TESTS * horizon) {
    throw new InputError(
      `The texts and prices overlap for ${end - start} sessions. That is too few for ${training} of training and ${LEAST_TESTS * horizon} of testing. Give more data, or lower "training" or "horizon".`,
    );
  }
  // Assets without texts cannot be ranked, and later texts must not decide.
  const inNews = data.events.filter(({ times }) =>
    Array.from(times).some((time) => time < cutOffs[start + training]),
  );
  const neutral = settings.neutral ?? inNews.length >= NEUTRAL_FROM_ASSETS;
  const pause = pauser(signal);
  const prices = data.prices.map((series) => Float64Array.from(series));
  const returns = prices.map((series) => forwardReturns(series, horizon));
  const candidates = halfLifeDays.map((halfLife) =>
    data.events.map((events, asset) => {
      const feature = TRANSFORMS[settings.transform](decayedMean(events, cutOffs, halfLife));
      return feature.map((value, t) => (prices[asset][t] > 0 ? value : NaN));
    }),
  );
  const judges = candidates.map((panel) => judgeOf(panel, returns, neutral));

  const stitched = prices.map(({ length }) => new Float64Array(length));
  const splits = walkForward(end - start, { training, test, horizon, embargo, rolling });
  const folds: Fold[] = [];
  for (const split of splits) {
    const [before, after] = [split.training, split.test].map(([from, to]): Span => [
      start + from,
      start + to,
    ]);
    const scores = judges.map((judge) => judge(before));
    const best = scores.map(Math.abs).indexOf(Math.max(...scores.map(Math.abs)));
    const direction = scores[best] < 0 ? -1 : 1;
    within(candidates[best], after).forEach((series, asset) =>
      stitched[asset].set(
        series.map((value) => direction * value),
        after[0],
      ),
    );
    folds.push({
      training: before,
      test: after,
      halfLifeDays: halfLifeDays[best],
      direction,
      trainingInformation: Math.abs(scores[best]),
      testInformation: direction * judges[best](after),
    });
    onProgress?.(folds.length / splits.length);
    await pause();
  }

  const tested: Span = [start + training, end];
  const signals = within(stitched, tested);
  const weights = positions(signals, { horizon, neutral });
  const information = informationCoefficient(signals, within(returns, tested), {
    horizon,
    crossSectional: neutral,
  });
  return {
    isFound: information.pValue * trials <= LEVEL,
    tested,
    information,
    backtest: backtest(weights, within(prices, tested), { costBps, sessionsPerYear, trials }),
    signals,
    weights,
    folds,
    settings: { ...settings, neutral },
  };
}
