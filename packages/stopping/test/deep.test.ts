import { fitPolicy, loadPolicy, priceByRegression, problemOf } from '@kolmo/stopping';
import { describe, expect, test, vi } from 'vitest';
import { bermudan, blackScholes, expectBetween } from './options.js';

vi.setConfig({ testTimeout: 120_000 });

const put = {
  model: blackScholes(0.2),
  market: { spot: 40, rate: 0.06 },
  product: bermudan(1, 10, 'max(40 - S, 0)'),
};
const fractional = (hurst) => ({
  model: { type: 'fractional-brownian', hurst, volatility: 1, start: 0 },
  market: { spot: 1, rate: 0 },
  product: bermudan(1, 10, 'S'),
});
const SMALL = { trainingPaths: 16_000, paths: 10_000, outerPaths: 32, innerPaths: 128 };
const price = (trade, method = {}, more = {}) =>
  priceByRegression({
    ...trade,
    method: {
      algorithm: 'deep-stopping',
      ...SMALL,
      network: { hidden: [12, 12], batch: 128, steps: 100 },
      ...method,
    },
    threads: 1,
    ...more,
  });

/** A binomial tree for `put`, with the highest spot at which it is exercised on date 5. */
function tree(stepsADate = 100) {
  const steps = 10 * stepsADate;
  const [up, growth] = [Math.exp(0.2 / Math.sqrt(steps)), Math.exp(0.06 / steps)];
  const chance = (growth - 1 / up) / (up - 1 / up);
  const values = Float64Array.from({ length: steps + 1 }, (_, k) =>
    Math.max(40 - 40 * up ** (2 * k - steps), 0),
  );
  let [boundary, delta] = [0, 0];
  for (let step = steps - 1; step >= 0; step--) {
    if (step === 0) delta = (values[1] - values[0]) / (40 * (up - 1 / up));
    for (let k = 0; k <= step; k++) {
      values[k] = (chance * values[k + 1] + (1 - chance) * values[k]) / growth;
      if (step % stepsADate > 0 || step === 0) continue;
      const spot = 40 * up ** (2 * k - step);
      if (step === 5 * stepsADate && 40 - spot > values[k]) boundary = spot;
      values[k] = Math.max(values[k], 40 - spot);
    }
  }
  return { value: values[0], delta, boundary };
}

describe.each(['deep-stopping', 'neural-boundary'])('%s', (algorithm) => {
  test('gives the value, delta and boundary of a tree, and a policy that can be saved', async () => {
    const { value, delta, boundary } = tree();
    const result = await price(put, { algorithm }, { greeks: ['delta'] });
    expectBetween(result, value, 0.01);
    expect(Math.abs(result.greeks.delta - delta)).toBeLessThan(4 * result.greekErrors.delta + 0.003);

    const saved = await loadPolicy(result.policy.toBytes());
    const questions = [boundary - 1, boundary + 1].map((S) => ({ time: 0.5, state: { S } }));
    expect(questions.map((question) => saved.decide(question).action)).toEqual(['exercise', 'hold']);
    expect(saved.decide(questions[1])).toEqual(result.policy.decide(questions[1]));
  });

  test('bounds a call on the better of two assets', async () => {
    const market = { spot: [100, 100], rate: 0.05, dividendYield: 0.1 };
    const product = bermudan(3, 9, 'max(max(S) - 100, 0)');
    // Andersen and Broadie's (2004) binomial value.
    expectBetween(await price({ model: blackScholes(0.2), market, product }, { algorithm }), 13.902, 0.0075);
  });
});

test('a neural boundary has one threshold on each date, however poorly it is trained', async () => {
  const network = { hidden: [12, 12], steps: 1, batch: 8, rate: 0.2 };
  const policy = await fitPolicy(problemOf(put), {
    algorithm: 'neural-boundary',
    trainingPaths: 64,
    network,
  });
  const S = Float64Array.from({ length: 200 }, (_, k) => 20 + k / 10);
  for (const time of policy.times) {
    const { actions } = policy.decideAll({ time, state: { S }, extrapolate: true });
    expect(actions).toEqual(actions.toSorted());
  }
});

test('an Asian payoff has the value that a polynomial finds', async () => {
  const memory = { state: { total: 0 }, update: { total: 'total + S' } };
  const asian = { ...put, product: { ...bermudan(1, 6, 'max(40 - total / (fixing + 1), 0)'), ...memory } };
  const other = await price(asian, { algorithm: 'longstaff-schwartz', network: undefined });
  const deep = await price(asian);
  expect(Math.abs(deep.price - other.price)).toBeLessThan(
    4 * Math.hypot(deep.standardError, other.standardError),
  );
  expect(deep.converged).toBe(true);
});

