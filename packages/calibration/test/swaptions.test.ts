import { calibrate, calibrateHistory, calibrationProblem, OPTIMISERS } from '@kolmo/calibration';
import { RateBook } from '@kolmo/pricing';
import { describe, expect, test, vi } from 'vitest';
import { near } from './near.js';

vi.setConfig({ testTimeout: 120_000 });

const market = { rate: { times: [1, 5, 30], rates: [0.02, 0.03, 0.035] } };
const hullWhite = { type: 'hull-white', a: 0.05, sigma: 0.01 };
const g2 = { type: 'g2', a: 0.8, sigma: 0.015, b: 0.04, eta: 0.011, rho: -0.8 };
const TERMS = [0.5, 1, 2, 5, 10].flatMap((expiry) => [1, 2, 5, 10].map((tenor) => ({ expiry, tenor })));

/** Through `RateBook`, which builds its schedules and volatilities apart from the calibration's. */
async function quotesAt(
  model,
  { quoting = { type: 'bachelier' }, on = market, terms = TERMS, leg = {} } = {},
) {
  const products = terms.map((each) => ({
    type: 'swaption',
    side: 'payer',
    strike: 'at-the-money',
    ...each,
    ...leg,
  }));
  const book = new RateBook({ market: on, products });
  const { volatilities } = book.volatilities((await book.prices(model)).prices, quoting);
  return { quoting, swaptions: terms.map((each, i) => ({ ...each, volatility: volatilities[i] })) };
}

const moved = (quotes, change) => ({
  ...quotes,
  swaptions: quotes.swaptions.map((quote, i) => ({ ...quote, volatility: quote.volatility + change(i) })),
});
const noisy = async () => moved(await quotesAt(hullWhite), (i) => 4e-4 * Math.sin(i * i));
const fit = (quotes, settings) => calibrate({ model: 'hull-white', market, quotes, ...settings });

test.each([
  [{ type: 'bachelier' }, 'relative-price'],
  [{ type: 'bachelier' }, 'volatility'],
  [{ type: 'black' }, 'price'],
  [{ type: 'black', shift: 0.02 }, 'volatility'],
])('recovers Hull-White from %o at any strike, with the loss %s', async (quoting, loss) => {
  const terms = TERMS.map((each, i) => ({ ...each, strike: 0.02 + 0.001 * i }));
  const found = await fit(await quotesAt(hullWhite, { quoting, terms }), { loss });
  expect(found).toMatchObject({
    converged: true,
    notes: [],
    model: near(hullWhite, 7),
    rmseVol: expect.closeTo(0, 7),
  });
});

test('follows the conventions of the fixed leg', async () => {
  const [on, leg] = [
    { ...market, date: '2031-03-05' },
    { every: '1Y', dayCount: 'Act/360', settlementDays: 2 },
  ];
  const quotes = await quotesAt(hullWhite, {
    on,
    leg,
    terms: TERMS.map(({ expiry, tenor }) => ({ expiry: `${12 * expiry}M`, tenor })),
  });
  quotes.swaptions.forEach((quote, i) => Object.assign(quote, TERMS[i]));
  expect((await fit(quotes, { market: on, conventions: leg })).model).toEqual(near(hullWhite, 7));
  expect((await fit(quotes)).parameters.sigma).toBeLessThan(0.0099);
});

test('fits G2++ to normal volatilities where every forward is negative', async () => {
  const on = { rate: { times: [1, 30], rates: [-0.012, -0.004] } };
  const found = await fit(await quotesAt(g2, { on }), { model: 'g2', market: on });
  expect(found.quotes.every(({ parRate }) => parRate < 0)).toBe(true);
  expect(found).toMatchObject({ converged: true, model: near(g2, 4) });
});

test('names the lognormal quotes that negative rates rule out', async () => {
  const quotes = await quotesAt(hullWhite, { quoting: { type: 'black' } });
  await expect(fit(quotes, { market: { rate: -0.01 } })).rejects.toThrow(/needs positive rates/);
});

test.each([0, 1e-8, 1e-7])('recovers a mean reversion of %d', async (a) => {
  expect((await fit(await quotesAt({ ...hullWhite, a }))).parameters).toEqual(near({ a, sigma: 0.01 }, 7));
  const two = await fit(await quotesAt({ ...g2, b: a }), { model: 'g2' });
  expect(two.model).toEqual(near({ ...g2, b: a }, 4));
});

test("the default leaves G2++'s one-factor trap, where a local search stays", async () => {
  const problem = await calibrationProblem({ model: 'g2', market, quotes: await quotesAt(g2) });
  const start = { a: 0.1, sigma: 0.01, b: 0.1, eta: 0.01, rho: 0.5 };
  expect(
    (await problem.solve({ start, optimiser: 'levenberg-marquardt', maxEvaluations: 8 })).rmseVol,
  ).toBeGreaterThan(1e-5);
  expect((await problem.solve({ start })).model).toEqual(near(g2, 4));
});

test.each([{ fixed: { a: g2.b } }, { bounds: { a: [0, 0.1] } }])(
  'G2++ is recovered with its factors swapped under %j',
  async (limits) => {
    const { model } = await calibrate({ model: 'g2', market, quotes: await quotesAt(g2), ...limits });
    expect(model).toEqual(near({ ...g2, a: g2.b, sigma: g2.eta, b: g2.a, eta: g2.sigma }, 4));
  },
);

test.each(OPTIMISERS)('%s finds the same minimum', async (optimiser) => {
  const quotes = await noisy();
  const found = await fit(quotes, { optimiser, start: { a: 0.4, sigma: 0.03 } });
  expect(found).toMatchObject({ converged: true, parameters: near((await fit(quotes)).parameters, 4) });
});

