import { blackScholes, hestonEuropean, hestonPrices } from '@kolmo/pricing';
import { expect, test } from 'vitest';

const option = { right: 'call', spot: 100, strike: 100, expiry: 0.02, rate: 0.05 };
const model = { v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.3, rho: -0.7 };

test('each row has its own parameters', { timeout: 60_000 }, async () => {
  const { price, rejected } = await hestonPrices({
    ...option,
    ...model,
    right: ['call', 'put', 'put', 'call', 'call'],
    strike: [100, 110, 80, 90, 100],
    expiry: [0.02, 1, 2, 0, 1],
    dividendYield: [0, 0.02, 0.01, 0, 0],
    volOfVol: [0.3, 0, 0.9, 0.3, 0.3],
    rho: [-0.7, -0.7, 0.2, -0.7, -70],
  });
  const lognormal = { ...option, right: 'put', strike: 110, expiry: 1, dividendYield: 0.02, volatility: 0.2 };
  const alone = hestonEuropean({
    model: { type: 'heston', ...model, volOfVol: 0.9, rho: 0.2 },
    market: { spot: 100, rate: 0.05, dividendYield: 0.01 },
    right: 'put',
    strike: 80,
    expiry: 2,
  });
  expect([...price]).toEqual([
    expect.closeTo(1.17751562, 7),
    expect.closeTo(blackScholes(lognormal).price, 10),
    expect.closeTo(alone.price, 10),
    10,
    NaN,
  ]);
  expect(rejected).toMatchObject([{ row: 4, field: 'rho', reason: expect.stringContaining('-70') }]);
});

test('a misspelt field is refused, and an empty batch is empty', { timeout: 60_000 }, async () => {
  await expect(hestonPrices({ ...option, ...model, kapa: 1 })).rejects.toThrow(/Did you mean "kappa"/);
  expect((await hestonPrices({ ...option, ...model, strike: [] })).price).toHaveLength(0);
});
