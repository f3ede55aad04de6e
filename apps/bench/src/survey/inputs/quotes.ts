// Made-up quotes that no model fits exactly.
import { addTenor } from '@kolmo/market';
import { blackScholes } from '@kolmo/pricing';
import { linspace } from '../../case.js';
import { businessDays, csvOf, draws, listOf } from './draws.js';

const CARRY = { rate: 0.042, dividendYield: 0.011 };
const DAYS_TO_EXPIRY = { least: 24, most: 900 };

/** An SSVI smile (Gatheral and Jacquier, 2014), from the log of strike over spot. */
function smile(moneyness: number, expiry: number, level: number): number {
  const [variance, rho] = [level ** 2 * expiry * (1.2 - 0.2 * Math.exp(-expiry)), -0.55];
  const slope = (0.9 * moneyness) / variance ** 0.45;
  return Math.sqrt(
    (variance / expiry / 2) * (1 + rho * slope + Math.sqrt((slope + rho) ** 2 + 1 - rho ** 2)),
  );
}

/** A call and a put at each strike and expiry, a row for each, on one day or on several. */
export function chain(expiries: number, strikes: number, days = 1): string {
  const { noise } = draws();
  const dates = businessDays(days);
  const { least, most } = DAYS_TO_EXPIRY;
  const contracts = linspace(Math.sqrt(least), Math.sqrt(most), expiries).flatMap((root) => {
    const expiration = addTenor(dates.at(-1)!, `${Math.round(root ** 2)}D`);
    return linspace(-0.028, 0.017, strikes).map((z) => ({
      expiration,
      strike: Math.round(4300 * Math.exp(z * root)),
    }));
  });
  let [spot, level] = [4300, 0.24];
  return csvOf(
    dates.flatMap((date) => {
      const move = 0.008 * noise();
      spot = Number((spot * (1 + move)).toFixed(2));
      level *= 1 - 2 * move + 0.005 * noise();
      return contracts.flatMap(({ expiration, strike }) => {
        const expiry = (Date.parse(expiration) - Date.parse(date)) / 86_400_000 / 365;
        const volatility = smile(Math.log(strike / spot), expiry, level) + 0.001 * noise();
        return (['call', 'put'] as const).map((type) => {
          const { price, vega } = blackScholes({ ...CARRY, spot, right: type, strike, expiry, volatility });
          const half = 0.05 + 0.003 * vega;
          const [bid, ask] = [Math.max(price - half, 0).toFixed(2), (price + half).toFixed(2)];
          return { date, spot, expiration, strike, type, bid, ask };
        });
      });
    }),
  );
}

/** At-the-money normal volatilities with a hump, for each of these years as expiry and as tenor. */
export function swaptions(years: readonly number[], days: number): string {
  const { noise } = draws();
  return csvOf(
    businessDays(days).flatMap((date) => {
      const level = 82 + noise();
      return years.flatMap((expiry) =>
        years.map((tenor) => {
          const hump = 1 - 0.2 * Math.exp(-0.4 * (expiry + tenor));
          const volatility = level * hump * Math.exp(-0.012 * expiry - 0.009 * tenor) + 0.3 * noise();
          return { date, expiry: `${expiry}Y`, tenor: `${tenor}Y`, 'normal vol (bp)': volatility.toFixed(1) };
        }),
      );
    }),
  );
}

/** A book on an asset near 64. */
export function trades(count: number, types: readonly string[]): string {
  const { between, pick } = draws();
  return csvOf(
    listOf(count, (id) => {
      const type = pick(types);
      const terms = { right: pick(['call', 'put']), strike: between(50, 80), expiry: between(0.1, 3) };
      const barrier = type === 'down-and-out' ? between(35, 48) : '';
      return { id, type, ...terms, barrier, quantity: Math.ceil(between(1, 90)) };
    }),
  );
}
