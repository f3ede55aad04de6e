import { formula, threadExecutor } from '@kolmo/kernel';
import { gammaTails } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { portfolioRisk } from '@kolmo/risk';
import { chebyshev } from '@kolmo/surrogates';
import { describe, expect, test, vi } from 'vitest';

const ONE = { threads: 1 };
const Z99 = 2.3263478740408408;
const density = (z) => Math.exp(-(z ** 2) / 2) / Math.sqrt(2 * Math.PI);
const cdf = (z) => 0.5 + (Math.sign(z) * gammaTails(0.5, z ** 2 / 2).lower) / 2;
const sum = (values) => values.reduce((a, b) => a + b, 0);

const share = (factor, quantity, value = 100) => ({
  id: factor,
  quantity,
  inputs: { spot: { value, factor } },
  formula: () => ({ key: 'share', price: ({ spot }) => spot }),
});

function put({ spot, volatility, expiry, strike }) {
  const deviation = volatility * Math.sqrt(expiry);
  const d = Math.log(strike / spot) / deviation;
  return strike * cdf(d + deviation / 2) - spot * cdf(d - deviation / 2);
}

const option = (id, quantity, strike, more = {}) => ({
  id,
  quantity,
  inputs: {
    spot: { value: 100, factor: 'A' },
    volatility: { value: 0.25, factor: 'vol' },
    expiry: { value: 0.25, decays: true },
    strike,
  },
  pricer: put,
  ...more,
});

function normals(count, seed) {
  const uniform = seededUniform(seed);
  const draw = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return Float64Array.from({ length: count }, draw);
}

function given(count, seed = 1) {
  const [a, b] = [normals(count, seed), normals(count, seed + 1000)];
  const shocks = { A: a.map((z) => 0.03 * z), vol: b.map((z, k) => 0.01 * (z - a[k])) };
  return { factors: { A: 'relative', vol: 'absolute' }, shocks };
}

/** Every trade in every scenario, and the textbook figures of the sorted losses. */
function bruteForce(trades, { shocks }, horizon, tail) {
  const rows = Array.from(shocks.A, (move, k) =>
    trades.map(({ quantity, pricer, inputs: { strike } }) => {
      const today = { spot: 100, volatility: 0.25, expiry: 0.25, strike };
      const later = {
        spot: 100 + 100 * move,
        volatility: 0.25 + shocks.vol[k],
        expiry: 0.25 - horizon,
        strike,
      };
      return quantity * (pricer(today) - pricer(later));
    }),
  ).sort((a, b) => sum(b) - sum(a));
  const shares = trades.map((_, j) => sum(rows.slice(0, tail).map((row) => row[j])) / tail);
  return { valueAtRisk: sum(rows[tail]), expectedShortfall: sum(shares), shares };
}

const simulated = (count, more = {}) => ({
  count,
  factors: { A: { volatility: 0.3 }, vol: { volatility: 0.1, shock: 'absolute' } },
  correlation: -0.5,
  ...more,
});

