import { fitSurface, loadSurface, SURFACE_METHODS, surfaceArbitrage } from '@kolmo/volatility';
import { expect, test } from 'vitest';
import { knownQuotes, market, trueLocalVolatility, truePrice } from './known.js';

const quotes = knownQuotes([0.5, 0.75, 1], 11);
const FREE_OF_ARBITRAGE = ['local-volatility', 'ssvi', 'fengler', 'dugas'];

test.each(SURFACE_METHODS)(
  '%s fits known prices, and reloads bit for bit',
  { timeout: 180_000 },
  async (method) => {
    const { surface } = await fitSurface({ quotes, market, method });
    const place = { strike: 97, expiry: 0.65 };
    const call = (strike) => truePrice({ right: 'call', strike, expiry: 0.65 });
    const density = (call(98) - 2 * call(97) + call(96)) * Math.exp(0.65 * market.rate);
    expect(surface.price({ right: 'call', ...place }) / call(97)).toBeCloseTo(1, 1);
    expect(Math.abs(surface.density(place) / density - 1)).toBeLessThan(method === 'dugas' ? 0.2 : 0.05);
    // Nothing keeps Dugas's sigmoids from rising in steps between three expiries.
    if (method === 'dugas') expect(surface.localVolatility(place)).toBeGreaterThan(0);
    else expect(surface.localVolatility(place) / trueLocalVolatility(place)).toBeCloseTo(1, 1);
    if (FREE_OF_ARBITRAGE.includes(method)) expect(surfaceArbitrage(surface).count).toBe(0);
    if (method === 'gaussian-process') {
      expect(Math.abs(surface.price({ right: 'call', ...place }) - call(97))).toBeLessThan(
        3 * surface.uncertainty(place),
      );
    } else expect(() => surface.uncertainty(place)).toThrow(/no bands/);

    const table = { expiries: [0.1, 0.65, 3], strikes: [20, 97, 400] };
    expect(surface.table(table).call.every(Number.isFinite)).toBe(true);
    expect((await loadSurface(surface.toBytes())).table(table)).toEqual(surface.table(table));
  },
);