test('a Bermudan swaption has its value by quadrature', async () => {
  const times = Array.from({ length: 11 }, (_, k) => k + 1);
  const result = await price(
    {
      model: { type: 'hull-white', a: 0.05, sigma: 0.01 },
      market: { rate: { times, rates: times.map((t) => 0.04 - 0.02 * Math.exp(-t / 4)) } },
      product: {
        type: 'bermudan-swaption',
        side: 'payer',
        expiry: 1,
        tenor: 10,
        strike: 0.040601318652476855,
      },
    },
    { algorithm: 'neural-boundary' },
  );
  expectBetween(result, 0.054759, 0.01);
});

test('an issuer calls a safe note with a high coupon on the first date allowed', async () => {
  const terms = { expiry: 3, observations: 3, initial: 40, coupon: 0.1, callPrice: [null, 1.01, 1] };
  const result = await price({ ...put, product: { type: 'callable-note', ...terms } });
  const known = 0.1 * Math.exp(-0.06) + 1.11 * Math.exp(-0.12);
  expect(Math.abs(result.price - known)).toBeLessThan(4 * result.standardError + 1e-9);
});

describe('a fractional Brownian motion', () => {
  test('that is a straight line is stopped at once if it falls, and otherwise at the end', async () => {
    expectBetween(await price(fractional(1)), 0.9 / Math.sqrt(2 * Math.PI));
  });

  test('has its past in the default regression too', async () => {
    const result = await price(fractional(0.7), { algorithm: 'longstaff-schwartz', network: undefined });
    expect(result.upper - result.lower).toBeLessThan(0.005);
  });

  test('is worth more to a policy that sees its past, as the bounds show', async () => {
    const [seeing, blind] = [await price(fractional(0.7)), await price(fractional(0.7), { history: 0 })];
    expect(seeing.policy.variables).toEqual({ S: 0, past_S: 5 });
    expect(seeing.upper - seeing.lower).toBeLessThan(0.005);
    expect(seeing.price - blind.price).toBeGreaterThan(
      4 * Math.hypot(seeing.standardError, blind.standardError),
    );
    expect(blind.upper + 4 * blind.upperError).toBeGreaterThan(seeing.price);
  });
});

test.each([
  [put, { algorithm: 'longstaff-schwartz' }, /network must be left out/],
  [put, { degree: 3 }, /degree must be left out for deep-stopping/],
  [put, { network: { hidden: [0] } }, /network.hidden/],
  [put, { history: 11 }, /history/],
  [
    { ...put, product: { ...bermudan(1, 2, 'past_S'), state: { past_S: 0 }, update: { past_S: 'S' } } },
    { history: 2 },
    /past_S/,
  ],
  [
    { ...put, product: { type: 'swing', payoff: '40 - S', expiry: 1, exerciseTimes: 10, rights: 2 } },
    {},
    /only a choice between holding and stopping/,
  ],
])('refuses settings that do not fit (%#)', async (trade, method, message) => {
  await expect(price(trade, method)).rejects.toThrow(message);
});

test('the default moves on to a network where polynomials leave the bounds apart', async () => {
  // Only two of the assets matter, and the polynomial's features do not say which.
  const trade = {
    model: blackScholes(0.3),
    market: { spot: Array(7).fill(100), rate: 0.1, dividendYield: [0, 0.2, 0, 0, 0, 0, 0] },
    product: { ...bermudan(4, 3, 'sum(w * abs(S - 100))'), parameters: { w: [1, 1, 0, 0, 0, 0, 0] } },
  };
  const method = { trainingPaths: 16_384, paths: 40_000, outerPaths: 32, innerPaths: 128 };
  const own = await priceByRegression({ ...trade, method, threads: 1 });
  const plain = await priceByRegression({ ...trade, method: { ...method, terms: 60 }, threads: 1 });
  expect(own.fit).toEqual({ algorithm: 'deep-stopping' });
  expect(own.price - plain.price).toBeGreaterThan(4 * plain.standardError);
  expect(own.price).toBeLessThan(plain.upper + 4 * plain.upperError);
  expect([plain.converged, own.converged]).toEqual([false, true]);
});