describe('the figures', { timeout: 60_000 }, () => {
  test('of a linear portfolio in normal factors are the closed forms, and so are its contributions', async () => {
    const factors = { A: { volatility: 0.2, shock: 'relative' }, B: { volatility: 0.3, shock: 'relative' } };
    const trades = [share('A', 10), share('B', -4)];
    const risk = await portfolioRisk(
      { trades, scenarios: { count: 400_000, factors, correlation: 0.4 }, horizon: 0.25 },
      ONE,
    );
    const [a, b] = [1000 * 0.1, -400 * 0.15];
    const covariances = [a * a + 0.4 * a * b, b * b + 0.4 * a * b];
    const deviation = Math.sqrt(sum(covariances));
    for (const [name, multiple] of [
      ['valueAtRisk', Z99],
      ['expectedShortfall', density(Z99) / 0.01],
    ]) {
      const [lower, upper] = risk.intervals[name];
      expect(upper - lower).toBeLessThan(0.012 * risk[name]);
      expect(Math.abs(risk[name] - multiple * deviation)).toBeLessThan(upper - lower);
      expect(sum(risk.contributions.map((one) => one[name]))).toBeCloseTo(risk[name], 8);
      // Given the loss, a trade's own has a deviation of 58, and the value at risk averages 253 scenarios.
      risk.contributions.forEach((one, j) =>
        expect(Math.abs(one[name] - (multiple * covariances[j]) / deviation)).toBeLessThan(
          (4 * 58) / Math.sqrt(253),
        ),
      );
    }
  });

  test('of Student t shocks are those of its table', async () => {
    const scenarios = {
      count: 400_000,
      degreesOfFreedom: 5,
      factors: { A: { volatility: 1, shock: 'absolute' } },
    };
    const { valueAtRisk, intervals } = await portfolioRisk(
      { trades: [share('A', 1)], scenarios, horizon: 1 },
      ONE,
    );
    const [lower, upper] = intervals.valueAtRisk;
    expect(Math.abs(valueAtRisk - 3.36493 * Math.sqrt(3 / 5))).toBeLessThan(upper - lower);
  });

  test('take a part of a scenario where the tail is not whole', async () => {
    const scenarios = { factors: { A: 'absolute' }, shocks: { A: [1, -10, 3, -4, -7, 0, 2, -1, 5, 6] } };
    const risk = await portfolioRisk({ trades: [share('A', 1)], scenarios, horizon: 0, confidence: 0.75 });
    expect(risk.valueAtRisk).toBe(4);
    expect(risk.expectedShortfall).toBeCloseTo((10 + 7 + 0.5 * 4) / 2.5, 12);
    expect(risk.worst[0]).toEqual({ scenario: 1, loss: 10, isExact: true });
    expect(risk.intervals.valueAtRisk[1]).toBe(Infinity);
  });

  test('have intervals that hold the truth about 19 times in 20', async () => {
    const truth = { valueAtRisk: 1.6448536, expectedShortfall: density(1.6448536) / 0.05 };
    const hits = { valueAtRisk: 0, expectedShortfall: 0 };
    const runs = 200;
    for (let seed = 0; seed < runs; seed++) {
      const scenarios = { factors: { A: 'absolute' }, shocks: { A: normals(500, seed) } };
      const trades = [{ ...share('A', 1), price: 100 }];
      const { intervals } = await portfolioRisk({ trades, scenarios, horizon: 0, confidence: 0.95 }, ONE);
      for (const name in hits)
        hits[name] += intervals[name][0] <= truth[name] && truth[name] <= intervals[name][1];
    }
    for (const name in hits)
      expect(Math.abs(hits[name] / runs - 0.955)).toBeLessThan(3 * Math.sqrt(0.0475 / runs));
  });
});

