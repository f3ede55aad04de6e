import { price, priceAll } from '@kolmo/pricing';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const curve = { times: ['6M', '2Y', '10Y'], rates: [0.02, 0.03, 0.035] };
const dated = { date: '2027-01-04', calendar: { holidays: ['2027-07-05'] } };
const between = (min, max) => fc.double({ min, max, noNaN: true });

const option = fc.record({
  market: fc.oneof(
    fc.record({
      spot: between(50, 150),
      rate: fc.constantFrom(0, 0.05, -0.01),
      dividendYield: fc.constant(0.02),
    }),
    between(50, 150).map((spot) => ({ ...dated, spot, rate: 0.04 })),
  ),
  model: fc.record({ type: fc.constant('black-scholes'), volatility: fc.constantFrom(0, 0.1, 0.45, 20) }),
  product: fc.record({
    type: fc.constantFrom('european', 'digital', 'american'),
    right: fc.constantFrom('call', 'put'),
    strike: between(60, 140),
    expiry: fc.constantFrom(0, 0.3, '6M', '2028-03-17', '2020-01-01'),
  }),
  greeks: fc.constantFrom(true, false, ['delta']),
});
const onCurve = option
  .filter(({ product }) => product.type !== 'american')
  .map((trade) => ({ ...trade, market: { ...dated, spot: trade.market.spot, rate: curve } }));
const rateTrade = fc.record({
  market: fc.constant({ ...dated, rate: curve }),
  model: fc.oneof(
    fc.constantFrom(undefined, { type: 'hull-white', a: 0.05, sigma: 0.01 }),
    fc.record({ type: fc.constant('bachelier'), volatility: fc.constantFrom(0.006, 0.009, 85) }),
  ),
  product: fc.oneof(
    fc.record({
      type: fc.constant('swaption'),
      side: fc.constantFrom('payer', 'receiver'),
      expiry: fc.constantFrom('1Y', '2029-06-15', '2020-01-01'),
      tenor: fc.constantFrom('2Y', '7Y'),
      strike: between(0.01, 0.05),
    }),
    fc.constant({ type: 'bond', maturity: '5Y', coupon: 0.04 }),
  ),
  greeks: fc.constant(true),
});

test('each trade gets the price or the refusal that it gets alone', { timeout: 120_000 }, async () => {
  const trades = fc.sample(fc.oneof(option, onCurve, rateTrade), { numRuns: 400, seed: 1 });
  const { results, rejected } = await priceAll(trades);
  const reasons = new Map(rejected.map(({ row, reason }) => [row, reason]));
  for (const [row, trade] of trades.entries()) {
    const alone = await price(trade).catch((error) => error.message);
    expect(results[row] ?? reasons.get(row)).toEqual(alone);
  }
  expect(rejected.length).toBeGreaterThan(50);
  expect(rejected.length).toBeLessThan(300);
});

test('a method that a trade asks for is kept', { timeout: 60_000 }, async () => {
  const trade = {
    market: { spot: 100, rate: 0.05 },
    model: { type: 'black-scholes', volatility: 0.2 },
    product: { type: 'european', right: 'call', strike: 100, expiry: 1 },
  };
  const { results } = await priceAll([trade, { ...trade, method: { type: 'finite-difference' } }]);
  expect(results.map(({ method }) => method)).toEqual(['closed-form', 'finite-difference']);
  for (const result of results) expect(result.price).toBeCloseTo(10.450583572185565, 3);
});