test("takes a search of the caller's own, and measures what it finds", async () => {
  const problem = await calibrationProblem({ model: 'hull-white', market, quotes: await noisy() });
  const guess = await problem.solve({ optimiser: async () => ({ x: [0.3, 0.6] }), polish: false });
  expect(Object.values(guess.parameters)).toEqual([...problem.space.fromUnit([0.3, 0.6])]);
  expect(guess.sumOfSquares).toBe(await problem.onUnitCube().evaluate(Float64Array.of(0.3, 0.6)));
  expect((await problem.measure(guess.parameters)).rmseVol).toBe(guess.rmseVol);
  expect(guess.converged).toBe(false);
});

test.each([
  ['huber', (s) => (s < 1 ? s : 2 * Math.sqrt(s) - 1)],
  ['soft-l1', (s) => 2 * (Math.sqrt(1 + s) - 1)],
  ['cauchy', (s) => Math.log(1 + s)],
])('the loss %s shrugs off an outlier', async (type, shape) => {
  const quotes = moved(await quotesAt(hullWhite), (i) => (i === 0 ? 0.01 : 0));
  const scale = 1e-5;
  const found = await fit(quotes, { loss: 'volatility', robust: { type, scale } });
  expect(found).toMatchObject({ converged: true, model: near(hullWhite, 3) });
  const cost = found.quotes.reduce(
    (total, { residual }) => total + scale ** 2 * shape((residual / scale) ** 2),
    0,
  );
  expect(found.sumOfSquares / cost).toBeCloseTo(1, 8);
  expect((await fit(quotes, { loss: 'volatility' })).parameters.a).toBeGreaterThan(0.06);
});

test('a prior adds its stated cost, and pulls toward its centre', async () => {
  const quotes = await quotesAt(hullWhite);
  const prior = { parameters: { a: 0.1 }, strength: 0.2 };
  const problem = await calibrationProblem({ model: 'hull-white', market, quotes, prior });
  expect(await problem.cost(hullWhite)).toBeCloseTo(TERMS.length * (0.2 * 0.5) ** 2, 10);
  const { a } = (await problem.solve()).parameters;
  expect(a > 0.06 && a < 0.1).toBe(true);
});

test.each([
  {},
  {
    loss: 'volatility',
    robust: { type: 'soft-l1', scale: 3e-4 },
    prior: { parameters: { a: 0.1 }, strength: 2e-4 },
  },
])('sensitivities match refits of a bumped quote under %o', async (settings) => {
  const quotes = await noisy();
  const { sensitivities } = await fit(quotes, { ...settings, sensitivities: true });
  const [down, up] = await Promise.all(
    [-5e-5, 5e-5].map((bump) =>
      fit(
        moved(quotes, (i) => (i === 18 ? bump : 0)),
        settings,
      ),
    ),
  );
  for (const name of ['a', 'sigma'])
    expect((up.parameters[name] - down.parameters[name]) / 1e-4 / sensitivities[name][18]).toBeCloseTo(
      1,
      1.7,
    );
});

test('standard errors are the spread of fits under noise', async () => {
  const exact = await quotesAt(hullWhite);
  // For small noise the parameters' variance is the noise's times their summed squared sensitivities.
  const found = await fit(
    moved(exact, (i) => 1e-6 * Math.sin(i * i)),
    { loss: 'volatility', sensitivities: true },
  );
  const noise = Math.sqrt(found.sumOfSquares / (TERMS.length - 2));
  for (const name of ['a', 'sigma'])
    expect((noise * Math.hypot(...found.sensitivities[name])) / found.standardErrors[name]).toBeCloseTo(1, 2);
});

describe('a history', () => {
  const daysOf = (reversions) =>
    Promise.all(reversions.map(async (a) => ({ market, quotes: await quotesAt({ ...hullWhite, a }) })));

  test('goes on past a bad day', async () => {
    const days = await daysOf([0.05, 0.06, 0.07]);
    days[1].quotes.swaptions = [{ expiry: 1, tenor: 1, volatility: 85 }];
    const [first, bad, last] = await calibrateHistory({ model: 'hull-white', days });
    expect([first.fit.parameters.a, last.fit.parameters.a]).toEqual([
      expect.closeTo(0.05, 6),
      expect.closeTo(0.07, 6),
    ]);
    expect(bad.reason).toMatch(/85 basis points is 0.0085/);
    await expect(calibrateHistory({ model: 'hull-white', days, fixed: { b: 1 } })).rejects.toThrow(
      /not a parameter/,
    );
  });

  test('is not pulled toward a later day', async () => {
    const days = (await daysOf([0.05, 0.06])).map((day, k) =>
      Object.assign(day, { date: `2031-03-0${5 - k}` }),
    );
    await expect(calibrateHistory({ model: 'hull-white', days, pull: 0.1 })).rejects.toThrow(/oldest first/);
  });

  test('lags behind the quotes under a pull', async () => {
    const [, { fit: second }] = await calibrateHistory({
      model: 'hull-white',
      days: await daysOf([0.05, 0.1]),
      pull: 0.1,
    });
    expect(second.parameters.a > 0.051 && second.parameters.a < 0.095).toBe(true);
  });
});

test.each([
  [{ model: 'heston' }, /"hull-white" or "g2"/],
  [{ quotes: [] }, /must be { quoting, swaptions }/],
  [{ market: undefined }, /need a market/],
  [{ conventions: { every: 'often' } }, /conventions\.every/],
  [{ optimiser: 'newton' }, /optimiser must be/],
  [{ prior: { parameters: { kappa: 1 }, strength: 1 } }, /not a parameter/],
])('refuses %o', async (settings, message) => {
  await expect(fit(await noisy(), settings)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});
