// A surface's local volatility as a grid that `@kolmo/sde` simulates.
import { InputError } from '@kolmo/kernel/errors';
import type { LocalVolatilityModel } from '@kolmo/sde';
import { aroundTheMoney, deviationOf, geometric, merged } from './grids.js';
import type { Surface } from './surface.js';

export interface ModelOptions {
  /** Where arbitrage leaves no local volatility, take the implied volatility, or else the one at the money. Also accept the cap of 500% near the money. */
  readonly fillGaps?: boolean | undefined;
}

const SPOTS = 400;
/** Each gap between times may be halved this often, which keeps them within the 2,000 that a grid may have. */
const TIMES = { first: 60, halvings: 4 };
/** The variance that interpolation in time may miss, as a share of the implied one. */
const TOLERANCE = 1e-3;
/** The most that the grid of a model may hold. */
const HIGHEST_VOLATILITY = 5;

/** The forward, and a standard deviation to each side. */
const centralStrikes = (surface: Surface, expiry: number): number[] =>
  [-1, 0, 1].map((side) => surface.forward(expiry) * Math.exp(side * deviationOf(surface, expiry)));

/**
 * The times after `start`, up to `end`. A grid is linear in volatility, so it would lose variance where that changes
 * fast, as over a weekend between daily expiries.
 */
function timesUpTo(surface: Surface, start: number, end: number, halvings: number): number[] {
  const middle = (start + end) / 2;
  const allowed = (TOLERANCE * deviationOf(surface, middle) ** 2) / middle;
  const isMissed = (strike: number): boolean => {
    const [before, exact, after] = [start, middle, end].map((expiry) =>
      surface.localVolatility({ strike, expiry }),
    );
    return Math.abs(exact ** 2 - ((before + after) / 2) ** 2) > allowed;
  };
  if (halvings === 0 || !centralStrikes(surface, middle).some(isMissed)) return [end];
  return [
    ...timesUpTo(surface, start, middle, halvings - 1),
    ...timesUpTo(surface, middle, end, halvings - 1),
  ];
}

/** Capping the far wings moves prices little, but a cap near the money would make another model. */
function checkBelowCap(surface: Surface, expiry: number): void {
  for (const strike of centralStrikes(surface, expiry)) {
    const volatility = surface.localVolatility({ strike, expiry });
    if (!(volatility > HIGHEST_VOLATILITY)) continue;
    throw new InputError(
      `A model holds volatilities up to ${100 * HIGHEST_VOLATILITY}%, but this surface has ${Math.round(100 * volatility)}% near the money at time ${expiry.toPrecision(4)}. ` +
        'Check the quotes of that expiry, or call toModel({ fillGaps: true }) to accept the cap.',
    );
  }
}

export function modelOf(
  surface: Surface,
  bends: readonly number[] | undefined,
  { fillGaps = false }: ModelOptions,
): LocalVolatilityModel {
  const expiries = surface.domain.map(({ expiry }) => expiry);
  const [first, last] = [expiries[0], expiries.at(-1)!];
  const midpoints = expiries.map((expiry, at) => (expiry + (expiries[at - 1] ?? 0)) / 2);
  const times = merged(
    geometric(first / 4, last, TIMES.first),
    bends ?? (expiries.length <= TIMES.first ? midpoints : []),
  ).flatMap((time, at, all) => (at === 0 ? time : timesUpTo(surface, all[at - 1], time, TIMES.halvings)));
  if (!fillGaps) for (const time of times) checkBelowCap(surface, time);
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