describe('stand-ins', { timeout: 60_000 }, () => {
  const trades = [option('a', -100, 95), option('b', 60, 100), option('c', -30, 110)];

  test("give one option's loss at the quantile of its spot, for a few dozen calls", async () => {
    const scenarios = { count: 200_000, factors: { A: { volatility: 0.3 } } };
    const horizon = 10 / 252;
    const [shares, risk] = await Promise.all(
      [share('A', 1), option('put', -1, 95)].map((trade) =>
        portfolioRisk({ trades: [trade], scenarios, horizon }, ONE),
      ),
    );
    const today = { spot: 100, volatility: 0.25, expiry: 0.25, strike: 95 };
    const loss = put({ ...today, spot: 100 - shares.valueAtRisk, expiry: 0.25 - horizon }) - put(today);
    expect(risk.valueAtRisk / loss).toBeCloseTo(1, 4);
    expect(risk.pricerCalls.training).toBeLessThan(50);
    expect(risk.unshocked).toEqual(['vol']);
  });

  test('give the figures and contributions of brute force once the whole tail is repriced', async () => {
    const scenarios = given(5000);
    const risk = await portfolioRisk({ trades, scenarios, horizon: 0.02 }, ONE);
    const known = bruteForce(trades, scenarios, 0.02, 50);
    expect(risk.surrogateError).toMatchObject({ isTailExact: true, valueAtRisk: 0, expectedShortfall: 0 });
    expect(risk.valueAtRisk).toBeCloseTo(known.valueAtRisk, 9);
    risk.contributions.forEach((one, j) => expect(one.expectedShortfall).toBeCloseTo(known.shares[j], 9));
    expect(risk.surrogateError.beforeRepricing.expectedShortfall / known.expectedShortfall).toBeCloseTo(1, 3);
  });

  test('state an error that covers the distance to brute force, when they are rough and the pricer is dear', async () => {
    // The ripple is too fine for any polynomial here.
    const rough = (point) => put(point) + 0.05 * Math.sin(40 * point.spot);
    const dear = trades.map((trade) => ({ ...trade, pricer: rough, cost: 1 }));
    let misses = 0;
    for (let seed = 1; seed <= 4; seed++) {
      const scenarios = given(8000, seed);
      const repricing = { mostScenarios: 64 };
      const risk = await portfolioRisk(
        { trades: dear, scenarios, horizon: 0.02, confidence: 0.95, repricing },
        ONE,
      );
      const known = bruteForce(dear, scenarios, 0.02, 400);
      expect(risk.surrogateError).toMatchObject({ repricedScenarios: 64, converged: false });
      expect(risk.warnings.join()).toMatch(/missed their tolerance.*more error than/);
      for (const name of ['valueAtRisk', 'expectedShortfall']) {
        misses += Math.abs(risk[name] - known[name]) > risk.surrogateError[name];
        expect(risk.surrogateError[name]).toBeLessThan(0.03 * known[name]);
        expect(sum(risk.contributions.map((one) => one[name]))).toBeCloseTo(risk[name], 8);
      }
    }
    expect(misses).toBeLessThanOrEqual(2);
  });

  test('are repriced past the usual budget while a hedged book is wrong by over 0.5%', async () => {
    const pricer = (point) => put(point) + 0.01 * Math.sin(point.strike * point.spot);
    const hedged = [
      option('a', 100, 100, { pricer, cost: 1 }),
      option('b', -100, 100.5, { pricer, cost: 1 }),
    ];
    const scenarios = given(4000);
    const risk = await portfolioRisk({ trades: hedged, scenarios, horizon: 0.02, confidence: 0.95 }, ONE);
    const known = bruteForce(hedged, scenarios, 0.02, 200);
    expect(risk.surrogateError.repricedScenarios).toBeGreaterThan(64);
    for (const name of ['valueAtRisk', 'expectedShortfall'])
      expect(Math.abs(risk[name] / known[name] - 1)).toBeLessThan(0.005);
  });

  test('are not held to more digits than a simulated pricer has, unless that is asked for', async () => {
    const pricer = (point) => ({ value: put(point) + 0.05 * Math.sin(40 * point.spot), standardError: 0.1 });
    const noisy = [option('a', -30, 95, { pricer, cost: 1 }), option('b', -40, 100, { pricer, cost: 1 })];
    const request = { trades: noisy, scenarios: given(8000), horizon: 0.02, confidence: 0.95 };
    const usual = await portfolioRisk(request, ONE);
    expect(usual.surrogateError).toMatchObject({ ofPricers: 5, converged: true });
    expect(usual.surrogateError.repricedScenarios).toBeLessThan(64);
    const strict = await portfolioRisk({ ...request, repricing: { tolerance: 0 } }, ONE);
    expect(strict.surrogateError.isTailExact).toBe(true);
    expect(Math.abs(usual.expectedShortfall - strict.expectedShortfall)).toBeLessThan(5);
  });

  test('stop at a break, and leave a scenario on it to the pricer', async () => {
    const pricer = (point) => (point.spot <= 93.75 ? 0 : 20 - put(point));
    const trade = option('knock-out', 1, 100, { pricer, cost: 1 });
    trade.inputs.spot.breaks = [93.75];
    const scenarios = given(4000);
    scenarios.shocks.A[7] = -0.0625;
    const risk = await portfolioRisk({ trades: [trade], scenarios, horizon: 0.02, confidence: 0.95 }, ONE);
    const known = bruteForce([trade], scenarios, 0.02, 200);
    expect(risk.pricerCalls.scenarios).toBe(1);
    expect(risk.surrogateError.beforeRepricing.expectedShortfall / known.expectedShortfall).toBeCloseTo(1, 3);
  });

  test('find a sharp bend that is not among the breaks, in fat tails', async () => {
    const pricer = ({ spot }) => Math.tanh(2 * (99 - spot));
    const inputs = { spot: { value: 100, factor: 'A' } };
    const trades = [{ id: 'step', inputs, pricer, cost: 1 }, share('A', 0.1)];
    const scenarios = { count: 20_000, factors: { A: { volatility: 0.3 } }, degreesOfFreedom: 3 };
    const request = { trades, scenarios, horizon: 0.02 };
    const [fast, full] = [
      await portfolioRisk(request, ONE),
      await portfolioRisk({ ...request, fullRevaluation: true }, ONE),
    ];
    const misses = fast.sampledLosses.map((loss, k) => Math.abs(loss - full.sampledLosses[k]));
    expect(Math.max(...misses)).toBeLessThan(0.01);
  });

  test('learn five factors that interact', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const pricer = ({ a, b, c, d, e }) => Math.exp(a * b) + c * d * e + Math.sin(b + e);
    const inputs = Object.fromEntries(names.map((name) => [name, { value: 1, factor: name }]));
    const factors = Object.fromEntries(names.map((name) => [name, { volatility: 0.05 }]));
    const request = {
      trades: [{ id: 'x', inputs, pricer }],
      scenarios: { count: 20_000, factors },
      horizon: 1,
    };
    const [fast, full] = [
      await portfolioRisk(request, ONE),
      await portfolioRisk({ ...request, fullRevaluation: true }, ONE),
    ];
    expect(fast.surrogateError.beforeRepricing.valueAtRisk / full.valueAtRisk).toBeCloseTo(1, 2);
    expect(fast.expectedShortfall).toBeCloseTo(full.expectedShortfall, 12);
    expect(fast.pricerCalls.training).toBeLessThan(1000);
  });

  test("give way to a trade's own surrogate, whose pricer serves outside its domain", async () => {
    const pricer = ({ spot }) => Math.log(spot);
    const surrogate = await chebyshev().fit({ domain: { spot: [95, 120] }, pricer });
    const trade = { id: 'log', inputs: { spot: { value: 100, factor: 'A' } }, surrogate };
    const scenarios = { factors: { A: 'relative' }, shocks: { A: given(1000).shocks.A } };
    const risk = await portfolioRisk({ trades: [{ ...trade, pricer }], scenarios, horizon: 0 }, ONE);
    expect(risk.pricerCalls.scenarios).toBe(scenarios.shocks.A.filter((move) => move < -0.05).length);
    expect(risk.valueAtRisk).toBeCloseTo(-Math.log1p(scenarios.shocks.A.toSorted()[10]), 12);
    const alone = await portfolioRisk({ trades: [trade], scenarios, horizon: 0 }, ONE);
    expect(alone.failures[0].reason).toMatch(/outside the domain/);
  });
});

