// Asians on the paths: they remember their average.
import { addMultiple } from '@kolmo/math';
import type { Asian } from '@kolmo/pricing';
import { averagingOf, timesOf } from '@kolmo/pricing/engine';
import type { Moment, PathValues } from '@kolmo/risk';
import { costOf } from '../risk/trade.js';
import {
  type AssetHolding,
  datesAfter,
  type History,
  onFields,
  onSpots,
  requestAt,
  spotsOn,
} from './later.js';

/** With its control variates, an Asian on these paths has far less error than an exposure's own sample. */
const ASIAN_PATHS = 8192;
/** A continuous average is taken by the trapezoid rule over this many steps. */
const AVERAGING_STEPS = 64;

/** One number holds all that the spot and the average so far say, so a stand-in has one input. */
function asianValue(
  holding: AssetHolding,
  product: Asian,
  now: Moment,
  averages: Float64Array,
  past: number,
  changes: object,
): Promise<PathValues> {
  const { today, request: given } = holding;
  const isSimulated = today.method === 'monte-carlo' && !given.method;
  const later = requestAt(holding, now.time, changes);
  const request = isSimulated
    ? ({ ...later, method: { type: 'monte-carlo', paths: ASIAN_PATHS } } as const)
    : later;
  const cost = costOf(isSimulated ? { ...today, paths: ASIAN_PATHS } : today, 1);
  const [average, spot] = [
    ['product', 'pastFixings', 'average'],
    ['market', 'spot'],
  ];
  const growth = now.growth(holding.underlyings[0]);
  const strike = product.strike === 'floating' ? 0 : product.strike!;
  if (product.average === 'geometric' && product.strike !== 'floating') {
    const level = spotsOn(holding, now).map((price, path) => averages[path] ** past * price ** (1 - past));
    return now.value([onFields(holding, request, { level: [average, spot] }, cost)], { level });
  }
  // The strike less the known part of the average scales with the spot.
  const level = averages.map((known, path) => (known - strike / past) / growth[path] + strike / past);
  return now.value([onFields(holding, request, { level: [average] }, cost)], { level }, growth);
}

export function asianHistory(holding: AssetHolding, product: Asian): History {
  const { fixings, pastWeight, pastMean } = averagingOf(product);
  const [into, back] = product.average === 'geometric' ? [Math.log, Math.exp] : [Number, Number];
  const isContinuous = fixings === 'continuous';
  const dates = isContinuous ? [0, ...timesOf(AVERAGING_STEPS, product.expiry)] : fixings;
  /** In fixings, or in years. */
  const toCome = isContinuous ? product.expiry : fixings.length;
  const before = (toCome * pastWeight) / (1 - pastWeight || 1);
  return {
    fixingTimes: dates,
    follow(paths) {
      const sums = new Float64Array(paths).fill(before * pastMean);
      let [done, last] = [before, { time: 0, terms: sums }];
      function take(now: Moment): void {
        const terms = spotsOn(holding, now).map(into);
        const weight = isContinuous ? now.time - last.time : 1;
        for (const part of isContinuous ? [terms, last.terms] : [terms])
          addMultiple(sums, isContinuous ? weight / 2 : 1, part);
        [done, last] = [done + weight, { time: now.time, terms }];
      }
      return {
        fix: take,
        async value(now) {
          if (isContinuous) take(now);
          const left = isContinuous ? {} : { fixings: datesAfter(fixings, now.time) };
          if (done === 0 || pastWeight === 1)
            return [await now.value([onSpots(holding, now.time, left)], { spot: spotsOn(holding, now) })];
          const pastFixings = {
            average: 1,
            ...(isContinuous ? { years: done } : { count: Math.round(done) }),
          };
          const averages = sums.map((sum) => back(sum / done));
          return [
            await asianValue(holding, product, now, averages, done / (before + toCome), {
              ...left,
              pastFixings,
            }),
          ];
        },
      };
    },
  };
}
