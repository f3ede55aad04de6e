// Looks for static arbitrage in a surface through its prices alone.
import { discountFactor, validate } from '@kolmo/market';
import * as z from 'zod';
import { aroundTheMoney, deviationOf, geometric, merged } from '../grids.js';
import { LIMITS } from '../limits.js';
import type { Surface } from '../surface.js';
import { type ArbitrageKind, type ArbitrageReport, reportOf, type Violation } from './report.js';

export interface ArbitrageGrid {
  /** Years. Default: the quoted ones, and 60 from an eighth of the first to twice the last. */
  readonly expiries?: readonly number[] | undefined;
  /** Strikes over the forward. Default: 401, to twice the quoted log-moneyness and 8 standard deviations. */
  readonly moneyness?: readonly number[] | undefined;
}

const gridSchema = z.strictObject({
  expiries: z.array(z.number().positive().max(LIMITS.years)).optional(),
  moneyness: z.array(z.number().positive()).optional(),
});

/** Of the forward: anything smaller is rounding. */
const TOLERANCE = 1e-12;
const MOST_QUOTED_TIMES = 100;

function defaultMoneyness(surface: Surface): number[] {
  const { domain } = surface;
  const quoted = domain.flatMap(({ expiry, strikes }) =>
    strikes.map((strike) => 2 * Math.log(strike / surface.forward(expiry))),
  );
  const reach = 8 * deviationOf(surface, domain.at(-1)!.expiry);
  return aroundTheMoney(
    Math.min(-reach, ...quoted),
    Math.max(reach, ...quoted),
    deviationOf(surface, domain[0].expiry),
    401,
  );
}

function defaultExpiries({ domain }: Surface): number[] {
  const quoted = domain.map(({ expiry }) => expiry);
  const between = geometric(quoted[0] / 8, Math.min(2 * quoted.at(-1)!, LIMITS.years), 60);
  return merged(between, quoted.length <= MOST_QUOTED_TIMES ? quoted : []);
}

/** Tests each point of a dense grid against its neighbours in strike, and against the time before at the same moneyness. */
export function surfaceArbitrage(surface: Surface, grid: ArbitrageGrid = {}): ArbitrageReport {
  const given = validate(gridSchema, grid, 'grid');
  const xs = merged(given.moneyness ?? defaultMoneyness(surface));
  const expiries = merged(given.expiries ?? defaultExpiries(surface));
  const violations: Violation[] = [];
  let earlier: number[] | undefined;
  for (const expiry of expiries) {
    const forward = surface.forward(expiry);
    const scale = forward * discountFactor(surface.market, expiry);
    const calls = xs.map((x) => surface.price({ right: 'call', strike: x * forward, expiry }) / scale);
    const test = (kind: ArbitrageKind, at: number, excess: number): void => {
      if (!(excess <= TOLERANCE))
        violations.push({ kind, strike: xs[at] * forward, expiry, size: excess * scale });
    };
    calls.forEach((call, at) => {
      // A call struck at 0 is worth the forward.
      const [left, before] = at > 0 ? [xs[at - 1], calls[at - 1]] : [0, 1];
      test('vertical', at, Math.max(call - before, before - call - (xs[at] - left), -call));
      if (earlier) test('calendar', at, earlier[at] - call);
      if (at === xs.length - 1) return;
      test(
        'butterfly',
        at,
        call - before - ((calls[at + 1] - before) * (xs[at] - left)) / (xs[at + 1] - left),
      );
    });
    earlier = calls;
  }
  return reportOf(violations, xs.length * expiries.length);
}