describe('a failed trade', { timeout: 60_000 }, () => {
  const scenarios = given(3000);
  const fails = (isBad) => (point) => {
    if (isBad(point)) throw new Error('The service is down.');
    return put(point);
  };

  test.each([
    ['today', { pricer: fails(() => true) }, /no price today.*service is down/],
    [
      'while it is learned',
      { pricer: fails(({ spot }) => spot < 93) },
      /At spot 9.*service is down|At spot 8.*service is down/,
    ],
    ['in a scenario', { pricer: (point) => (point.spot < 93 ? NaN : 1), cost: 1e-7 }, /gave NaN/],
    [
      'in a formula',
      {
        pricer: undefined,
        formula: () => ({ key: 'root', price: (names) => formula('sqrt(spot - 93)', names) }),
      },
      /formula has no value/,
    ],
    ['in a batch', { pricer: undefined, batchPricer: ({ spot }) => spot.slice(0, 1) }, /gave 1 values for/],
  ])('%s leaves the figures unknown, and the others measured', async (_, how, reason) => {
    const good = option('good', -100, 95);
    const risk = await portfolioRisk(
      { trades: [option('bad', 5, 100, how), good], scenarios, horizon: 0.02 },
      ONE,
    );
    expect(risk).toMatchObject({ complete: false, valueAtRisk: null, expectedShortfall: null });
    expect(risk.failures).toEqual([{ id: 'bad', trade: 0, reason: expect.stringMatching(reason) }]);
    expect(risk.withoutFailed.valueAtRisk).toBeCloseTo(
      bruteForce([good], scenarios, 0.02, 30).valueAtRisk,
      9,
    );
  });

  test('is not blamed for an executor that breaks down', async () => {
    const executor = { parallelism: 1, run: () => Promise.reject(new Error('No server.')) };
    const batchPricer = (_, options) => options.executor.run({});
    const trades = [option('a', 1, 100, { pricer: undefined, batchPricer })];
    await expect(portfolioRisk({ trades, scenarios, horizon: 0.02 }, { executor })).rejects.toThrow(
      'No server.',
    );
  });
});

