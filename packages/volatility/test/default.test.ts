import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { readChain } from '@kolmo/market/chain';
import { price } from '@kolmo/pricing';
import { fitSurface, loadSurface, surfaceArbitrage } from '@kolmo/volatility';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { knownQuotes, market, trueLocalVolatility, truePrice } from './known.js';

const quotes = knownQuotes();
const { surface, ...fit } = await fitSurface({ quotes, market });

describe('the default surface', { timeout: 120_000 }, () => {
  test('recovers a known local volatility within 1% where it was quoted', () => {
    expect(fit).toMatchObject({ converged: true, quotesUsed: quotes.length, rejected: [] });
    const between = knownQuotes([0.17, 0.4, 0.9, 1.25, 1.8]);
    for (const place of [...quotes, ...between]) {
      expect(Math.abs(surface.localVolatility(place) / trueLocalVolatility(place) - 1)).toBeLessThan(0.01);
      expect(Math.abs(surface.price(place) - place.price)).toBeLessThan(0.003);
    }
  });

  test("its density and local volatility are those of its prices, by Dupire's formula", () => {
    const { rate, dividendYield } = market;
    for (const strike of [75, 100, 125]) {
      const call = (dK, dT) => surface.price({ right: 'call', strike: strike + dK, expiry: 0.9 + dT });
      const curvature = (call(0.1, 0) - 2 * call(0, 0) + call(-0.1, 0)) / 0.01;
      const drift = ((rate - dividendYield) * strike * (call(0.1, 0) - call(-0.1, 0))) / 0.2;
      const slope = (call(0, 0.03) - call(0, -0.03)) / 0.06 + drift + dividendYield * call(0, 0);
      const place = { strike, expiry: 0.9 };
      expect(surface.density(place) / (curvature * Math.exp(0.9 * rate))).toBeCloseTo(1, 3);
      expect(Math.sqrt((2 * slope) / curvature) / strike / surface.localVolatility(place)).toBeCloseTo(1, 2);
    }
  });

  test('its model reprices it by simulation', async () => {
    const option = { right: 'put', strike: 90, expiry: 1 };
    const simulated = await price({
      model: surface.toModel(),
      market: surface.market,
      product: { type: 'european', ...option },
      method: { type: 'monte-carlo', paths: 50_000, steps: 100 },
    });
    expect(Math.abs(simulated.price - truePrice(option))).toBeLessThan(4 * simulated.standardError);
  });

  test('it answers at any strike and time', () => {
    for (const expiry of [0, 1e-6, 0.003, 30, 100]) {
      for (const strike of [1e-6, 1, 100, 1e4, 1e9]) {
        for (const field of ['localVolatility', 'impliedVolatility']) {
          const value = surface[field]({ strike, expiry });
          expect(value > 0 && value < Infinity, `${field} at ${strike}, ${expiry}`).toBe(true);
        }
      }
    }
    expect(surface.price({ right: 'put', strike: 110, expiry: 0 })).toBeCloseTo(10, 12);
    expect(surface.impliedVolatility({ strike: 100, expiry: 0 })).toBeCloseTo(0.25, 2);
  });

  test('flat quotes, even one alone, give a flat surface', async () => {
    const flat = await fitSurface({ quotes: [{ strike: 100, expiry: 1, volatility: 0.3 }], market });
    expect(flat.surface.localVolatility({ strike: 70, expiry: 3 })).toBeCloseTo(0.3, 3);
    expect(flat.surface.impliedVolatility({ strike: 150, expiry: 0.5 })).toBeCloseTo(0.3, 2);
  });

  test('no quotes, however wild, give it arbitrage', async () => {
    const wild = fc.record({
      strike: fc.integer({ min: 40, max: 200 }),
      expiry: fc.constantFrom(0.02, 0.5, 0.51, 3),
      volatility: fc.integer({ min: 5, max: 150 }).map((points) => points / 100),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(wild, { minLength: 1, maxLength: 12 }), async (list) => {
        expect(surfaceArbitrage((await fitSurface({ quotes: list, market })).surface).count).toBe(0);
      }),
      { seed: 1, numRuns: 6 },
    );
  });

  test('a wide quote counts for less than a tight one, and a stale one does not bend the smile', async () => {
    const twoSided = quotes.map(({ price: mid, ...option }, at) => {
      const [centre, half] =
        at === 94 ? [mid + 1, 0.01] : at % 7 === 3 ? [1.2 * mid, 0.5 * mid] : [mid, 0.002 * mid];
      return { ...option, bid: centre - half, ask: centre + half };
    });
    const ragged = await fitSurface({ quotes: twoSided, market });
    for (const option of quotes) expect(ragged.surface.price(option) / option.price).toBeCloseTo(1, 2);
    expect(ragged.quotes[94].modelVolatility).toBeLessThan(ragged.quotes[94].bidVolatility);
  });

  test('bad input is refused by name', async () => {
    const refusal = (request) => expect(fitSurface({ quotes, market, ...request })).rejects;
    await refusal({ market: undefined }).toThrow(/needs a market/);
    await refusal({ method: 'sabr' }).toThrow(/method must be one of/);
    await refusal({ quotes: [] }).toThrow(/no quote to fit/);
    await refusal({ quotes: [{ strike: 100, expiry: 1, volatility: 20 }] }).toThrow(/percentage/);
    await refusal({ quotes: [{ strike: 100, expiry: 1, price: 5 }] }).toThrow(/right/);
    await refusal({ signal: AbortSignal.abort() }).toThrow(/abort/);
    expect(() => surface.density({ strike: -1, expiry: 1 })).toThrow(/strike must be a positive/);
    expect(() => surface.density({ strike: 1, expiry: 365 })).toThrow(/expiry must be from 0 to 100/);
    await expect(loadSurface(encodeModel({ kind: 'chebyshev', tensors: {} }))).rejects.toThrow(
      /kind "chebyshev"/,
    );
    const hollow = encodeModel({ ...decodeModel(surface.toBytes()), tensors: {} });
    await expect(loadSurface(hollow)).rejects.toThrow(/is corrupt/);
  });

  const folder = process.env.KOLMO_MARKET_DATA;
  test.skipIf(!folder)('the S&P 500 on 24 January 2011', async () => {
    const chain = readChain(readFileSync(join(folder, 'cboe_spx_2011-01-24.csv')));
    const real = await fitSurface({ quotes: chain });
    expect(real.insideSpread).toBeGreaterThan(0.98);
    expect(real.quotesUsed + real.rejected.length).toBe(chain.quotes.length + chain.rejected.length);
    expect(surfaceArbitrage(real.surface).count).toBe(0);
  });
});

test(
  'volatilities far beyond the reach of their expiry do not bend the rest',
  { timeout: 60_000 },
  async () => {
    const quotes = [1 / 365, 1 / 52, 1 / 12, 1].flatMap((expiry) =>
      [50, 70, 80, 90, 95, 100, 105, 110, 120, 150, 200].map((strike) => ({
        strike,
        expiry,
        volatility: 0.2,
      })),
    );
    const { surface, rmseVol } = await fitSurface({ quotes, market });
    expect(rmseVol).toBeLessThan(5e-4);
    for (const strike of [98, 100, 102])
      expect(surface.localVolatility({ strike, expiry: 1 / 365 }) / 0.2).toBeCloseTo(1, 1);
  },
);
