// A surface's local volatility as a grid that `@kolmo/sde` simulates.
import { InputError } from '@kolmo/kernel/errors';
import type { LocalVolatilityModel } from '@kolmo/sde';
import { aroundTheMoney, deviationOf, geometric, merged } from './grids.js';
import type { Surface } from './surface.js';

export interface ModelOptions {
  /** Where arbitrage leaves no local volatility, take the implied volatility, or else the one at the money. */
  readonly fillGaps?: boolean | undefined;
}

const SPOTS = 400;
const TIMES = 80;
/** The most that the grid of a model may hold. */
const HIGHEST_VOLATILITY = 5;

export function modelOf(surface: Surface, { fillGaps = false }: ModelOptions): LocalVolatilityModel {
  const expiries = surface.domain.map(({ expiry }) => expiry);
  const [first, last] = [expiries[0], expiries.at(-1)!];
  const midpoints = expiries.map((expiry, at) => (expiry + (expiries[at - 1] ?? 0)) / 2);
  const times = merged(geometric(first / 4, last, TIMES), expiries.length <= TIMES ? midpoints : []);
  const reach = Math.min(1 + 8 * deviationOf(surface, last), 8);
  const spots = aroundTheMoney(-reach, reach, deviationOf(surface, first), SPOTS).map(
    (x) => x * surface.market.spot,
  );
  const values = times.map((expiry) =>
    spots.map((strike) => {
      const volatility = surface.localVolatility({ strike, expiry });
      if (volatility >= 0) return Math.min(volatility, HIGHEST_VOLATILITY);
      if (fillGaps) {
        const implied =
          surface.impliedVolatility({ strike, expiry }) || deviationOf(surface, expiry) / Math.sqrt(expiry);
        return Math.min(implied, HIGHEST_VOLATILITY);
      }
      throw new InputError(
        `This ${surface.method} surface has no local volatility at strike ${strike.toPrecision(6)} and time ${expiry.toPrecision(4)}. ` +
          'Fit with the default method, or call toModel({ fillGaps: true }).',
      );
    }),
  );
  return { type: 'local-volatility', volatility: { times, spots, values } };
}