describe('the bits', { timeout: 120_000 }, () => {
  const request = {
    trades: [option('a', -100, 95), share('A', 20)],
    scenarios: simulated(100_000, { degreesOfFreedom: 8 }),
    horizon: 0.004,
  };
  const storeOf = (bytes) => ({
    name: 'saved',
    read: async () => bytes,
    write: async (given) => void (bytes = given),
  });

  test('do not depend on threads, an executor or the order in which a pricer answers', async () => {
    const alone = await portfolioRisk(request, ONE);
    expect(await portfolioRisk(request, { executor: threadExecutor(3) })).toEqual(alone);
    let calls = 0;
    const pricer = (point) => new Promise((resolve) => setTimeout(() => resolve(put(point)), calls++ % 3));
    const trades = request.trades.with(0, option('a', -100, 95, { pricer }));
    expect(await portfolioRisk({ ...request, trades }, { threads: 2, concurrency: 200 })).toEqual(alone);
  });

  test.each(['learning', 'revaluation', 'tail'])('are the same after a stop during %s', async (last) => {
    const whole = await portfolioRisk(request, ONE);
    const checkpoint = storeOf();
    // Each report of progress seems to come long after the last, so that the next step is saved.
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    const onProgress = ({ stage, fraction }) => {
      now += 2000;
      if (stage === last && fraction > 0.5 * Number(stage !== 'tail')) throw new Error('Killed.');
    };
    await expect(portfolioRisk(request, { ...ONE, checkpoint, onProgress })).rejects.toThrow('Killed.');
    clock.mockRestore();
    let calls = 0;
    const trades = request.trades.with(
      0,
      option('a', -100, 95, { pricer: (point) => (calls++, put(point)) }),
    );
    expect(await portfolioRisk({ ...request, trades }, { ...ONE, checkpoint })).toEqual({
      ...whole,
      resumed: true,
    });
    expect(calls).toBeLessThan(1 + whole.pricerCalls.training + whole.pricerCalls.tail);
  });

  test.each([
    [{ confidence: 0.95 }, {}, /other settings/],
    [{ scenarios: simulated(1000, { seed: 2 }) }, {}, /other scenarios/],
    [{ trades: [share('A', 21)] }, {}, /other trades/],
    [{}, { identity: 'pricers 2.0' }, /other terms/],
    [{}, { device: 'js' }, /device "wasm", and this run has "js"/],
  ])('of another job are refused: %j', async (change, options, message) => {
    const small = { trades: [share('A', 20)], scenarios: simulated(1000), horizon: 0.004 };
    const checkpoint = storeOf();
    await portfolioRisk(small, { checkpoint });
    await expect(portfolioRisk({ ...small, ...change }, { checkpoint, ...options })).rejects.toThrow(message);
  });
});

test.each([
  [{ confidence: 99 }, /confidence must be from 0.5 to below 1/],
  [{ horizon: undefined }, /horizon must be a number of years/],
  [{ trades: [] }, /at least one trade/],
  [{ trades: [{ id: 'a', inputs: {} }] }, /needs a pricer/],
  [{ trades: [{ ...share('A', 1), qty: 2 }] }, /no setting "qty"/],
  [{ trades: [share('A', 1), share('vols', 1)] }, /No trade has the factor "vol". Did you mean "vols"/],
  [{ scenarios: simulated(10, { correlation: 1.2 }) }, /must lie in \[-1, 1\]/],
  [
    { scenarios: { factors: { A: 'log' }, shocks: { A: [0, null] } } },
    /shocks.A\[1\] must be a finite number/,
  ],
  [
    { scenarios: { factors: { A: 'log' }, shocks: { A: [0], B: [0] } } },
    /"B", which is not in scenarios.factors/,
  ],
  [{ scenarios: { factors: { A: 'percent' }, shocks: { A: [0] } } }, /one of relative, absolute, log/],
])('a bad request is refused: %j', async (change, message) => {
  const request = { trades: [share('A', 1)], scenarios: simulated(10), horizon: 0.004, ...change };
  await expect(portfolioRisk(request)).rejects.toThrow(message);
});
