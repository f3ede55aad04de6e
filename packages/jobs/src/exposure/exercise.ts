// Americans and Bermudans on the paths: they remember whether they are still held.
import { dividendYieldOf, forwardRate } from '@kolmo/market';
import { type American, americanPrice, type Bermudan } from '@kolmo/pricing';
import { signOf, timesOf } from '@kolmo/pricing/engine';
import type { Moment, PathValues } from '@kolmo/risk';
import type { BlackScholesModel } from '@kolmo/sde';
import { type AssetHolding, datesAfter, type History, onSpots, spotsOn } from './later.js';

/** Watching a level on dates is like watching always one that is this many deviations of a step away (Broadie, Glasserman and Kou, 1997). */
const OVERSHOOT = 0.5826;

export function americanHistory(holding: AssetHolding, { right, strike, expiry }: American): History {
  const { market, model } = holding.request;
  const volatility = [(model as BlackScholesModel).volatility].flat()[0];
  const sign = signOf(right);
  return {
    follow(paths) {
      const held = new Float64Array(paths).fill(1);
      let before = 0;
      return {
        async value(now) {
          const [rate, dividendYield] = [market.rate, dividendYieldOf(market)].map((curve) =>
            forwardRate(curve, now.time, expiry),
          );
          const option = {
            right: right!,
            strike: strike!,
            spot: strike!,
            expiry: expiry - now.time,
            rate,
            dividendYield,
            volatility,
          };
          const { exerciseBoundary = sign * Infinity } = americanPrice(option);
          const level =
            exerciseBoundary * Math.exp(-sign * OVERSHOOT * volatility * Math.sqrt(now.time - before));
          const spot = spotsOn(holding, now);
          for (const path of spot.keys()) if (sign * (spot[path] - level) >= 0) held[path] = 0;
          before = now.time;
          return [await now.value([onSpots(holding, now.time)], { spot }, held)];
        },
      };
    },
  };
}

export function bermudanHistory(
  holding: AssetHolding,
  { right, strike, exerciseTimes, expiry }: Bermudan,
): History {
  const dates = timesOf(exerciseTimes, expiry).filter((date) => date < expiry);
  return {
    fixingTimes: dates,
    follow(paths) {
      const held = new Float64Array(paths).fill(1);
      const valueOf = (quantity: number, now: Moment): Promise<PathValues> => {
        const changes = { exerciseTimes: datesAfter([...dates, expiry], now.time) };
        return now.value(
          [onSpots({ ...holding, quantity }, now.time, changes)],
          { spot: spotsOn(holding, now) },
          held,
        );
      };
      return {
        async fix(now) {
          const { values } = await valueOf(1, now);
          spotsOn(holding, now).forEach((price, path) => {
            if (signOf(right) * (price - strike!) > Math.max(values[path], 0)) held[path] = 0;
          });
        },
        value: async (now) => [await valueOf(holding.quantity, now)],
      };
    },
  };
}
