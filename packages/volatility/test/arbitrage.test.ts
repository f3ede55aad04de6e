import { fitSurface, quoteArbitrage, repairQuotes, surfaceArbitrage } from '@kolmo/volatility';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { knownQuotes, market } from './known.js';

const flat = { spot: 100, rate: 0 };
const calls = (...rows) => ({
  market: flat,
  quotes: rows.map(([expiry, strike, price, half = 0]) => ({
    right: 'call',
    expiry,
    strike,
    price,
    bid: price - half,
    ask: price + half,
  })),
});

describe('arbitrage in quotes', { timeout: 120_000 }, () => {
  test('prices from a model have none, and are left alone', async () => {
    const request = { quotes: knownQuotes(), market };
    expect(quoteArbitrage(request)).toMatchObject({ count: 0, checked: 147 });
    expect((await repairQuotes(request)).changed).toBe(0);
  });

  test.each([
    ['butterfly', calls([1, 90, 14], [1, 100, 10], [1, 110, 4]), 100, 1],
    ['vertical', calls([1, 100, 8], [1, 110, 9]), 110, 1],
    ['vertical', calls([1, 90, 9.5]), 90, 0.5],
    ['calendar', calls([1, 100, 8], [2, 100, 7]), 100, 1],
    ['calendar', calls([1, 100, 10], [2, 90, 14], [3, 110, 4.5]), 100, 0.75],
  ])('finds a %s and its size', (kind, request, strike, size) => {
    const { violations } = quoteArbitrage(request);
    expect(violations).toMatchObject([
      { kind, strike, expiry: 1, isTradable: true, size: expect.closeTo(size, 9) },
    ]);
  });

  test('the repair moves one price by the least that it must, and prefers a wide quote', async () => {
    const even = await repairQuotes(calls([1, 90, 14], [1, 100, 10], [1, 110, 4]));
    expect(even.quotes.map(({ change }) => change)).toEqual([0, expect.closeTo(-1, 6), 0]);
    const request = calls([1, 90, 14, 3], [1, 100, 10, 0.1], [1, 110, 4, 0.1]);
    expect(quoteArbitrage(request).violations[0].isTradable).toBe(false);
    const { quotes } = await repairQuotes(request);
    expect(quotes).toMatchObject([
      { mid: expect.closeTo(16, 6), leftSpread: false },
      { change: 0 },
      { change: 0 },
    ]);
  });

  test('nothing is left after a repair', async () => {
    const row = fc.tuple(
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: 85, max: 115 }),
      fc.integer({ min: 1, max: 40 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 5, maxLength: 40 }), async (rows) => {
        expect(quoteArbitrage({ quotes: await repairQuotes(calls(...rows)) }).count).toBe(0);
      }),
      { seed: 1, numRuns: 6 },
    );
  });
});

test('a surface with arbitrage is found out', { timeout: 60_000 }, async () => {
  const { surface } = await fitSurface({ quotes: knownQuotes(), market, method: 'ssvi' });
  const dented = Object.create(surface, {
    forward: { value: (expiry) => surface.forward(expiry) },
    price: {
      value: (option) =>
        surface.price(option) * (option.expiry === 1 && Math.abs(option.strike - 102) < 1 ? 0.5 : 1),
    },
  });
  const grid = { expiries: [0.9, 1], moneyness: [0.9, 0.95, 1, 1.05, 1.1] };
  expect(surfaceArbitrage(dented, grid).counts).toEqual({ vertical: 2, butterfly: 2, calendar: 1 });
});
