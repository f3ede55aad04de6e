// Makes up an option chain from a known model, with spreads, ticks and noise, laid out as vendors do.
import { defineKernel, drawNormals, randomStream, runSync, seedParameters } from '@kolmo/kernel';
import { blackScholes, hestonEuropean, impliedVolatility } from '@kolmo/pricing';

export const TRUE_MODEL = {
  type: 'heston',
  v0: 0.04,
  kappa: 2,
  theta: 0.06,
  volOfVol: 0.6,
  rho: -0.7,
} as const;
export const TRUE_MARKET = { spot: 1000, rate: 0.03, dividendYield: 0.015 } as const;
/** The standard deviation of each strike's error, in volatility. */
export const NOISE = 0.002;

const TODAY = Date.UTC(2025, 0, 15);
const DAY = 86_400_000;
/** Third Fridays. The first is too near for a calibration to use. */
const DAYS_TO_EXPIRY = [2, 37, 65, 156, 247, 338, 520, 737];
const TICK = 0.05;
/** Half the spread: some volatility, and a share of the premium, which widens quotes in the money. */
const HALF_SPREAD = { volatility: 0.002, premium: 0.002 };

function strikesFor(expiry: number): number[] {
  const step = expiry < 0.02 ? 5 : expiry < 0.25 ? 10 : 25;
  const below = expiry < 0.02 ? 10 : 20;
  return Array.from({ length: 1.6 * below + 1 }, (_, k) => TRUE_MARKET.spot + (k - below) * step);
}

function bidAndAsk(right: 'call' | 'put', strike: number, expiry: number, volatility: number): string[] {
  const { price, vega } = blackScholes({ ...TRUE_MARKET, right, strike, expiry, volatility });
  const half = HALF_SPREAD.volatility * vega + HALF_SPREAD.premium * price;
  const ticks = [Math.max(Math.floor((price - half) / TICK), 0), Math.ceil((price + half) / TICK)];
  return ticks.map((count) => (count * TICK).toFixed(2));
}

function trueVolatility(strike: number, expiry: number): number {
  const terms = { right: strike < TRUE_MARKET.spot ? 'put' : 'call', strike, expiry } as const;
  const { price } = hestonEuropean({ model: TRUE_MODEL, market: TRUE_MARKET, ...terms });
  return impliedVolatility({ model: 'black-scholes', ...TRUE_MARKET, ...terms, price }).volatility;
}

/** The text of a CSV file: two title rows, then calls on the left of each strike and puts on its right. */
export function generateChain(seed = 1): string {
  const contracts = DAYS_TO_EXPIRY.flatMap((days) =>
    strikesFor(days / 365).map((strike) => ({ days, strike })),
  );
  const kernel = defineKernel({ outputs: { normals: drawNormals(randomStream({}), 1)[0] } });
  const { normals } = runSync(kernel, { rows: contracts.length, parameters: seedParameters(seed) }).outputs;
  const dateAfter = (days: number): string => new Date(TODAY + days * DAY).toISOString().slice(0, 10);
  const rows = contracts.map(({ days, strike }, row) => {
    const expiry = days / 365;
    const volatility = trueVolatility(strike, expiry) + NOISE * normals[row];
    const [call, put] = (['call', 'put'] as const).map((right) =>
      bidAndAsk(right, strike, expiry, volatility),
    );
    return [dateAfter(days), ...call, strike, ...put].join();
  });
  return [
    `Made-up index,Last: ${TRUE_MARKET.spot.toFixed(2)}`,
    `Date: ${dateAfter(0)}`,
    'Expiration Date,Call Bid,Call Ask,Strike,Put Bid,Put Ask',
    ...rows,
    '',
  ].join('\n');
}
